#pragma once

#include "reconcile/learn/linear_model.h"
#include "reconcile/training/annotator_training.h"

namespace reconcile {

/// A config with a "speaker_training" section, checked.
struct SpeakerSetup {
  explicit SpeakerSetup(const Options& config);

  LinearSettings settings;
  CorpusSettings corpus;
  std::vector<std::string> masked;     ///< Texts whose labels come from tags and vocatives that were taken out.
  std::vector<std::string> nicknames;  ///< CSV files of a name, a relation and a nickname.
  int repeats;  ///< How often an epoch sees a labelled corpus, for each time that it sees `masked`.
  std::string saved_config;
};

/// Learns from each record's "quotations", and from the chains that the "I" and "you" of its speeches are in.
TrainedFile train_speaker_file(const SpeakerSetup& setup, const InputOptions& input);

}  // namespace reconcile
