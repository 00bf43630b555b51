#pragma once

#include <vector>

#include "reconcile/core/entities.h"
#include "reconcile/learn/linear_model.h"

namespace reconcile {

/// Asks a ranker to resolve a labelled document with these weights, and to note each choice beside its right answer.
/// The key has no effect on the links.
struct EntityPractice {
  const LinearModel& weights;
  const Entities& key;
  bool is_partial = false;  ///< Whether a word that the key does not mark may still corefer.
  std::vector<LinearExample> examples;
};

}  // namespace reconcile
