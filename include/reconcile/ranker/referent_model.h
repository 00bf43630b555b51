#pragma once

#include "reconcile/core/manifest.h"
#include "reconcile/learn/linear_model.h"

namespace reconcile::ranker {

/// Weighs the entities that a pronoun or a description may mean, given the ranker's probabilities for their mentions.
struct ReferentModel {
  static constexpr std::size_t buckets = 1 << 16;

  LinearModel weights{buckets};

  static FeatureSets feature_sets() { return {{"referent", {.version = 1}}}; }
  static const ReferentModel& built_in();

  [[nodiscard]] bool is_valid() const { return weights.weights.size() == buckets; }
  void fields(auto& archive) { archive(weights); }
};

}  // namespace reconcile::ranker
