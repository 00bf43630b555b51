#pragma once

#include <memory>

#include "reconcile/ranker/mention_features.h"
#include "reconcile/ranker/network.h"

namespace reconcile::ranker {

/// Maps the network's probabilities to true ones, for one source of mentions.
struct Calibration {
  double slope = 1;
  double shift = 0;
  double threshold = 0.4;

  [[nodiscard]] double operator()(double probability) const;
};

/// All that a trained ranker knows.
struct Weights {
  SpanChooser chooser;
  MentionFeatures mention_features;
  FeatureIndex vocabulary;  ///< The values of those features that have a row of weights.
  Network network;
  std::array<Calibration, 3> calibrations;  ///< For predicted mentions, given ones and candidates.
  std::shared_ptr<const WordVectors> vectors;

  void save(ModelFile& file) const;
  void load(const ModelFile& file);
  [[nodiscard]] FeatureSets feature_sets() const;
  [[nodiscard]] bool fit_together() const { return network.fits(vocabulary.size(), 3 * vectors->dimensions()); }
  [[nodiscard]] Calibration calibration_for(const ResolveOptions& options) const;
};

}  // namespace reconcile::ranker
