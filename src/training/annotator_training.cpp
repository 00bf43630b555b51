#include "reconcile/training/annotator_training.h"

#include "reconcile/core/log.h"
#include "reconcile/models/config.h"
#include "reconcile/models/layers.h"
#include "reconcile/syntax/conversion.h"

namespace reconcile {
namespace {

Documents treebank_documents(std::vector<Record>& records) {
  Documents documents;
  for (Record& record : records) {
    const LayerSet& layers = record.document.layers;
    if (record.document.size() == 0) continue;
    if (!layers.has(Layer::tags) || !(layers.has(Layer::dependencies) || layers.has(Layer::constituents))) {
      throw InputError(record.location, excerpt(record.document.name) + " has no part-of-speech tags or no trees",
                       "the annotator learns from CoNLL-U with XPOS, HEAD and DEPREL filled");
    }
    derive_layers(record.document);
    documents.push_back(&record.document);
  }
  return documents;
}

}  // namespace

AnnotatorSetup::AnnotatorSetup(const Options& config)
    : settings(AnnotatorSettings::from(config.section("annotator"))),
      corpus(config),
      folds(config.section("hold_out").integer("folds", 1, 1, 100)),
      fold(config.section("hold_out").integer("fold", 0, 0, folds - 1)),
      saved_config(finish_config(config)) {}

int fold_of(const Document& document, int folds) {
  return static_cast<int>(mix(hash_bytes(short_name(document.name)), 0) % folds);
}

TrainedFile train_annotator_file(const AnnotatorSetup& setup, const InputOptions& input) {
  Splits splits = read_splits(setup.corpus, input);
  if (setup.folds > 1) {
    std::erase_if(splits.train, [&](const Record& record) {
      return !record.key.empty() && fold_of(record.document, setup.folds) == setup.fold;
    });
  }
  const Documents train = treebank_documents(splits.train);
  const Documents dev = treebank_documents(splits.dev);
  if (train.empty()) throw InputError({join(setup.corpus.train, ", ")}, "holds no sentences", "give a treebank");
  log::info("train: {} documents; dev: {}", train.size(), dev.size());

  std::shared_ptr<const WordVectors> vectors;
  if (setup.corpus.vectors.empty()) {
    log::info("no --vectors: using the built-in word vectors");
    vectors = built_in_vectors();
  } else {
    VectorFile file = read_vector_file(setup.corpus.vectors, setup.settings.vector_words);
    reduce_dimensions(file.vectors, setup.settings.vector_size);
    vectors = std::make_shared<const WordVectors>(std::move(file));
  }
  const Annotator annotator = train_annotator(setup.settings, train, dev, vectors, setup.corpus.seed);
  TrainedFile trained{.dev_report = evaluate_annotator(annotator, dev).str() + "\n"};
  trained.file.put("training", setup.saved_config);
  annotator.save(trained.file);
  add_manifest(trained.file, {"annotator", Annotator::feature_sets()});
  return trained;
}

}  // namespace reconcile
