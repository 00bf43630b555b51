#include "reconcile/pipeline/config.h"

#include <fmt/core.h>

#include <filesystem>
#include <limits>

#include "reconcile/core/files.h"
#include "reconcile/core/resources.h"
#include "reconcile/pairwise/pairwise_resolver.h"

namespace reconcile {
namespace {

namespace fs = std::filesystem;

enum class System : std::uint8_t { pairwise };
constexpr auto system_names = names_of<System>("pairwise");

std::unique_ptr<Resolver> make_resolver(const Options& config) {
  switch (config.choice("resolver", system_names, System::pairwise)) {
    case System::pairwise:
      return make_pairwise_resolver(config);
  }
  return nullptr;
}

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

Options open_config(const std::string& path_or_name, const std::vector<std::string>& overrides) {
  Options config = find_config(path_or_name);
  apply_overrides(config, overrides);
  return config;
}

std::string default_model_path(const std::string& config_path) {
  return fs::path(config_path).stem().string() + ".model";
}

Setup::Setup(const Options& config)
    : resolver(make_resolver(config)),
      mentions(config.choice("mentions", mention_source_names, MentionSource::predicted)),
      train(config.paths("train")),
      dev(config.paths("dev")),
      train_fraction(config.number("train_fraction", 1, 0.001, 1)),
      seed(config.integer("seed", 1, 0, std::numeric_limits<int>::max())),
      lexicon(lexicon_sources(config)) {
  static_cast<void>(config.text("description", ""));
  config.reject_unknown_keys();
  Options portable(config.dump(), "");
  for (const std::string_view key : {"train", "dev", "lexicon"}) portable.erase(key);
  saved_config = portable.dump();
}

}  // namespace reconcile
