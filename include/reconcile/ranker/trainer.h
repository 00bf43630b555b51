#pragma once

#include <functional>
#include <vector>

#include "reconcile/ranker/loss.h"

namespace reconcile::ranker {

struct TrainingSettings {
  int width;
  int epochs;
  float rate;
  float dropout;
  float feature_dropout;
  float weight_decay;
  int context_width;
  int context_depth;
  int lesson_passes;  ///< Over all the epochs together.
  float state_weight;
  float anchor;  ///< When adapting, the decay towards the starting weights.
  bool adapts = false;

  static TrainingSettings from(const Options& options);
};

/// Views of one document, of which an epoch uses one, with some chance.
struct ExampleGroup {
  std::vector<Example> views;
  float chance = 1;
  bool sets_vocabulary = true;
};

/// A teacher's examples, which are too many to hold, and so are read part by part.
struct LessonStream {
  int parts = 0;
  std::function<std::vector<Example>(int part)> read;
};

/// The features of mentions and of words that are common enough to have weights.
struct Vocabularies {
  Vocabularies(const std::vector<ExampleGroup>& groups, const LessonStream& lessons);

  FeatureIndex mentions;
  FeatureIndex words;
  int teacher_width = 0;
};

/// Fills the rows of the groups' examples as it goes.
void train_network(Weights& weights, std::vector<ExampleGroup>& groups, const LessonStream& lessons,
                   const TrainingSettings& settings, std::uint64_t seed,
                   const std::function<void(int epoch)>& after_epoch);

}  // namespace reconcile::ranker
