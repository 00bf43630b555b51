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

/// Appends the nearest mentions and then the far ones, nearest first. Unless `is_live` is empty, the mentions that it
/// marks false are passed over, and so are hopeless pairs.
void add_candidates(const DocumentFeatures& described, int anaphor, const std::vector<bool>& is_live,
                    CandidatePairs& found);

}  // namespace reconcile::ranker
