#pragma once

#include <vector>

#include "reconcile/ranker/pair_features.h"

namespace reconcile::ranker {

/// Any further back are among the anaphor's far antecedents.
constexpr int most_near_candidates = 50;

/// Antecedents with their features.
struct CandidatePairs {
  std::vector<int> antecedents;
  std::vector<std::uint16_t> rows;

  [[nodiscard]] int size() const { return count(antecedents); }
  [[nodiscard]] std::span<const std::uint16_t> features(int pair) const {
    return std::span(rows).subspan(static_cast<std::size_t>(pair) * pair_feature_count, pair_feature_count);
  }
};

/// Whether a mention's pairs are worth scoring, given the log odds that it corefers with anything.
bool is_live(const DocumentFeatures& described, int mention, float in_chain);

/// Appends the nearest mentions and then the far ones, nearest first. Given those odds for each mention, it passes
/// over the pairs that are hopeless.
void add_candidates(const DocumentFeatures& described, int anaphor, std::span<const float> in_chain,
                    CandidatePairs& found);

}  // namespace reconcile::ranker
