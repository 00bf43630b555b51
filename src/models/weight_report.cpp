#include <fmt/format.h>

#include "reconcile/core/json.h"
#include "reconcile/models/catalogue.h"
#include "reconcile/models/model.h"
#include "reconcile/ranker/weights.h"

namespace reconcile {
namespace {

constexpr int most_in_text = 25;

std::vector<WeightList> weights_of(const std::string& name_or_path) {
  if (rules_config(name_or_path)) return {};
  const ModelFile file = find_model(name_or_path);
  if (!is_any(Manifest::of(file).kind, "ranker", "accurate"))
    return Model::open(name_or_path).resolver().show_weights();
  // Read directly, so that the accurate model needs no encoder for this.
  ranker::Weights weights;
  weights.load(file);
  return weights.show();
}

Json by_name(const std::vector<Weight>& weights) {
  Json json = Json::object();
  for (const auto& [name, value] : weights) json.get_ref<Json::object_t&>().emplace_back(name, value);
  return json;
}

}  // namespace

std::string describe_weights(const std::string& name_or_path, bool as_json) {
  Json parts = Json::array();
  std::string text;
  for (WeightList& list : weights_of(name_or_path)) {
    std::ranges::stable_sort(list.weights, std::greater(), [](const Weight& weight) { return std::abs(weight.value); });
    parts.push_back(
        {{"part", list.title}, {"thresholds", by_name(list.thresholds)}, {"weights", by_name(list.weights)}});
    text += fmt::format("{}{}:\n", text.empty() ? "" : "\n", list.title);
    for (const auto& [name, value] : list.thresholds) text += fmt::format("  {:8.4f}  {}\n", value, name);
    for (const auto& [name, value] : std::span(list.weights).first(std::min(most_in_text, count(list.weights))))
      text += fmt::format("  {:+8.4f}  {}\n", value, name);
  }
  if (as_json) return as_line({{"name", name_or_path}, {"parts", parts}});
  return text.empty() ? name_or_path + " is rules only, and has no weights.\n" : text;
}

}  // namespace reconcile
