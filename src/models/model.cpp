#include "reconcile/models/model.h"

#include <fmt/format.h>

#include <filesystem>

#include "reconcile/core/log.h"
#include "reconcile/models/assets.h"
#include "reconcile/models/catalogue.h"
#include "reconcile/speakers/attribution.h"
#include "reconcile/text/tokenizer.h"

namespace reconcile {
namespace {

constexpr std::array keys_free_after_training{"extractor",
                                              "clusterer",
                                              "pairs",
                                              "passes",
                                              "window",
                                              "near_window",
                                              "cast",
                                              "speakers",
                                              "speaker_model",
                                              "referents",
                                              "referent_model",
                                              "entities",
                                              "entity_model",
                                              "entity_strength",
                                              "encoder",
                                              "precision",
                                              "ontonotes_conventions",
                                              "rewrite_confidence"};
/// They name files, so a model keeps no record of them.
constexpr std::array corpus_keys{"train", "dev", "vectors", "lexicon", "data"};

std::string top_key(const std::string& assignment) { return assignment.substr(0, assignment.find_first_of(".=")); }

void refuse_fixed_keys(const ModelFile& file, const std::vector<std::string>& overrides) {
  for (const std::string& assignment : overrides) {
    const std::string key = top_key(assignment);
    if (assignment.starts_with("classifier.scores=")) continue;
    const bool is_known = Options(training_config(file), "").has(key) || std::ranges::count(corpus_keys, key) > 0;
    if (!is_known || std::ranges::count(keys_free_after_training, key) > 0) continue;
    throw InputError({"--set"}, fmt::format("config key '{}' is fixed once a model is trained", key),
                     "give it to 'reconcile train'; here you may set " + join(keys_free_after_training, ", "));
  }
}

/// Version 1 kept the settings for training in the same section.
std::string run_config(const ModelFile& file) {
  if (Manifest::of(file).kind == "annotator")
    throw InputError({file.name()}, "describes an annotator, not a resolver", "give it to --annotator");
  if (Manifest::of(file).kind == "speakers")
    throw InputError({file.name()}, "finds speakers, and is not a resolver", "give it to --set speaker_model=FILE");
  if (const std::string kind = Manifest::of(file).kind; is_any(kind, "referents", "entities"))
    throw InputError({file.name()}, "is one stage of a resolver, and not a whole one",
                     fmt::format("give it to --set {}_model=FILE", kind == "entities" ? "entity" : "referent"));
  const auto saved = file.get<std::string>("config");
  return file.version() == 1 ? RunSetup(Options(saved, file.name())).run_config : saved;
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
  for (const std::string& key : changed_keys(config, training_config(file))) {
    if (!is_any(key, "extractor.name", "pairs.name", "clusterer.name", "passes")) continue;
    log::warn("{}: its weights and threshold were learnt with another {}; train again for this one to do its best",
              file.name(), key);
  }
}

Model from_rules(const std::string& name, Setup setup, const std::vector<std::string>& overrides) {
  for (const std::string& assignment : overrides) {
    if (is_any(top_key(assignment), "train", "dev", "vectors", "train_fraction", "seed", "mentions"))
      log::warn("--set {} does nothing, since {} is not trained", top_key(assignment), name);
  }
  auto lexicon = setup.lexicon ? build_lexicon(*setup.lexicon) : std::optional<Lexicon>();
  return {name, std::move(setup.run), std::move(lexicon)};
}

/// Code, an address, or a label such as "Q:".
bool is_no_mention(const Document& document, const Mention& mention) {
  if (mention.range.size() != 1) return false;
  const int token = mention.range.begin;
  const std::string_view form = document.form(token);
  const bool is_label = (form.size() == 1 || is_any(document.words[token], "question"_w, "answer"_w)) &&
                        token + 1 < document.size() && document.form(token + 1) == ":" &&
                        std::ranges::binary_search(document.paragraphs, token, {}, &TokenRange::begin);
  return is_label || is_code(form) || is_address(form);
}

/// They take part in resolving, so that an "it" that means one of them goes to nothing else.
Resolution without_non_mentions(Resolution found, const Document& document, const ResolveOptions& options) {
  const auto is_unwanted = [&](const Mention& mention) { return is_no_mention(document, mention); };
  const auto has_unwanted = [&](const Entity& entity) { return std::ranges::any_of(entity, is_unwanted); };
  if (options.mentions != MentionSource::predicted || options.stops_before_speakers ||
      std::ranges::none_of(found.entities, has_unwanted))
    return found;
  Entities entities = std::exchange(found.entities, {});
  for (Entity& entity : entities) {
    // A quotation or a group may point at it.
    if (entity[0].party != nothing && std::ranges::all_of(entity, is_unwanted)) continue;
    if (std::erase_if(entity, is_unwanted) > 0 && !entity.empty()) entity[0].probability.reset();
  }
  sort_entities(entities);
  for (Entity& entity : entities) found.add(std::move(entity), options.singletons);
  return found;
}

Resolution finished(Resolution found, const ResolveOptions& options) {
  found.number_parties();
  if (!options.explains) return found;
  std::ranges::for_each(found.entities, settle_explanations);
  std::ranges::for_each(found.bystanders, settle_explanations);
  return found;
}

}  // namespace

Model::Model(std::string name, RunSetup setup, std::optional<Lexicon> lexicon,
             std::shared_ptr<const Annotator> annotator)
    : name_(std::move(name)),
      setup_(std::move(setup)),
      lexicon_(std::move(lexicon)),
      annotator_(std::move(annotator)) {}

Model Model::open(const std::string& name_or_path, const std::vector<std::string>& overrides) {
  if (const std::optional<std::string> rules = rules_config(name_or_path)) {
    Options config(*rules, name_or_path);
    apply_overrides(config, overrides);
    Setup setup(config);
    if (!setup.run.resolver->is_rule_based())
      config.fail("recall_model", "needs training", "run 'reconcile train --config sieve-combined.json'");
    return from_rules(name_or_path, std::move(setup), overrides);
  }
  const ModelFile file = find_model(name_or_path);
  Options config(run_config(file), file.name());
  refuse_fixed_keys(file, overrides);
  apply_overrides(config, overrides);
  RunSetup setup(config);
  config.reject_unknown_keys();
  if (!overrides.empty()) warn_of_stale_weights(setup.run_config, file);
  setup.resolver->load(file);
  check_feature_versions(file, setup.resolver->feature_sets());
  const bool has_own_lexicon = file.fingerprint("lexicon") != built_in_asset("lexicon").fingerprint("lexicon");
  Model model(file.name(), std::move(setup), has_own_lexicon ? file.get<Lexicon>("lexicon") : std::optional<Lexicon>(),
              own_annotator(file));
  model.weights_ = file.fingerprint();
  if (!model.resolver().is_rule_based()) model.learnt_annotator_ = Manifest::of(file).assets["annotator"];
  return model;
}

Model Model::for_config(const std::string& config_path, const std::vector<std::string>& overrides) {
  Setup setup(open_config(config_path, overrides));
  if (setup.run.resolver->is_rule_based()) return from_rules(config_path, std::move(setup), overrides);
  const std::string path = default_model_path(config_path);
  const std::string scores = Options(setup.saved_config, "").values()["classifier.scores"];
  if (!std::filesystem::exists(path) && !scores.empty()) {
    log::info("no {} here, so the threshold is 0.5; 'reconcile train' sets one on dev", path);
    return {config_path, std::move(setup.run), std::nullopt};
  }
  if (!std::filesystem::exists(path)) {
    throw InputError(
        {config_path}, fmt::format("this config needs training, and there is no {} here", path),
        fmt::format("run 'reconcile train --config {}' first, or name a model with --model", shell_quote(config_path)));
  }
  Options trained(training_config(open_model_file(path)), path);
  apply_overrides(trained, overrides);
  std::vector<std::string> ignored = changed_keys(setup.saved_config, trained.dump());
  // `train` has options for these, so they often differ.
  std::erase_if(ignored, [](const std::string& key) {
    return is_any(key, "description", "seed", "mentions", "classifier.scores");
  });
  if (!ignored.empty()) {
    log::warn("{}: {} was trained with another {}, and runs as it was trained; train it again, or use --set",
              config_path, path, join(ignored, ", "));
  }
  std::vector<std::string> settings = overrides;
  if (!scores.empty()) settings.push_back("classifier.scores=" + scores);
  return open("./" + path, settings);
}

const Lexicon& Model::lexicon() const { return lexicon_ ? *lexicon_ : built_in_lexicon(); }

AnnotationOptions Model::annotation(AnnotationOptions chosen) const {
  if (!chosen.annotator) chosen.annotator = annotator_;
  if (lexicon_) chosen.lexicon = &*lexicon_;
  if (!learnt_annotator_.empty() && learnt_annotator_ != annotator_fingerprint(chosen.annotator.get()))
    log::warn("{}: it was learnt with another annotator, and may do better if it is trained with this one", name_);
  return chosen;
}

Resolution Model::resolve(const Document& document, const ResolveOptions& options, bool wants_quotations) const {
  const Context context(document, lexicon());
  if (!wants_quotations || resolver().finds_speakers()) {
    Resolution found = without_non_mentions(resolver().resolve(context, options), document, options);
    return finished(std::move(found), options);
  }
  // The speakers are found among the finished entities, and change none of them.
  ResolveOptions keeping = options;
  keeping.singletons = Singletons::keep;
  Resolution linked = without_non_mentions(resolver().resolve(context, keeping), document, keeping);
  linked.number_parties();
  Entities all = std::move(linked.entities);
  for (int place = 0; place < count(all); ++place) {
    for (Mention& mention : all[place]) mention.party = mention.party == nothing ? nothing : place;
  }
  Resolution found{.quotations = speakers::attribute_among(context, all),
                   .rewrite_confidence = linked.rewrite_confidence};
  for (const Utterance& quotation : *found.quotations) {
    for (const int party : {quotation.speaker, quotation.addressee}) {
      if (party != nothing) all[party][0].party = party;
    }
  }
  for (Entity& entity : all) found.add(std::move(entity), options.singletons);
  return finished(std::move(found), options);
}

ModelFile Model::to_file(const std::string& training_config) const {
  ModelFile file;
  Options portable(setup_.run_config, "");
  for (const char* path : {"encoder", "speaker_model", "referent_model", "entity_model"}) portable.erase(path);
  file.put("config", portable.dump());
  file.put("training", training_config);
  file.put("lexicon", lexicon());
  setup_.resolver->save(file);
  if (annotator_) save_own_annotator(*annotator_, file);
  add_manifest(
      file, {setup_.kind, setup_.resolver->feature_sets(), {{"annotator", annotator_fingerprint(annotator_.get())}}});
  return file;
}

}  // namespace reconcile
