#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reconcile/core/model_file.h"

namespace reconcile {

/// A built-in model by name, or else a file that `train` wrote.
ModelFile find_model(const std::string& name_or_path);
ModelFile open_model_file(const std::string& path);
std::vector<std::string> built_in_resolvers();
/// The config of a built-in model that is rules only, and so has no file.
std::optional<std::string> rules_config(const std::string& name);

/// The whole config that a model was trained with. It is a record, and is never checked against today's keys.
std::string training_config(const ModelFile& file);

/// What training records in a model about itself, for `model info`.
struct Provenance {
  std::string training_data;
  std::string dev_scores;

  void fields(auto& archive) { archive(training_data, dev_scores); }
};

std::string list_models(bool as_json);
std::string describe_model(const std::string& name_or_path, bool as_json);
/// The thresholds, and the weights by name, largest first. Text has only the first of them.
std::string describe_weights(const std::string& name_or_path, bool as_json);

}  // namespace reconcile
