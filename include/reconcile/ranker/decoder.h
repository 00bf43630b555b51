#pragma once

#include <optional>
#include <vector>

#include "reconcile/ranker/network.h"

namespace reconcile::ranker {

/// For each mention, the network's probability of each antecedent worth keeping. What is left over is a new entity's.
struct Ranking {
  struct Choice {
    int antecedent;
    float probability;
  };
  std::vector<std::vector<Choice>> choices;
  std::vector<bool> is_referring;
};

/// Mentions that are very unlikely to corefer are pruned before any pair is scored.
Ranking rank_antecedents(const Network& network, const FeatureIndex& features, const Sheet& sheet);

/// Maps the network's probabilities to true ones, for one source of mentions.
struct Calibration {
  double slope = 1;
  double shift = 0;
  double threshold = 0.4;

  [[nodiscard]] double operator()(double probability) const;
};

/// Reads left to right. Each mention joins the entity whose mentions hold most of its probability, passing over
/// entities that it conflicts with, if that probability is above the threshold.
Entities decode(const Sheet& sheet, const Ranking& ranking, const Calibration& calibration, Singletons singletons);

}  // namespace reconcile::ranker
