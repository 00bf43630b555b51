#include "reconcile/pipeline/model.h"

#include <fmt/format.h>

#include <filesystem>

#include "reconcile/core/log.h"
#include "reconcile/core/resources.h"
#include "reconcile/pipeline/catalogue.h"

namespace reconcile {
namespace {

constexpr std::array<std::string_view, 8> keys_free_after_training{
    "clusterer", "pairs", "passes", "window", "near_window", "encoder", "precision", "ontonotes_conventions"};

constexpr std::array<std::string_view, 7> training_keys{"train",          "dev", "vectors", "lexicon", "data",
                                                        "train_fraction", "seed"};

std::string top_key(const std::string& assignment) { return assignment.substr(0, assignment.find_first_of(".=")); }

[[noreturn]] void refuse_fixed(const std::string& key) {
  throw InputError({"--set"}, fmt::format("config key '{}' is fixed once a model is trained", key),
                   "give it to 'reconcile train'; here you may set " + join(keys_free_after_training, ", "));
}

/// The keys whose values in `config` are not those in `trained`.
std::vector<std::string> changed_keys(const std::string& config, const std::string& trained) {
  const std::map<std::string, std::string> before = Options(trained, "").values();
  std::vector<std::string> keys;
  for (const auto& [key, value] : Options(config, "").values()) {
    if (before.contains(key) && before.at(key) != value) keys.push_back(key);
  }
  return keys;
}

void warn_of_stale_weights(const std::string& config, const ModelFile& file) {
  for (const std::string& key : changed_keys(config, file.get<std::string>("config"))) {
    if (!is_any(key, "pairs.name", "clusterer.name", "passes")) continue;
    log::warn("{}: its weights and threshold were learnt with another {}; train again for this one to do its best",
              file.name(), key);
  }
}

}  // namespace

Model::Model(std::string name, Setup setup, std::optional<Lexicon> lexicon, std::shared_ptr<const Annotator> annotator)
    : name_(std::move(name)),
      setup_(std::move(setup)),
      lexicon_(std::move(lexicon)),
      annotator_(std::move(annotator)) {}

Model Model::open(const std::string& name_or_path, const std::vector<std::string>& overrides) {
  if (name_or_path == "sieve") {
    Options config(std::string(find_resource("configs/sieve.json").value()), name_or_path);
    apply_overrides(config, overrides);
    Setup setup(config);
    if (!setup.resolver->is_rule_based())
      config.fail("recall_model", "needs training", "run 'reconcile train --config sieve-combined.json'");
    for (const std::string& assignment : overrides) {
      if (top_key(assignment) != "lexicon" && std::ranges::count(training_keys, top_key(assignment)) > 0)
        log::warn("--set {} does nothing, since the sieve is not trained", top_key(assignment));
    }
    auto lexicon = setup.lexicon ? build_lexicon(*setup.lexicon) : std::optional<Lexicon>();
    return {name_or_path, std::move(setup), std::move(lexicon)};
  }
  const ModelFile file = find_model(name_or_path);
  const auto saved_config = file.get<std::string>("config");
  Options config(saved_config, file.name());
  for (const std::string& assignment : overrides) {
    const std::string key = top_key(assignment);
    const bool is_known = config.has(key) || std::ranges::count(training_keys, key) > 0;
    if (is_known && std::ranges::count(keys_free_after_training, key) == 0) refuse_fixed(key);
  }
  config = Options(saved_config, file.name());
  apply_overrides(config, overrides);
  Setup setup(config);
  if (!overrides.empty()) warn_of_stale_weights(setup.saved_config, file);
  setup.resolver->load(file);
  const bool has_own_lexicon = file.fingerprint("lexicon") != find_model("reconcile").fingerprint("lexicon");
  Model model(file.name(), std::move(setup), has_own_lexicon ? file.get<Lexicon>("lexicon") : std::optional<Lexicon>(),
              own_annotator(file));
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
  Model model = open("./" + path, overrides);
  std::vector<std::string> ignored = changed_keys(setup.saved_config, model.setup_.saved_config);
  // `train` has options for these, so they often differ.
  std::erase_if(ignored, [](const std::string& key) { return is_any(key, "description", "seed", "mentions"); });
  if (!ignored.empty()) {
    log::warn("{}: {} was trained with another {}, and runs as it was trained; train it again, or use --set",
              config_path, path, join(ignored, ", "));
  }
  return model;
}

const Lexicon& Model::lexicon() const { return lexicon_ ? *lexicon_ : built_in_lexicon(); }

AnnotationOptions Model::annotation(AnnotationOptions chosen) const {
  if (!chosen.annotator) chosen.annotator = annotator_;
  if (lexicon_) chosen.lexicon = &*lexicon_;
  return chosen;
}

Entities Model::resolve(const Document& document, const ResolveOptions& options) const {
  return setup_.resolver->resolve({document, lexicon()}, options);
}

ModelFile Model::to_file() const {
  ModelFile file;
  file.put("config", setup_.saved_config);
  file.put("lexicon", lexicon());
  setup_.resolver->save(file);
  if (annotator_) save_own_annotator(*annotator_, file);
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
