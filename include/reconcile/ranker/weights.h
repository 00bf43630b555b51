#pragma once

#include <memory>
#include <optional>

#include "reconcile/ranker/mention_features.h"
#include "reconcile/ranker/network.h"

namespace reconcile::ranker {

/// A straight line in the log odds, from a model's probabilities to true ones.
struct Scaling {
  double slope = 1;
  double shift = 0;

  [[nodiscard]] double operator()(double probability) const;
};

/// For the chance that a mention means what its entity's name means.
struct NameCalibration {
  static constexpr int sorts = 5;  ///< Nouns; I, we and you; he and she; it; they.
  std::array<Scaling, std::size_t{2} * sorts> scalings;  ///< For the name, and then for the anchor.

  static int sort_of(Kind kind, bool is_anchor) {
    return (kind < first_singular ? 0 : 1 + std::max(0, kind - second)) + (is_anchor ? sorts : 0);
  }
  [[nodiscard]] float operator()(Kind kind, bool is_anchor, float probability) const {
    return static_cast<float>(scalings.at(sort_of(kind, is_anchor))(probability));
  }
};

/// For one source of mentions.
struct Calibration {
  double slope = 1;
  double shift = 0;
  double threshold = 0.4;
  const NameCalibration* of_names = nullptr;  ///< Without it, mentions get no confidence.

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
  [[nodiscard]] bool fit_together() const { return network.fits(vocabulary.size(), 3 * vectors->dimensions()); }
  [[nodiscard]] Calibration calibration_for(const ResolveOptions& options) const;
};

}  // namespace reconcile::ranker
