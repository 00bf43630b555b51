#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace reconcile {

template <class Number>
Number logistic(Number odds) {
  return 1 / (1 + std::exp(-odds));
}

/// Adagrad's step for one weight. `squares` starts above zero, and keeps the sum of its squared gradients.
inline void adagrad_step(float& weight, float& squares, float gradient, float rate) {
  squares += gradient * gradient;
  weight -= rate * gradient / std::sqrt(squares);
}

/// The features that are present, each as the number of its weight.
using FeatureIds = std::vector<std::uint32_t>;

/// A choice among options. A yes-or-no question is one between its features and none.
struct LinearExample {
  std::vector<FeatureIds> options;
  int right = 0;
  std::vector<float> priors;  ///< If there are any, a score for each option that the weights add to.

  static LinearExample yes_or_no(FeatureIds features, bool is_yes) {
    return {{std::move(features), {}}, is_yes ? 0 : 1};
  }
};

struct LinearSettings {
  int epochs = 0;
  float rate = 0;
  float l2 = 0;
};

/// Logistic regression over sparse features, for two options or more.
struct LinearModel {
  std::vector<float> weights;

  explicit LinearModel(std::size_t buckets = 0) : weights(buckets) {}

  /// Goes on from the weights that it has.
  void train(std::vector<LinearExample> examples, const LinearSettings& settings, std::uint64_t seed);

  [[nodiscard]] float score(std::span<const std::uint32_t> features) const;
  [[nodiscard]] std::vector<float> probabilities(const std::vector<FeatureIds>& options,
                                                 std::span<const float> priors = {}) const;

  void fields(auto& archive) { archive(weights); }
};

}  // namespace reconcile
