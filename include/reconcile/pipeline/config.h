#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "reconcile/core/options.h"
#include "reconcile/resolver/resolver.h"

namespace reconcile {

/// A file or, failing that, the shipped config of that name, with `KEY=VALUE` overrides applied.
Options open_config(const std::string& path_or_name, const std::vector<std::string>& overrides);
void apply_overrides(Options& config, const std::vector<std::string>& overrides);
std::vector<std::string> shipped_configs();

/// Where `train` writes a config's model by default.
std::string default_model_path(const std::string& config_path);

/// A whole config, checked.
struct Setup {
  explicit Setup(const Options& config);

  std::unique_ptr<Resolver> resolver;
  MentionSource mentions;
  std::vector<std::string> train;
  std::vector<std::string> dev;
  double train_fraction;
  int seed;
  std::optional<LexiconSources> lexicon;  ///< By default a model takes the built-in lexicon.

  /// The config as a model keeps it: with its defaults, and without paths.
  std::string saved_config;
};

}  // namespace reconcile
