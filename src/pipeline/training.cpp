#include "reconcile/pipeline/training.h"

#include "reconcile/core/log.h"
#include "reconcile/core/parallel.h"
#include "reconcile/score/corpus.h"
#include "reconcile/score/report.h"

namespace reconcile {
namespace {

std::vector<Record> prepared(std::vector<Record> records, std::string_view role, const AnnotationOptions& annotation) {
  const auto has_chain = [](const Record& record) {
    return std::ranges::any_of(record.key, [](const Entity& entity) { return entity.size() > 1; });
  };
  if (std::ranges::none_of(records, has_chain)) {
    throw InputError({records[0].location.file}, fmt::format("the {} documents hold no coreference", role),
                     "give a corpus whose coreference column or Entity= fields are filled");
  }
  std::size_t next = 0;
  std::size_t words = 0;
  run_ordered([&]() -> Job {
    if (next == records.size()) return {};
    return [&, &record = records[next++]]() -> OrderedStep {
      complete_layers(record.document, annotation);
      record.document.given_mentions = mention_ranges(record.key);
      return [&] { words += record.document.size(); };
    };
  });
  log::info("{}: {} documents, {} words", role, records.size(), words);
  return records;
}

}  // namespace

TrainedFile train_model(Setup setup, const InputOptions& input, const AnnotationOptions& annotation) {
  Lexicon lexicon = setup.lexicon ? build_lexicon(*setup.lexicon) : built_in_lexicon();
  
  const auto vectors = [path = setup.corpus.vectors](int most_words) {
    if (!path.empty()) return std::make_shared<const WordVectors>(read_vector_file(path, most_words));
    log::info("no --vectors: using the built-in word vectors");
    return built_in_vectors();
  };
  auto [train, dev] = read_splits(setup.corpus, input);
  const TrainingData data{prepared(std::move(train), "train", annotation), prepared(std::move(dev), "dev", annotation), setup.mentions, setup.corpus.seed, vectors};
  setup.resolver->train(data, lexicon);
  const Model model("", std::move(setup), std::move(lexicon));
  std::vector<Tally> tallies(data.dev.size());
  parallel_for(count(tallies), [&](int i) {
    tallies[i] = score_entities(data.dev[i].key, model.resolve(data.dev[i].document, {data.mentions}));
  });
  return {model.to_file(), score_table(sum(tallies))};
}

}  // namespace reconcile
