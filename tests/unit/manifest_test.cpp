#include <filesystem>

#include "catch.h"
#include "reconcile/core/log.h"
#include "reconcile/core/output.h"
#include "reconcile/models/catalogue.h"
#include "reconcile/models/model.h"
#include "reconcile/ranker/pair_features.h"

using namespace reconcile;

namespace {

/// Opens a copy of a built-in model with its manifest changed, and returns the warnings or the error.
std::string complaints(const std::string& name, const std::function<void(Manifest&, ModelFile&)>& change) {
  ModelFile file = find_model(name);
  Manifest manifest = Manifest::of(file);
  change(manifest, file);
  file.put("manifest", manifest.json());
  const std::string path = std::filesystem::current_path() / "changed.model";
  write_file(path, file.bytes());
  std::string said;
  log::set_sink({[&](log::Level, std::string_view message) { said += message; }});
  try {
    static_cast<void>(Model::open(path).annotation({}));
  } catch (const InputError& error) {
    said = error.what();
  }
  log::set_sink({});
  std::filesystem::remove(path);
  return said;
}

}  // namespace

TEST_CASE("a model that was learnt with something else says what") {
  const auto said = [](const std::string& name, auto change) {
    return complaints(name, [&](Manifest& manifest, ModelFile&) { change(manifest); });
  };
  CHECK(said("default", [](Manifest&) {}).empty());
  CHECK_THAT(said("default", [](Manifest& m) { m.assets["vectors"] = "0"; }), ContainsSubstring("the vectors 0,"));
  CHECK_THAT(said("default", [](Manifest& m) { m.assets["annotator"] = "0"; }), ContainsSubstring("another annotator"));
  CHECK_THAT(said("default", [](Manifest& m) { m.word_lists["colour"] = "0"; }),
             ContainsSubstring("lists for colour;"));
  CHECK_THAT(said("default", [](Manifest& m) { m.features["pair"].version = 0; }),
             ContainsSubstring("version 0 of the pair"));
  for (const char* family : {"mention", "pair"})
    CHECK_THAT(said("default", [&](Manifest& m) { m.features[family].names[3] = "new"; }),
               ContainsSubstring("feature 'new'"));
  CHECK_THAT(said("reconcile", [](Manifest& m) { ++m.features["reconcile"].sizes[0]; }),
             ContainsSubstring("'SoonStr'"));
}

TEST_CASE("a key of training that no longer exists does not stop a model from running") {
  CHECK(complaints("default", [](Manifest&, ModelFile& file) {
          file.put("training", std::string(R"({"gone": 1})"));
        }).empty());
}

TEST_CASE("a model's rows follow their features' names, and a feature that it lacks gets zeros") {
  const FeatureSet today = ranker::pair_feature_set();
  ModelFile file;
  file.put("manifest", Manifest{"ranker", {{"pair", {1, {today.names[1]}, {today.sizes[1]}}}}}.json());
  Matrix learnt(today.sizes[1], 1);
  std::ranges::fill(learnt.values, 1);
  const Matrix arranged = ranker::arrange_pair_rows(file, learnt);
  CHECK(std::ranges::count(arranged.values, 1) == today.sizes[1]);
  CHECK(std::ranges::find(arranged.values, 1) - arranged.values.begin() == today.sizes[0]);
}
