#include "reconcile/pairwise/clusterer.h"

#include "reconcile/core/union_find.h"

namespace reconcile {

namespace {

using Accepted = std::span<const Link>;

void take_all(Accepted links, std::vector<Link>& chosen) { chosen.insert(chosen.end(), links.begin(), links.end()); }
void take_nearest(Accepted links, std::vector<Link>& chosen) { chosen.push_back(links[0]); }
void take_best(Accepted links, std::vector<Link>& chosen) {
  chosen.push_back(*std::ranges::max_element(links, {}, &Link::confidence));
}

constexpr auto clusterer_table = std::to_array<Clusterer>({
    {"single_link", take_all},
    {"best_first", take_best},
    {"most_recent_first", take_nearest},
});

}  // namespace

std::span<const Clusterer> clusterers() { return clusterer_table; }

std::vector<Link> choose_links(const Clusterer& clusterer, const std::vector<Link>& links, double threshold) {
  std::vector<Link> chosen;
  std::vector<Link> accepted;
  for (int i = 0; i < count(links); ++i) {
    if (links[i].confidence > threshold) accepted.push_back(links[i]);
    if (accepted.empty() || (i + 1 < count(links) && links[i + 1].anaphor == links[i].anaphor)) continue;
    clusterer.choose(accepted, chosen);
    accepted.clear();
  }
  return chosen;
}

std::vector<int> chain_labels(int mentions, const std::vector<Link>& links) {
  UnionFind chains(mentions);
  for (const Link& link : links) chains.unite(link.antecedent, link.anaphor);
  return chains.labels();
}

}  // namespace reconcile
