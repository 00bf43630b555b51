#pragma once

#include "reconcile/learn/linear_model.h"
#include "reconcile/training/annotator_training.h"

namespace reconcile {

/// A config with a "referent_training" section, checked.
struct ReferentSetup {
  explicit ReferentSetup(const Options& config);

  LinearSettings settings;
  CorpusSettings corpus;
  std::vector<std::string> partial;  ///< Corpora in which a word that is not marked may still corefer.
  std::string ranker;                ///< The model whose links it learns to mend.
  int rounds;
  std::string saved_config;
};

/// Each round resolves the documents with the weights so far, and learns from the choices of all the rounds.
TrainedFile train_referent_file(const ReferentSetup& setup, const InputOptions& input);

}  // namespace reconcile
