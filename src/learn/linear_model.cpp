#include "reconcile/learn/linear_model.h"

#include "reconcile/core/log.h"
#include "reconcile/core/names.h"
#include "reconcile/learn/matrix.h"

namespace reconcile {

void LinearModel::train(std::vector<LinearExample> examples, const LinearSettings& settings, std::uint64_t seed) {
  Random random(seed);
  std::vector<float> squares(weights.size(), 1);
  std::vector<float> gradient(weights.size());
  for (int epoch = 0; epoch < settings.epochs; ++epoch) {
    random.shuffle(examples);
    for (const auto& [options, right, priors] : examples) {
      std::vector<float> errors = probabilities(options, priors);
      errors[right] -= 1;
      // Summed first, since a feature that all the options have must not move.
      for (int i = 0; i < count(options); ++i) {
        for (const std::uint32_t feature : options[i]) gradient[feature] += errors[i];
      }
      for (const FeatureIds& option : options) {
        for (const std::uint32_t feature : option) {
          const float slope = std::exchange(gradient[feature], 0.0F);
          if (slope != 0)
            adagrad_step(weights[feature], squares[feature], slope + settings.l2 * weights[feature], settings.rate);
        }
      }
    }
    log::progress("training", epoch + 1, settings.epochs);
  }
}

float LinearModel::score(std::span<const std::uint32_t> features) const {
  float sum = 0;
  for (const std::uint32_t feature : features) sum += weights[feature];
  return sum;
}

std::vector<float> LinearModel::probabilities(const std::vector<FeatureIds>& options,
                                              std::span<const float> priors) const {
  std::vector<float> scores(options.size());
  for (int i = 0; i < count(options); ++i) scores[i] = score(options[i]) + (priors.empty() ? 0 : priors[i]);
  softmax(scores.data(), count(scores));
  return scores;
}

}  // namespace reconcile
