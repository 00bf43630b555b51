#include "reconcile/pipeline/model.h"

#include <fmt/core.h>

#include <filesystem>

#include "reconcile/core/resources.h"
#include "reconcile/pipeline/catalogue.h"

namespace reconcile {
namespace {

constexpr std::array<std::string_view, 7> keys_free_after_training{
    "clusterer", "pairs", "passes", "window", "encoder", "precision", "ontonotes_conventions"};

}  // namespace

Model::Model(std::string name, Setup setup, std::optional<Lexicon> lexicon)
    : name_(std::move(name)), setup_(std::move(setup)), lexicon_(std::move(lexicon)) {}

Model Model::open(const std::string& name_or_path, const std::vector<std::string>& overrides) {
  if (name_or_path == "sieve") {
    Options config(std::string(find_resource("configs/sieve.json").value()), name_or_path);
    apply_overrides(config, overrides);
    Setup setup(config);
    if (!setup.resolver->is_rule_based())
      config.fail("recall_model", "needs training", "run 'reconcile train --config sieve-combined.json'");
    return {name_or_path, std::move(setup), std::nullopt};
  }
  const ModelFile file = find_model(name_or_path);
  const auto saved_config = file.get<std::string>("config");
  Options config(saved_config, file.name());
  for (const std::string& assignment : overrides) {
    const std::string key = assignment.substr(0, assignment.find_first_of(".="));
    if (!config.has(key) || std::ranges::count(keys_free_after_training, key) > 0) continue;
    throw InputError({"--set"}, fmt::format("config key '{}' is fixed once a model is trained", key),
                     "give it to 'reconcile train'; here you may set " + join(keys_free_after_training, ", "));
  }
  config = Options(saved_config, file.name());
  apply_overrides(config, overrides);
  Setup setup(config);
  setup.resolver->load(file);
  const bool has_own_lexicon = file.fingerprint("lexicon") != find_model("reconcile").fingerprint("lexicon");
  Model model(file.name(), std::move(setup), has_own_lexicon ? file.get<Lexicon>("lexicon") : std::optional<Lexicon>());
  model.weights_ = file.fingerprint();
  return model;
}

Model Model::for_config(const std::string& config_path, const std::vector<std::string>& overrides) {
  Setup setup(open_config(config_path, overrides));
  if (setup.resolver->is_rule_based()) {
    auto lexicon = setup.lexicon ? build_lexicon(*setup.lexicon) : std::optional<Lexicon>();
    return {config_path, std::move(setup), std::move(lexicon)};
  }
  const std::string path = default_model_path(config_path);
  if (!std::filesystem::exists(path)) {
    throw InputError(
        {config_path}, fmt::format("this config needs training, and there is no {} here", path),
        fmt::format("run 'reconcile train --config {}' first, or name a model with --model", shell_quote(config_path)));
  }
  return open("./" + path, overrides);
}

const Lexicon& Model::lexicon() const { return lexicon_ ? *lexicon_ : built_in_lexicon(); }

Entities Model::resolve(const Document& document, const ResolveOptions& options) const {
  return setup_.resolver->resolve({document, lexicon()}, options);
}

ModelFile Model::to_file() const {
  ModelFile file;
  file.put("config", setup_.saved_config);
  file.put("lexicon", lexicon());
  setup_.resolver->save(file);
  // The accurate model must stay small, and `find_model` lends it these again.
  if (file.has("adapters") && file.fingerprint("vectors") == find_model("annotator").fingerprint("vectors"))
    file.erase("vectors");
  return file;
}

const Lexicon& built_in_lexicon() {
  static const auto lexicon = find_model("reconcile").get<Lexicon>("lexicon");
  return lexicon;
}

}  // namespace reconcile
