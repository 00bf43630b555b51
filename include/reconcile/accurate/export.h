#pragma once

#include <string>

#include "reconcile/ranker/training_views.h"
#include "reconcile/ranker/weights.h"

namespace reconcile::accurate {

/// Writes what scripts/train_accurate.py learns from: a ranker's weights, a file of mentions, features and labels for
/// each view of a document, and an index of those files with their words.
void export_examples(const TrainingData& data, const ranker::ExtraData& extra, const Lexicon& lexicon,
                     ranker::Weights weights, const std::string& folder);

}  // namespace reconcile::accurate
