#pragma once

#include "reconcile/ranker/ranking.h"

namespace reconcile::ranker {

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
