#pragma once

#include "reconcile/core/manifest.h"
#include "reconcile/learn/linear_model.h"

namespace reconcile::ranker {

/// Corrects the ranker's odds that a mention joins an entity, by all that the entity has been so far.
struct EntityModel {
  static constexpr std::size_t buckets = 1 << 16;

  LinearModel weights{buckets};

  static FeatureSets feature_sets() { return {{"entity", {.version = 1}}}; }
  static const EntityModel& built_in();

  [[nodiscard]] bool is_valid() const { return weights.weights.size() == buckets; }
  void fields(auto& archive) { archive(weights); }
};

}  // namespace reconcile::ranker
