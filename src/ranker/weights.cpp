#include "reconcile/ranker/weights.h"

#include <fmt/format.h>

namespace reconcile::ranker {

double log_odds(double probability) {
  const double clipped = std::clamp(probability, 1e-4, 1 - 1e-4);
  return std::log(clipped / (1 - clipped));
}

double Scaling::operator()(double probability) const { return logistic(slope * log_odds(probability) + shift); }

namespace {

struct Calibrations {
  std::array<Calibration, 3> all;

  void fields(auto& archive) { archive(all[0], all[1], all[2]); }
};

}  // namespace

void Weights::save(ModelFile& file) const {
  file.put("spans", chooser);
  file.put("mention_features", vocabulary);
  file.put("ranker", StoredNetwork(network));
  if (network.context.exists()) file.put("context", network.context);
  file.put("calibration", Calibrations{calibrations});
  if (name_calibration) file.put("confidence", *name_calibration);
  file.put("vectors", *vectors);
}

void Weights::load(const ModelFile& file) {
  file.read("spans", chooser);
  file.read("mention_features", vocabulary);
  calibrations = file.get<Calibrations>("calibration").all;
  if (file.has("confidence")) name_calibration = file.get<NameCalibration>("confidence");
  mention_features = MentionFeatures(file);
  network = file.get<StoredNetwork>("ranker").expanded();
  network.pair_embeddings = arrange_pair_rows(file, network.pair_embeddings);
  if (file.has("context")) {
    file.read("context", network.context);
    file.require(network.context.exists());
  }
  vectors = load_vectors(file);
  file.require(fit_together());
  network.pack();
}

FeatureSets Weights::feature_sets() const {
  FeatureSets sets{{"span", {.version = SpanChooser::version}},
                   {"mention", mention_features.describe()},
                   {"pair", pair_feature_set()}};
  if (network.context.exists()) sets["word"] = {.version = ContextEncoder::feature_version};
  return sets;
}

std::vector<WeightList> Weights::show() const {
  WeightList list{"pair features"};
  for (int source = 0; source < count(calibrations); ++source) {
    list.thresholds.push_back({fmt::format("threshold for {} mentions", mention_source_names.names.at(source)),
                               calibrations.at(source).threshold});
  }
  for (int row = 0; row < pair_feature_rows; ++row)
    list.weights.push_back(
        {explain_pair_row(row), dot(network.pair_embeddings[row], network.pair_weights[0], Network::pair_width)});
  return {list};
}

Calibration Weights::calibration_for(const ResolveOptions& options) const {
  Calibration calibration = calibrations.at(static_cast<int>(options.mentions));
  calibration.threshold = options.threshold.value_or(calibration.threshold);
  if (name_calibration) calibration.of_names = &*name_calibration;
  return calibration;
}

}  // namespace reconcile::ranker
