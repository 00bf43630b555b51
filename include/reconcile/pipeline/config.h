#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "reconcile/core/options.h"
#include "reconcile/pipeline/corpus.h"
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

bool is_annotator_config(const Options& config);

/// Refuses unknown keys, and returns the config as a model keeps it: with its defaults, and without paths.
std::string finish_config(const Options& config);

/// A resolver's config, checked.
struct Setup {
  explicit Setup(const Options& config);

  std::unique_ptr<Resolver> resolver;
  MentionSource mentions;
  CorpusSettings corpus;
  std::optional<LexiconSources> lexicon;  ///< By default a model takes the built-in lexicon.

  std::string saved_config;
  std::string initial_model;  ///< To continue from; set by the caller.
};

}  // namespace reconcile
