#pragma once

#include <functional>
#include <vector>

#include "reconcile/ranker/examples.h"

namespace reconcile::ranker {

struct TrainingSettings {
  int width;
  int epochs;
  float rate;
  float dropout;
  float feature_dropout;
  float weight_decay;

  static TrainingSettings from(const Options& options);
};

/// Views of one document, of which an epoch uses one, with some chance.
struct ExampleGroup {
  std::vector<Example> views;
  float chance = 1;
  bool sets_vocabulary = true;
};

struct Gradient {
  Network dense;  ///< Without mention embeddings.
  SparseGradient mention_embeddings;

  explicit Gradient(const Network& network);
};

struct Noise {
  const Dropout& dropout;
  float feature_dropout;
  Random& random;
};

/// The marginal log loss of the examples' correct antecedents, plus that of the two mention scores. Adds its gradient.
double add_gradient(const Network& network, const std::vector<const Example*>& examples, const Noise& noise,
                    Gradient& gradient);

/// Numbers the mention features that are common enough, unless `index` is already filled, and fills each example's
/// rows.
void index_examples(std::vector<ExampleGroup>& groups, FeatureIndex& index);

void train_network(Network& network, const std::vector<ExampleGroup>& groups, const TrainingSettings& settings,
                   std::uint64_t seed, const std::function<void(int epoch)>& after_epoch);

}  // namespace reconcile::ranker
