#include "reconcile/pipeline/catalogue.h"

#include <fmt/format.h>

#include <filesystem>

#include "reconcile/core/json.h"
#include "reconcile/core/resources.h"
#include "reconcile/core/text.h"

namespace reconcile {
namespace {

/// By name: each built-in model's file, stages, training data, licences and scores.
const Json& cards() {
  static const Json all = parse_json(find_resource("data/models/cards.json").value(), {});
  return all;
}

std::string built_in_names() {
  std::vector<std::string> names;
  for (const auto& [name, card] : cards().items()) names.push_back(name);
  return join(names, ", ");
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

ModelFile open_model_file(const std::string& name_or_path) {
  if (name_or_path == "sieve")
    throw InputError({name_or_path}, "is rules only, and has no weights", "name a trained model");
  if (cards().contains(name_or_path))
    return {find_resource(fmt::format("data/models/{}.model", name_or_path)).value_or(""), name_or_path};
  if (!std::filesystem::exists(name_or_path)) {
    throw InputError({name_or_path}, "no such model",
                     "give a file that 'reconcile train' wrote, or one of " + built_in_names());
  }
  return ModelFile::open(name_or_path);
}

}  // namespace

ModelFile find_model(const std::string& name_or_path) {
  ModelFile file = open_model_file(name_or_path);
  if (file.has("adapters") && !file.has("vectors")) file.borrow(open_model_file("annotator"), "vectors");
  return file;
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
  if (name_or_path == "sieve") {
    card["config"] = parse_json(find_resource("configs/sieve.json").value(), {});
  } else {
    const ModelFile file = find_model(name_or_path);
    if (!cards().contains(name_or_path) && file.has("provenance")) {
      const auto provenance = file.get<Provenance>("provenance");
      card["training_data"] = provenance.training_data;
      card["licences"] = "those of its training data, and of the lexicon and vectors that it holds";
      card["scores"] = provenance.dev_scores;
    }
    card["format_version"] = ModelFile::version;
    card["config"] = parse_json(file.get<std::string>("config"), {file.name()});
  }
  return as_json ? as_line(card) : card_text(card);
}

}  // namespace reconcile
