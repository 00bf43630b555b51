#pragma once

#include "reconcile/pipeline/annotator_training.h"
#include "reconcile/pipeline/layers.h"
#include "reconcile/pipeline/model.h"

namespace reconcile {

TrainedFile train_model(Setup setup, const InputOptions& input, const AnnotationOptions& annotation);

}  // namespace reconcile
