#include "reconcile/models/catalogue.h"

#include <fmt/format.h>

#include <filesystem>

#include "reconcile/core/json.h"
#include "reconcile/core/resources.h"
#include "reconcile/core/text.h"
#include "reconcile/models/assets.h"

namespace reconcile {
namespace {

/// By name: each built-in model's file, stages, training data, licences and scores.
const Json& cards() {
  static const Json all = parse_json(find_resource("data/models/cards.json").value(), {});
  return all;
}

std::string as_text(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (!value.is_array()) return value.dump(2);
  std::string lines;
  for (const Json& item : value) lines += as_text(item) + "\n";
  return lines;
}

std::string card_text(const Json& card) {
  std::string text;
  for (const auto& [key, value] : card.items()) {
    const std::string body = as_text(value);
    text += key + ":" + (trim(body).find('\n') == std::string_view::npos ? "" : "\n");
    for (std::string_view rest = body; !rest.empty();) text += fmt::format("  {}\n", take_line(rest));
  }
  return text;
}

}  // namespace

ModelFile open_model_file(const std::string& path) {
  ModelFile file = ModelFile::open(path);
  attach_assets(file);
  return file;
}

ModelFile find_model(const std::string& name_or_path) {
  if (rules_config(name_or_path))
    throw InputError({name_or_path}, "is rules only, and has no weights", "name a trained model");
  if (cards().contains(name_or_path)) {
    ModelFile file(find_resource(fmt::format("data/models/{}.model", name_or_path)).value_or(""), name_or_path);
    attach_assets(file);
    return file;
  }
  if (!std::filesystem::exists(name_or_path)) {
    throw InputError({name_or_path}, "no such model",
                     "give a file that 'reconcile train' wrote, or one of " + join(built_in_resolvers(), ", "));
  }
  return open_model_file(name_or_path);
}

std::vector<std::string> built_in_resolvers() {
  std::vector<std::string> names;
  for (const auto& [name, card] : cards().items()) {
    if (!is_any(name, "annotator", "entities", "speakers", "referents")) names.push_back(name);
  }
  return names;
}

std::optional<std::string> rules_config(const std::string& name) {
  if (!cards().contains(name) || find_resource(fmt::format("data/models/{}.model", name))) return std::nullopt;
  return std::string(find_resource(fmt::format("configs/{}.json", name)).value_or(""));
}

std::string training_config(const ModelFile& file) {
  return file.get<std::string>(file.version() == 1 ? "config" : "training");
}

std::string list_models(bool as_json) {
  Json list = Json::array();
  std::string text;
  for (const auto& [name, card] : cards().items()) {
    list.push_back({{"name", name}});
    list.back().update(card);
    text += fmt::format("{:<11}{}\n{:<11}{}\n", name, as_text(card["description"]), "", as_text(card["scores"][0]));
  }
  return as_json ? list.dump() + "\n"
                 : text + "\n'reconcile model info NAME' gives stages, training data and licences.\n";
}

std::string describe_model(const std::string& name_or_path, bool as_json) {
  Json card{{"name", name_or_path}};
  if (cards().contains(name_or_path)) card.update(cards()[name_or_path]);
  if (const std::optional<std::string> config = rules_config(name_or_path)) {
    card["config"] = parse_json(*config, {});
  } else {
    const ModelFile file = find_model(name_or_path);
    if (!cards().contains(name_or_path) && file.has("provenance")) {
      const auto provenance = file.get<Provenance>("provenance");
      card["training_data"] = provenance.training_data;
      card["licences"] = "those of its training data, and of the lexicon and vectors that it holds";
      card["scores"] = provenance.dev_scores;
    }
    card["format_version"] = file.version();
    card["config"] = parse_json(training_config(file), {file.name()});
    if (as_json) card["manifest"] = parse_json(Manifest::of(file).json(), {});
  }
  return as_json ? as_line(card) : card_text(card);
}

}  // namespace reconcile
