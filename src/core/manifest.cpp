#include "reconcile/core/manifest.h"

#include <fmt/format.h>

#include "reconcile/core/json.h"
#include "reconcile/core/resources.h"
#include "reconcile/core/text.h"

namespace reconcile {

Manifest Manifest::of(const ModelFile& file) {
  const bool is_old = file.version() == 1;
  const std::string text = is_old ? std::string(find_resource("data/assets/version-1.json").value_or(""))
                                  : file.get<std::string>("manifest");
  const Json json = parse_json(text, {file.name()});
  Manifest manifest;
  try {
    for (const auto& [family, set] : json.at("features").items()) {
      manifest.features[family] = {set.at("version").get<int>(), set.value("names", std::vector<std::string>()),
                                   set.value("sizes", std::vector<int>())};
    }
    json.at("assets").get_to(manifest.assets);
    json.at("word_lists").get_to(manifest.word_lists);
    manifest.kind = !is_old ? json.at("kind").get<std::string>()
                    : file.has("annotator")
                        ? "annotator"
                        : parse_json(file.get<std::string>("config"), {file.name()}).at("resolver").get<std::string>();
  } catch (const Json::exception&) {
    file.require(false);
  }
  // Version 1 held all its tables, but for the accurate model's vectors when they were the built-in ones.
  for (const char* table : {"lexicon", "vectors"}) {
    if (is_old && file.has(table)) manifest.assets[table] = as_fingerprint(file.fingerprint(table));
    if (is_old && !file.has(table) && manifest.kind != "accurate") manifest.assets.erase(table);
  }
  return manifest;
}

std::string Manifest::json() const {
  Json families = Json::object();
  for (const auto& [family, set] : features) {
    Json& entry = families[family] = {{"version", set.version}};
    if (!set.names.empty()) entry["names"] = set.names;
    if (!set.sizes.empty()) entry["sizes"] = set.sizes;
  }
  return Json{{"kind", kind}, {"features", families}, {"assets", assets}, {"word_lists", word_lists}}.dump();
}

void refuse_feature(const ModelFile& file, const std::string& name) {
  throw InputError(
      {file.name()},
      fmt::format("it was learnt with a feature {} that this program lacks, or lays out otherwise", excerpt(name)),
      "upgrade reconcile, or train it again");
}

std::string as_fingerprint(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

}  // namespace reconcile
