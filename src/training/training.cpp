#include "reconcile/training/training.h"

#include <filesystem>

#include "reconcile/accurate/export.h"
#include "reconcile/core/log.h"
#include "reconcile/core/parallel.h"
#include "reconcile/metrics/entity_scores.h"
#include "reconcile/metrics/report.h"
#include "reconcile/models/catalogue.h"
#include "reconcile/training/lessons.h"

namespace reconcile {
namespace {

std::vector<Record> prepared(std::vector<Record> records, std::string_view role, const AnnotationOptions& annotation) {
  const auto has_chain = [](const Record& record) {
    return std::ranges::any_of(key_of(record), [](const Entity& entity) { return entity.size() > 1; });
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
      record.document.given_mentions = mention_ranges(key_of(record));
      return [&] { words += record.document.size(); };
    };
  });
  log::info("{}: {} documents, {} words", role, records.size(), words);
  return records;
}

std::vector<Document> reannotate(const std::vector<Record>& records, const std::vector<std::string>& fold_annotators,
                                 const AnnotationOptions& usual) {
  std::vector<std::shared_ptr<const Annotator>> annotators(fold_annotators.size());
  std::ranges::transform(fold_annotators, annotators.begin(), open_annotator);
  if (annotators.empty()) annotators.push_back(usual.annotator);
  std::vector<Document> documents(records.size());
  parallel_for(count(records), [&](int i) {
    documents[i] = records[i].document;
    complete_layers(documents[i], {Annotate::all, annotators[fold_of(documents[i], count(annotators))], usual.lexicon});
  });
  return documents;
}

ImportedResolver* importer_of(const Setup& setup) { return dynamic_cast<ImportedResolver*>(setup.run.resolver.get()); }

TrainingData gather_data(const Setup& setup, const InputOptions& input, const AnnotationOptions& annotation,
                         std::vector<Record>& held_out) {
  TrainingData data{.mentions = setup.mentions, .seed = setup.corpus.seed};
  if (setup.run.resolver->has_learnt_elsewhere() && !setup.corpus.dev.empty()) {
    data.dev = prepared(read_corpus(setup.corpus.dev, input, Depth::all_layers), "dev", annotation);
  } else {
    auto [train, dev, left_out] = read_splits(setup.corpus, input);
    if (!left_out.empty()) held_out = prepared(std::move(left_out), "held out", annotation);
    data.train = prepared(std::move(train), "train", annotation);
    data.dev = prepared(std::move(dev), "dev", annotation);
  }
  data.vectors = [path = setup.corpus.vectors](int most_words, VectorLength length) {
    if (!path.empty()) return std::make_shared<const WordVectors>(read_vector_file(path, most_words), length);
    if (length != VectorLength::unit) throw UsageError("the built-in word vectors are normalised; give --vectors FILE");
    log::info("no --vectors: using the built-in word vectors");
    return built_in_vectors();
  };
  data.read = [annotation](const std::vector<std::string>& paths, Depth depth) {
    if (paths.empty()) return std::vector<Record>();
    std::vector<Record> records = read_corpus(paths, {}, depth);
    return depth == Depth::all_layers ? prepared(std::move(records), "more data", annotation) : records;
  };
  data.reannotate = [annotation](const std::vector<Record>& records, const std::vector<std::string>& folds) {
    return reannotate(records, folds, annotation);
  };
  data.prepare_lessons = [annotation](const Teaching& teaching) { return prepare_lessons(teaching, annotation); };
  return data;
}

}  // namespace

void write_examples(const Setup& setup, const Options& config, const InputOptions& input,
                    const AnnotationOptions& annotation, const std::string& folder) {
  const ModelFile initial = find_model(setup.initial_model.empty() ? "default" : setup.initial_model);
  ranker::Weights weights;
  weights.load(initial);
  std::vector<Record> none;
  accurate::export_examples(gather_data(setup, input, annotation, none),
                            ranker::ExtraData::from(config.section("data")), initial.get<Lexicon>("lexicon"),
                            std::move(weights), folder);
}

TrainedFile train_model(Setup setup, const InputOptions& input, AnnotationOptions annotation) {
  Resolver& resolver = *setup.run.resolver;
  ImportedResolver* importer = importer_of(setup);
  Lexicon lexicon = setup.lexicon ? build_lexicon(*setup.lexicon) : built_in_lexicon();
  ModelFile initial;
  if (!setup.initial_model.empty()) {
    if (!resolver.can_continue() && importer == nullptr)
      throw UsageError("--init continues a ranker; use it with a config such as ranker.json");
    if (!setup.corpus.vectors.empty()) throw UsageError("--init keeps the model's word vectors; leave out --vectors");
    initial = find_model(setup.initial_model);
    if (importer == nullptr) resolver.load(initial);
    if (!setup.lexicon) lexicon = initial.get<Lexicon>("lexicon");
    if (!annotation.annotator) annotation.annotator = own_annotator(initial);
  } else if (importer != nullptr) {
    throw UsageError("give --init the ranker whose features the examples have, such as default");
  }
  annotation.lexicon = &lexicon;
  std::vector<Record> held_out;
  const TrainingData data = gather_data(setup, input, annotation, held_out);
  importer != nullptr ? importer->import_weights(initial, data, lexicon) : resolver.train(data, lexicon);
  const Model model("", std::move(setup.run), lexicon, annotation.annotator);
  const auto score = [&](const std::vector<Record>& records) {
    std::vector<Tally> tallies(records.size());
    parallel_for(count(tallies), [&](int i) {
      const ResolveOptions options{.mentions = data.mentions, .singletons = model.resolver().singletons()};
      tallies[i] = score_entities(records[i].key, model.resolve(records[i].document, options).entities);
    });
    return sum(tallies);
  };
  TrainedFile trained{model.to_file(setup.saved_config), score_table(score(data.dev)), score(held_out)};
  const std::string source = importer != nullptr ? "weights imported from PyTorch"
                             : resolver.has_learnt_elsewhere()
                                 ? "scores from another learner"
                                 : fmt::format("{} documents, the first from {}", data.train.size(),
                                               std::filesystem::path(data.train[0].location.file).filename().string());
  trained.file.put("provenance", Provenance{source, trained.dev_report});
  return trained;
}

}  // namespace reconcile
