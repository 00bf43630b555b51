#pragma once

#include <string>
#include <vector>

#include "reconcile/core/options.h"
#include "reconcile/io/reader.h"

namespace reconcile {

/// The config keys that say what any model learns from.
struct CorpusSettings {
  explicit CorpusSettings(const Options& config);

  std::vector<std::string> train;
  std::vector<std::string> dev;
  std::string vectors;
  double train_fraction;
  std::uint64_t seed;
};

struct Splits {
  std::vector<Record> train;
  std::vector<Record> dev;
};

/// With no training paths it uses the built-in demonstration sample, and with no dev paths a seeded tenth of train.
Splits read_splits(const CorpusSettings& settings, const InputOptions& input);

}  // namespace reconcile
