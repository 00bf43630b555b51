#include "reconcile/models/config.h"

#include <fmt/format.h>

#include <filesystem>
#include <limits>

#include "learnt_finder.h"
#include "reconcile/accurate/accurate_resolver.h"
#include "reconcile/core/files.h"
#include "reconcile/core/resources.h"
#include "reconcile/pairwise/classifier.h"
#include "reconcile/pairwise/clusterer.h"
#include "reconcile/pairwise/pairwise_resolver.h"
#include "reconcile/ranker/ranker_resolver.h"
#include "reconcile/recall/recall_resolver.h"
#include "reconcile/sieve/sieve_resolver.h"

namespace reconcile {
namespace {

namespace fs = std::filesystem;

struct ResolverKind {
  std::string_view name;
  std::unique_ptr<Resolver> (*make)(const Options&, MentionFinders);
};

std::unique_ptr<Resolver> make_any_sieve(const Options& config, MentionFinders finders) {
  return config.has("recall_model") ? make_recall_resolver(config, finders)
                                    : std::make_unique<SieveResolver>(config, finders);
}

constexpr auto resolver_kinds = std::to_array<ResolverKind>({
    {"pairwise", make_pairwise_resolver},
    {"sieve", make_any_sieve},
    {"ranker", make_ranker_resolver},
    {"accurate", make_accurate_resolver},
});

std::optional<LexiconSources> lexicon_sources(const Options& config) {
  if (!config.has("lexicon")) return std::nullopt;
  const Options section = config.section("lexicon");
  const auto path = [&](std::string_view key) {
    const std::vector<std::string> paths = section.paths(key);
    if (paths.size() != 1)
      section.fail(key, "must be one path", "a lexicon needs wordnet, male_names and female_names");
    return paths[0];
  };
  return LexiconSources{path("wordnet"), path("male_names"), path("female_names")};
}

Options find_config(const std::string& path_or_name) {
  if (fs::exists(path_or_name) && !fs::is_directory(path_or_name)) return {read_text_file(path_or_name), path_or_name};
  for (const std::string_view ending : {"", ".json"}) {
    const std::string name = path_or_name + std::string(ending);
    if (const auto shipped = find_resource("configs/" + name)) return {std::string(*shipped), name};
  }
  throw InputError({path_or_name}, "no such config", "give a JSON file, or one of " + join(shipped_configs(), ", "));
}

}  // namespace

std::vector<std::string> shipped_configs() {
  std::vector<std::string> names;
  for (const Resource& resource : resources()) {
    if (resource.path.starts_with("configs/")) names.push_back(fs::path(resource.path).filename());
  }
  return names;
}

void apply_overrides(Options& config, const std::vector<std::string>& overrides) {
  for (const std::string_view assignment : overrides) {
    const std::size_t equals = assignment.find('=');
    if (equals == 0 || equals == std::string_view::npos) {
      throw UsageError(
          fmt::format("--set takes KEY=VALUE, such as clusterer.name=best_first, not {}", excerpt(assignment)));
    }
    config.set(assignment.substr(0, equals), assignment.substr(equals + 1));
  }
}

std::vector<std::string> with_encoder(std::vector<std::string> overrides, const std::string& folder) {
  // An absolute path is never taken for JSON.
  if (!folder.empty()) overrides.push_back("encoder=" + fs::absolute(folder).string());
  return overrides;
}

Options open_config(const std::string& path_or_name, const std::vector<std::string>& overrides) {
  Options config = find_config(path_or_name);
  apply_overrides(config, overrides);
  return config;
}

std::string default_model_path(const std::string& config_path) {
  return fs::path(config_path).stem().string() + ".model";
}

CorpusSettings::CorpusSettings(const Options& config)
    : train(config.paths("train")),
      dev(config.paths("dev")),
      train_fraction(config.number("train_fraction", 1, 0.001, 1)),
      seed(config.integer("seed", 1, 0, std::numeric_limits<int>::max())) {
  const std::vector<std::string> files = config.paths("vectors");
  if (files.size() > 1) config.fail("vectors", "must be one path", "keep one file");
  if (!files.empty()) vectors = files[0];
}

std::vector<std::string> stage_choices() {
  std::vector<std::string> choices;
  const auto add = [&](std::string_view key, auto table) {
    for (const std::string_view name : stage_names(table)) choices.push_back(fmt::format("{}={}", key, name));
  };
  add("resolver", std::span<const ResolverKind>(resolver_kinds));
  add("extractor.name", all_mention_finders());
  add("classifier.name", classifiers());
  add("clusterer.name", clusterers());
  return choices;
}

RunSetup::RunSetup(const Options& config) {
  if (has_section(config, "annotator"))
    config.fail("annotator", "describes an annotator, not a resolver", "give its model to --annotator");
  const auto& chosen = config.stage<ResolverKind>("resolver", resolver_kinds);
  kind = chosen.name;
  resolver = chosen.make(config, all_mention_finders());
  run_config = config.dump_asked();
}

Setup::Setup(const Options& config)
    : run(config),
      mentions(config.choice("mentions", mention_source_names, MentionSource::predicted)),
      corpus(config),
      lexicon(lexicon_sources(config)) {
  run.resolver->read_training_settings(config);
  saved_config = finish_config(config);
}

// Asked of a copy, so that a resolver's config is not offered the key.
bool has_section(const Options& config, std::string_view key) { return Options(config.dump(), "").has(key); }

std::string finish_config(const Options& config) {
  static_cast<void>(config.text("description", ""));
  config.reject_unknown_keys();
  Options portable(config.dump(), "");
  for (const std::string_view key :
       {"train", "dev", "vectors", "lexicon", "data", "encoder", "speaker_model", "referent_model", "entity_model"})
    portable.erase(key);
  return portable.dump();
}

}  // namespace reconcile
