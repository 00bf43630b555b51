#pragma once

#include <string>

#include "reconcile/annotate/training.h"
#include "reconcile/metrics/metrics.h"
#include "reconcile/training/corpus.h"

namespace reconcile {

/// A config with an "annotator" section, checked.
struct AnnotatorSetup {
  explicit AnnotatorSetup(const Options& config);

  AnnotatorSettings settings;
  CorpusSettings corpus;
  /// For jackknifing: leave out the documents of this fold.
  int folds;
  int fold;
  std::string saved_config;
};

/// A document's fold follows from its name, so that it is the same in every format and run.
int fold_of(const Document& document, int folds);

struct TrainedFile {
  ModelFile file;
  std::string dev_report;
  Tally held_out;  ///< Of the fold that was left out, if any.
};

TrainedFile train_annotator_file(const AnnotatorSetup& setup, const InputOptions& input);

}  // namespace reconcile
