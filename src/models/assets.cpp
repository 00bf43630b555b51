#include "reconcile/models/assets.h"

#include "reconcile/core/log.h"
#include "reconcile/core/resources.h"
#include "reconcile/lexicon/word_lists.h"

namespace reconcile {
namespace {

constexpr std::array shared_tables{"lexicon", "vectors"};
constexpr std::string_view retraining = "its answers may be a little worse until it is trained again";

Fingerprints word_list_fingerprints() {
  Fingerprints fingerprints;
  for (const std::string_view list : word_class_names.names)
    fingerprints.emplace(list, as_fingerprint(fingerprint_of(word_class_names.find(list).value_or(WordClass{}))));
  return fingerprints;
}

void attach_table(ModelFile& file, const std::string& table, const std::string& wanted) {
  const auto fits = [&](const ModelFile& holder) { return as_fingerprint(holder.fingerprint(table)) == wanted; };
  for (const auto& [path, bytes] : resources()) {
    if (file.has(table) || !path.starts_with("data/assets/" + table)) continue;
    if (const ModelFile asset(bytes, std::string(path)); fits(asset)) file.borrow(asset, table);
  }
  if (file.has(table) && fits(file)) return;
  throw InputError({file.name()},
                   fmt::format("it was learnt with the {} {}, which neither it nor this program holds", table, wanted),
                   "use the release that it came from, or train it again");
}

}  // namespace

ModelFile built_in_asset(const std::string& table) {
  return {find_resource("data/assets/" + table + ".asset").value_or(""), table};
}

const Lexicon& built_in_lexicon() {
  static const auto lexicon = built_in_asset("lexicon").get<Lexicon>("lexicon");
  return lexicon;
}

std::shared_ptr<const WordVectors> built_in_vectors() {
  static const auto vectors = load_vectors(built_in_asset("vectors"));
  return vectors;
}

void attach_assets(ModelFile& file) {
  const Manifest manifest = Manifest::of(file);
  for (const char* table : shared_tables) {
    if (manifest.assets.contains(table)) attach_table(file, table, manifest.assets.at(table));
  }
  Fingerprints current = word_list_fingerprints();
  std::vector<std::string> changed;
  for (const auto& [list, fingerprint] : manifest.word_lists) {
    if (current[list] != fingerprint) changed.push_back(list);
  }
  if (changed.empty()) return;
  log::write_once(log::Level::warning, fmt::format("{}: it was learnt with other word lists for {}; {}", file.name(),
                                                   join(changed, ", "), retraining));
}

void check_feature_versions(const ModelFile& file, const FeatureSets& current) {
  for (const auto& [family, learnt] : Manifest::of(file).features) {
    if (!current.contains(family) || current.at(family).version == learnt.version) continue;
    log::warn("{}: it was learnt with version {} of the {} features, and this program has version {}; {}", file.name(),
              learnt.version, family, current.at(family).version, retraining);
  }
}

void add_manifest(ModelFile& file, Manifest manifest) {
  for (const char* table : shared_tables) {
    if (file.has(table)) manifest.assets[table] = as_fingerprint(file.fingerprint(table));
  }
  manifest.word_lists = word_list_fingerprints();
  file.put("manifest", manifest.json());
}

}  // namespace reconcile
