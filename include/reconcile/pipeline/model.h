#pragma once

#include <memory>
#include <string>
#include <vector>

#include "reconcile/pipeline/config.h"

namespace reconcile {

/// A resolver with its lexicon, ready to run.
class Model {
 public:
  /// A built-in model's name, or a file that `train` wrote.
  static Model open(const std::string& name_or_path, const std::vector<std::string>& overrides = {});
  /// Runs a config that needs no training, or else the model that `train` wrote for it.
  static Model for_config(const std::string& config_path, const std::vector<std::string>& overrides = {});

  /// With no lexicon of its own, it takes the built-in one.
  Model(std::string name, Setup setup, std::optional<Lexicon> lexicon);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Resolver& resolver() const { return *setup_.resolver; }

  /// `document` must have been through `complete_layers`.
  [[nodiscard]] Entities resolve(const Document& document, const ResolveOptions& options) const;
  [[nodiscard]] ModelFile to_file() const;
  /// Changes with the weights and the config.
  [[nodiscard]] WordId fingerprint() const { return mix(weights_, hash_bytes(setup_.saved_config)); }

 private:
  [[nodiscard]] const Lexicon& lexicon() const;
  std::string name_;
  Setup setup_;
  std::optional<Lexicon> lexicon_;
  WordId weights_ = 0;
};

const Lexicon& built_in_lexicon();

}  // namespace reconcile
