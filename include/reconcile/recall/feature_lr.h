#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "reconcile/core/options.h"
#include "reconcile/learn/linear_model.h"
#include "reconcile/recall/target_pairs.h"
#include "reconcile/resolver/explanation.h"

namespace reconcile::recall {

/// Negative pairs more than this many sentences apart are left out of training, as in the paper.
constexpr int training_window = 2;

enum class FeatureGroup : std::uint8_t {
  kinds,
  types,
  strings,
  agreement,
  syntax,
  distance,
  words,
  wordnet,
  modifiers,
  paths
};
constexpr auto feature_group_names = names_of<FeatureGroup>("kinds", "types", "strings", "agreement", "syntax",
                                                            "distance", "words", "wordnet", "modifiers", "paths");

struct FeatureChoice {
  unsigned groups = ~0U;    ///< A bit for each.
  int distance_window = 0;  ///< In sentences: how far apart a pair may be for the mentions between to be counted.

  static FeatureChoice from(const Options& options);
};

/// Told of each feature as it is hashed.
using FeatureWatcher = std::function<void(std::uint32_t id, std::string_view name, std::span<const WordId> values)>;

/// Bengtson and Roth's features, head-word pairs and dependency paths, hashed. Since far positives are kept for
/// training and far negatives are not, none of them may tell a far pair from one at the window's edge.
void pair_features(const Context& context, const Profiles& mentions, int antecedent, int anaphor, FeatureIds& features,
                   FeatureChoice choice = {}, const FeatureWatcher& watcher = {});

struct FeatureLr : LinearModel {
  static constexpr std::size_t buckets = 1 << 20;

  static LinearSettings settings_from(const Options& options);
  void train(const LabelledDocuments& documents, FeatureChoice choice, const LinearSettings& settings,
             std::uint64_t seed);
  /// Hashing loses the names, so they are found again in the documents that it learnt from.
  [[nodiscard]] std::vector<Weight> largest_weights(const LabelledDocuments& documents, FeatureChoice choice) const;
  [[nodiscard]] float probability(const FeatureIds& features) const { return logistic(score(features)); }
  [[nodiscard]] bool is_valid() const { return weights.size() == buckets; }
};

}  // namespace reconcile::recall
