#pragma once

#include <string>

#include "reconcile/io/reader.h"
#include "reconcile/pipeline/model.h"
#include "reconcile/score/metrics.h"

namespace reconcile {

struct Trained {
  Model model;
  Tally dev_score;
};

/// With no training paths it uses the built-in demonstration sample, and with no dev paths a seeded tenth of train.
Trained train_model(Setup setup, const InputOptions& input);

}  // namespace reconcile
