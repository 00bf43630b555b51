#pragma once

#include "reconcile/learn/linear_model.h"
#include "reconcile/training/annotator_training.h"

namespace reconcile {

/// A config for a stage that learns to mend a ranker's links, checked.
struct StageSetup {
  StageSetup(const Options& config, std::string_view section_name);

  /// All with predicted layers, as a user's text has.
  struct Documents {
    std::vector<Record> train;
    std::vector<Record> dev;
    std::vector<Record> partial;
  };
  [[nodiscard]] Documents read(const InputOptions& input) const;

  LinearSettings settings;
  CorpusSettings corpus;
  std::vector<std::string> partial;  ///< Corpora in which a word that is not marked may still corefer.
  std::string ranker;
  int rounds;
  std::string saved_config;
};

}  // namespace reconcile
