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
/// The overrides, and one that names the encoder's folder unless that is empty.
std::vector<std::string> with_encoder(std::vector<std::string> overrides, const std::string& folder);
std::vector<std::string> shipped_configs();

/// Where `train` writes a config's model by default.
std::string default_model_path(const std::string& config_path);

/// A section such as "annotator" tells what a config trains.
bool has_section(const Options& config, std::string_view key);

/// Refuses unknown keys, and returns the config as a model keeps it: with its defaults, and without paths.
std::string finish_config(const Options& config);

/// The config keys that say what any model learns from.
struct CorpusSettings {
  explicit CorpusSettings(const Options& config);

  std::vector<std::string> train;
  std::vector<std::string> dev;
  std::string vectors;
  double train_fraction;
  std::uint64_t seed;
  /// For cross-validation: this one of so many parts of `train` is left out of training and tuning.
  int folds = 0;
  int fold = 0;
};

/// As `--set` takes them, such as "clusterer.name=best_first".
std::vector<std::string> stage_choices();

/// A resolver with the settings for running it, which are all that its constructor asks for.
struct RunSetup {
  explicit RunSetup(const Options& config);

  std::string kind;
  std::unique_ptr<Resolver> resolver;
  std::string run_config;
};

/// A whole config, checked: the settings for running and those for training.
struct Setup {
  explicit Setup(const Options& config);

  RunSetup run;
  MentionSource mentions;
  CorpusSettings corpus;
  std::optional<LexiconSources> lexicon;  ///< By default a model takes the built-in lexicon.
  std::string saved_config;
  std::string initial_model;  ///< To continue from; set by the caller.
};

}  // namespace reconcile
