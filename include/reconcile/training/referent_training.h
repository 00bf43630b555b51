#pragma once

#include "reconcile/training/stage_setup.h"

namespace reconcile {

/// Each round resolves the documents with the weights so far, and learns from the choices of all the rounds.
TrainedFile train_referent_file(const StageSetup& setup, const InputOptions& input);

}  // namespace reconcile
