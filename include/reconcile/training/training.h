#pragma once

#include "reconcile/models/layers.h"
#include "reconcile/models/model.h"
#include "reconcile/training/annotator_training.h"

namespace reconcile {

/// Trains the resolver or, if its weights are learnt elsewhere, imports them.
TrainedFile train_model(Setup setup, const InputOptions& input, AnnotationOptions annotation);

/// Writes the examples that the accurate model learns from, with the features of `setup.initial_model`.
void write_examples(const Setup& setup, const Options& config, const InputOptions& input,
                    const AnnotationOptions& annotation, const std::string& folder);

}  // namespace reconcile
