#pragma once

#include <memory>
#include <optional>

#include "reconcile/ranker/mention_features.h"
#include "reconcile/ranker/network.h"

namespace reconcile::ranker {

double log_odds(double probability);

/// A straight line in the log odds, from a model's probabilities to true ones.
struct Scaling {
  double slope = 1;
  double shift = 0;

  [[nodiscard]] double operator()(double probability) const;
};

/// A logistic regression for the chance that a mention means what its entity's name, or its anchor, means.
struct NameCalibration {
  /// 1; the log odds of the path of links and of its own link; the log of the sentences since the last noun phrase;
  /// and whether the name is proper, the mention is "it", and the mention is "they".
  using Signs = std::array<double, 7>;
  enum Sort : std::uint8_t { of_noun, of_speaker, of_pronoun, of_anchor };

  struct Sample {
    TokenRange mention;
    Sort sort;
    Signs signs;
  };

  std::array<Signs, 4> weights{};
};

/// For one source of mentions.
struct Calibration {
  double slope = 1;
  double shift = 0;
  double threshold = 0.4;
  const NameCalibration* of_names = nullptr;                     ///< Without it, mentions get no confidence.
  std::vector<NameCalibration::Sample>* name_samples = nullptr;  ///< Collects what it is fitted on.

  [[nodiscard]] double operator()(double probability) const { return Scaling{slope, shift}(probability); }
  void fields(auto& archive) { archive(slope, shift, threshold); }
};

/// All that a trained ranker knows.
struct Weights {
  SpanChooser chooser;
  MentionFeatures mention_features;
  FeatureIndex vocabulary;  ///< The values of those features that have a row of weights.
  Network network;
  std::array<Calibration, 3> calibrations;  ///< For predicted mentions, given ones and candidates.
  std::optional<NameCalibration> name_calibration;
  std::shared_ptr<const WordVectors> vectors;

  void save(ModelFile& file) const;
  void load(const ModelFile& file);
  [[nodiscard]] FeatureSets feature_sets() const;
  /// A pair feature's value has a vector, so it is shown by its product with the output weights.
  [[nodiscard]] std::vector<WeightList> show() const;
  [[nodiscard]] bool fit_together() const { return network.fits(vocabulary.size(), 3 * vectors->dimensions()); }
  [[nodiscard]] Calibration calibration_for(const ResolveOptions& options) const;
};

}  // namespace reconcile::ranker
