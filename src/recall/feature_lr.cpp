#include "reconcile/recall/feature_lr.h"

#include <cmath>

#include "reconcile/core/log.h"
#include "reconcile/core/random.h"
#include "reconcile/mentions/relations.h"

namespace reconcile::recall {

LogisticSettings LogisticSettings::from(const Options& options) {
  return {options.integer("epochs", 8, 1, 1000), static_cast<float>(options.number("rate", 0.1, 1e-6, 10)),
          static_cast<float>(options.number("l2", 0.001, 0, 10))};
}

float FeatureLr::probability(const FeatureIds& features) const {
  float score = 0;
  for (const std::uint32_t feature : features) score += weights[feature];
  return 1 / (1 + std::exp(-score));
}

double FeatureLr::loss(const FeatureIds& features, bool is_positive, float l2) const {
  double penalty = 0;
  for (const std::uint32_t feature : features) penalty += l2 * weights[feature] * weights[feature] / 2;
  return penalty - std::log(is_positive ? probability(features) : 1 - probability(features));
}

float FeatureLr::slope(std::uint32_t feature, float probability, bool is_positive, float l2) const {
  return probability - (is_positive ? 1.0F : 0.0F) + l2 * weights[feature];
}

void FeatureLr::train(const LabelledDocuments& documents, const LogisticSettings& settings, std::uint64_t seed) {
  std::vector<std::pair<FeatureIds, bool>> examples;
  FeatureIds features;
  for (const LabelledDocument& document : documents) {
    const Profiles& mentions = document.mentions;
    for (int m = 0; m < count(mentions); ++m) {
      for (int a = 0; a < m; ++a) {
        const bool is_near = mentions[m].sentence - mentions[a].sentence <= training_window;
        if ((!is_near && !document.corefer(a, m)) || !is_target_pair(mentions[a], mentions[m])) continue;
        pair_features(document.context, mentions, a, m, features);
        examples.emplace_back(features, document.corefer(a, m));
      }
    }
  }
  Random random(seed);
  std::vector<float> squares(buckets, 1);
  for (int epoch = 0; epoch < settings.epochs; ++epoch) {
    random.shuffle(examples);
    double total = 0;
    for (const auto& [example, is_positive] : examples) {
      total += loss(example, is_positive, settings.l2);
      const float predicted = probability(example);
      for (const std::uint32_t feature : example) {
        const float gradient = slope(feature, predicted, is_positive, settings.l2);
        squares[feature] += gradient * gradient;
        weights[feature] -= settings.rate * gradient / std::sqrt(squares[feature]);
      }
    }
    log::debug("FeatureLR epoch {}: mean loss {:.4f} on {} pairs", epoch + 1, total / std::max(count(examples), 1),
               examples.size());
    log::progress("FeatureLR", epoch + 1, settings.epochs);
  }
}

}  // namespace reconcile::recall
