#include "reconcile/training/entity_training.h"

#include <fmt/format.h>

#include "reconcile/core/parallel.h"
#include "reconcile/models/model.h"
#include "reconcile/ranker/entity_model.h"

namespace reconcile {
namespace {

void add_choices(const std::vector<Record>& records, bool is_partial, const Model& ranker, const LinearModel& weights,
                 std::vector<LinearExample>& examples) {
  std::vector<std::vector<LinearExample>> made(records.size());
  parallel_for(count(records), [&](int i) {
    EntityPractice practice{weights, key_of(records[i]), is_partial};
    std::ignore = ranker.resolve(records[i].document, {.stops_before_speakers = true, .entity_practice = &practice});
    made[i] = std::move(practice.examples);
  });
  for (std::vector<LinearExample>& of_record : made) std::ranges::move(of_record, std::back_inserter(examples));
}

std::string describe_choices(const std::vector<Record>& dev, const Model& ranker, const LinearModel& weights) {
  std::vector<LinearExample> examples;
  add_choices(dev, false, ranker, weights, examples);
  int right = 0;
  double loss = 0;
  for (const LinearExample& example : examples) {
    const std::vector<float> probabilities = weights.probabilities(example.options, example.priors);
    right += std::ranges::max_element(probabilities) - probabilities.begin() == example.right ? 1 : 0;
    loss -= std::log(probabilities[example.right]);
  }
  const int all = std::max(count(examples), 1);
  return fmt::format("{:.1f}% right, log loss {:.3f}", 100.0 * right / all, loss / all);
}

}  // namespace

TrainedFile train_entity_file(const StageSetup& setup, const InputOptions& input) {
  const Model ranker = Model::open(setup.ranker);
  StageSetup::Documents documents = setup.read(input);
  // The ranker runs on a corpus's own layers too, and errs in other ways there.
  for (Record& record : read_splits(setup.corpus, input).train) {
    complete_layers(record.document);
    documents.train.push_back(std::move(record));
  }
  ranker::EntityModel model;
  const std::string before = describe_choices(documents.dev, ranker, model.weights);
  std::vector<LinearExample> examples;
  for (int round = 0; round < setup.rounds; ++round) {
    // The first round follows the ranker, which the model will not, so only the later ones add up.
    if (round == 1) examples.clear();
    add_choices(documents.train, false, ranker, model.weights, examples);
    add_choices(documents.partial, true, ranker, model.weights, examples);
    if (examples.empty()) {
      throw InputError({join(setup.corpus.train, ", ")},
                       fmt::format("{} weighed no entity for any mention of the training documents", setup.ranker),
                       "give a larger corpus, and a ranker such as default");
    }
    model = {};
    model.weights.train(examples, setup.settings, setup.corpus.seed);
  }
  TrainedFile trained{.dev_report = fmt::format("choices of entity: {}, against {} by the ranker's own odds\n",
                                                describe_choices(documents.dev, ranker, model.weights), before)};
  trained.file.put("training", setup.saved_config);
  trained.file.put("entities", model);
  add_manifest(trained.file, {"entities", ranker::EntityModel::feature_sets()});
  return trained;
}

}  // namespace reconcile
