#pragma once

#include <string>
#include <vector>

#include "reconcile/core/entities.h"

namespace reconcile {

struct Weight {
  std::string name;
  double value = 0;

  void fields(auto& archive) { archive(name, value); }
};

/// One part of a model, as `model info --weights` shows it.
struct WeightList {
  std::string title;
  std::vector<Weight> thresholds;
  std::vector<Weight> weights;
};

/// The few parts that add most to a score, each as its name and what it adds.
std::vector<std::string> strongest_reasons(std::vector<Weight> parts);

/// Leaves every mention but the first with an antecedent among the entity's earlier mentions, since later stages drop
/// and move those that links were made to.
void settle_explanations(Entity& entity);

}  // namespace reconcile
