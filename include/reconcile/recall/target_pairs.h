#pragma once

#include <vector>

#include "reconcile/mentions/profile.h"

// Yang and Cardie's models of the links that string matching misses.
namespace reconcile::recall {

/// A training or dev document: its mentions, and each one's entity in the key or `nothing`.
struct LabelledDocument {
  const Context& context;
  Profiles mentions;
  std::vector<int> entity_of;

  [[nodiscard]] bool corefer(int a, int m) const { return entity_of[m] != nothing && entity_of[a] == entity_of[m]; }
};
using LabelledDocuments = std::vector<LabelledDocument>;

struct ScoredPair {
  float score;
  bool is_positive;
};

/// The cut-off with the best F1, between the lowest score kept and the next.
float best_cutoff(std::vector<ScoredPair> pairs);

}  // namespace reconcile::recall
