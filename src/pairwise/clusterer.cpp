#include "reconcile/pairwise/clusterer.h"

#include "reconcile/core/union_find.h"

namespace reconcile {

std::vector<Link> choose_links(Clusterer clusterer, const std::vector<Link>& links, double threshold) {
  std::vector<Link> chosen;
  for (const Link& link : links) {
    if (link.confidence <= threshold) continue;
    if (clusterer == Clusterer::single_link || chosen.empty() || chosen.back().anaphor != link.anaphor) {
      chosen.push_back(link);
    } else if (clusterer == Clusterer::best_first && link.confidence > chosen.back().confidence) {
      chosen.back() = link;
    }
  }
  return chosen;
}

std::vector<int> chain_labels(int mentions, const std::vector<Link>& links) {
  UnionFind chains(mentions);
  for (const Link& link : links) chains.unite(link.antecedent, link.anaphor);
  return chains.labels();
}

}  // namespace reconcile
