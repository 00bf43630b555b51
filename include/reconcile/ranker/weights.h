#pragma once

#include <array>
#include <memory>

#include "reconcile/ranker/decoder.h"

namespace reconcile::ranker {

/// All that a trained ranker knows.
struct Weights {
  SpanChooser chooser;
  FeatureIndex features;
  Network network;
  std::array<Calibration, mention_source_names.names.size()> calibrations;
  std::shared_ptr<const WordVectors> vectors;

  void save(ModelFile& file) const {
    file.put("spans", chooser);
    file.put("mention_features", features);
    file.put("ranker", StoredNetwork(network));
    file.put("calibration", calibrations);
    file.put("vectors", *vectors);
  }

  void load(const ModelFile& file) {
    chooser = file.get<SpanChooser>("spans");
    features = file.get<FeatureIndex>("mention_features");
    network = file.get<StoredNetwork>("ranker").expanded();
    calibrations = file.get<decltype(calibrations)>("calibration");
    vectors = load_vectors(file);
    file.require(network.fits(features.size(), 3 * vectors->dimensions()));
    network.pack();
  }

  [[nodiscard]] Calibration calibration_for(const ResolveOptions& options) const {
    Calibration calibration = calibrations[static_cast<int>(options.mentions)];
    calibration.threshold = options.threshold.value_or(calibration.threshold);
    return calibration;
  }
};

}  // namespace reconcile::ranker
