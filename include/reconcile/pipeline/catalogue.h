#pragma once

#include <string>

#include "reconcile/core/model_file.h"

namespace reconcile {

/// A built-in model by name, or else a file that `train` wrote.
ModelFile find_model(const std::string& name_or_path);

/// What training records in a model about itself, for `model info`.
struct Provenance {
  std::string training_data;
  std::string dev_scores;

  void fields(auto& archive) { archive(training_data, dev_scores); }
};

std::string list_models(bool as_json);
std::string describe_model(const std::string& name_or_path, bool as_json);

}  // namespace reconcile
