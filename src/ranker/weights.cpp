#include "reconcile/ranker/weights.h"

namespace reconcile::ranker {

double Calibration::operator()(double probability) const {
  const double clipped = std::clamp(probability, 1e-4, 1 - 1e-4);
  return logistic(slope * std::log(clipped / (1 - clipped)) + shift);
}

void Weights::save(ModelFile& file) const {
  file.put("spans", chooser);
  file.put("mention_features", vocabulary);
  file.put("ranker", StoredNetwork(network));
  file.put("calibration", calibrations);
  file.put("vectors", *vectors);
}

void Weights::load(const ModelFile& file) {
  file.read("spans", chooser);
  file.read("mention_features", vocabulary);
  file.read("calibration", calibrations);
  mention_features = MentionFeatures(file);
  network = file.get<StoredNetwork>("ranker").expanded();
  network.pair_embeddings = arrange_pair_rows(file, network.pair_embeddings);
  vectors = load_vectors(file);
  file.require(fit_together());
  network.pack();
}

FeatureSets Weights::feature_sets() const {
  return {{"span", {.version = SpanChooser::version}},
          {"mention", mention_features.describe()},
          {"pair", pair_feature_set()}};
}

Calibration Weights::calibration_for(const ResolveOptions& options) const {
  Calibration calibration = calibrations.at(static_cast<int>(options.mentions));
  calibration.threshold = options.threshold.value_or(calibration.threshold);
  return calibration;
}

}  // namespace reconcile::ranker
