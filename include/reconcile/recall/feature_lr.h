#pragma once

#include <cstdint>
#include <vector>

#include "reconcile/core/options.h"
#include "reconcile/recall/target_pairs.h"

namespace reconcile::recall {

using FeatureIds = std::vector<std::uint32_t>;

/// Negative pairs more than this many sentences apart are left out of training, as in the paper.
constexpr int training_window = 2;

/// Bengtson and Roth's features, head-word pairs and dependency paths, hashed. Since far positives are kept for
/// training and far negatives are not, none of them may tell a far pair from one at the window's edge.
void pair_features(const Context& context, const Profiles& mentions, int antecedent, int anaphor, FeatureIds& features);

struct LogisticSettings {
  int epochs;
  float rate;
  float l2;

  static LogisticSettings from(const Options& options);
};

struct FeatureLr {
  static constexpr std::size_t buckets = 1 << 20;
  std::vector<float> weights = std::vector<float>(buckets);

  void train(const LabelledDocuments& documents, const LogisticSettings& settings, std::uint64_t seed);
  [[nodiscard]] float probability(const FeatureIds& features) const;

  /// One example's log loss with its L2 penalty, and that loss's slope in one of its features' weights.
  [[nodiscard]] double loss(const FeatureIds& features, bool is_positive, float l2) const;
  [[nodiscard]] float slope(std::uint32_t feature, float probability, bool is_positive, float l2) const;

  [[nodiscard]] bool is_valid() const { return weights.size() == buckets; }
  void fields(auto& archive) { archive(weights); }
};

}  // namespace reconcile::recall
