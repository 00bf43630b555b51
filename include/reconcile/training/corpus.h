#pragma once

#include <string>
#include <vector>

#include "reconcile/io/reader.h"
#include "reconcile/models/config.h"

namespace reconcile {

struct Splits {
  std::vector<Record> train;
  std::vector<Record> dev;
  std::vector<Record> held_out;
};

/// With no training paths it uses the built-in demonstration sample, and with no dev paths a seeded tenth of train.
Splits read_splits(const CorpusSettings& settings, const InputOptions& input);

}  // namespace reconcile
