#include "reconcile/recall/target_pairs.h"

#include <limits>

namespace reconcile::recall {

float best_cutoff(std::vector<ScoredPair> pairs) {
  std::sort(pairs.begin(), pairs.end(), [](const ScoredPair& a, const ScoredPair& b) { return a.score > b.score; });
  const auto positives = static_cast<double>(std::ranges::count_if(pairs, &ScoredPair::is_positive));
  float cutoff = std::numeric_limits<float>::max();
  double best = 0;
  double found = 0;
  for (int kept = 1; kept <= count(pairs); ++kept) {
    found += pairs[kept - 1].is_positive ? 1 : 0;
    const float next = kept < count(pairs) ? pairs[kept].score : pairs[kept - 1].score - 1;
    const double f1 = 2 * found / (kept + positives);
    if (next == pairs[kept - 1].score || f1 <= best) continue;
    best = f1;
    cutoff = (pairs[kept - 1].score + next) / 2;
  }
  return cutoff;
}

}  // namespace reconcile::recall
