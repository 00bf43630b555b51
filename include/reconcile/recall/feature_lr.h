#pragma once

#include <cstdint>
#include <vector>

#include "reconcile/core/options.h"
#include "reconcile/learn/linear_model.h"
#include "reconcile/recall/target_pairs.h"

namespace reconcile::recall {

/// Negative pairs more than this many sentences apart are left out of training, as in the paper.
constexpr int training_window = 2;

/// Bengtson and Roth's features, head-word pairs and dependency paths, hashed. Since far positives are kept for
/// training and far negatives are not, none of them may tell a far pair from one at the window's edge.
void pair_features(const Context& context, const Profiles& mentions, int antecedent, int anaphor, FeatureIds& features);

struct FeatureLr : LinearModel {
  static constexpr std::size_t buckets = 1 << 20;

  static LinearSettings settings_from(const Options& options);
  void train(const LabelledDocuments& documents, const LinearSettings& settings, std::uint64_t seed);
  [[nodiscard]] float probability(const FeatureIds& features) const { return logistic(score(features)); }
  [[nodiscard]] bool is_valid() const { return weights.size() == buckets; }
};

}  // namespace reconcile::recall
