#pragma once

#include <vector>

#include "reconcile/core/entities.h"
#include "reconcile/learn/linear_model.h"

namespace reconcile {

/// The choices that the referent model made in one document, for teaching it from its own decisions.
struct ReferentTrace {
  struct Choice {
    int mention = nothing;
    std::vector<FeatureIds> options;  ///< One for each entity, and last one for none of them.
    std::vector<int> entities;
    std::vector<int> last_mentions;  ///< Of each entity, before this mention.
    int chosen = 0;
  };

  const LinearModel* weights = nullptr;  ///< Without them, the ranker's links stand.
  std::vector<Choice> choices;
  std::vector<Mention> mentions;
  std::vector<int> entity_of;
};

}  // namespace reconcile
