#pragma once

#include "reconcile/pipeline/annotator_training.h"
#include "reconcile/pipeline/layers.h"
#include "reconcile/pipeline/model.h"

namespace reconcile {

TrainedFile train_model(Setup setup, const InputOptions& input, AnnotationOptions annotation);

/// Writes the examples that the accurate model learns from, with the features of `setup.initial_model`.
void write_examples(const Setup& setup, const Options& config, const InputOptions& input,
                    const AnnotationOptions& annotation, const std::string& folder);

}  // namespace reconcile
