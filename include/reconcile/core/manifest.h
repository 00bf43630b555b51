#pragma once

#include <map>
#include <string>
#include <vector>

#include "reconcile/core/model_file.h"

namespace reconcile {

/// One family of features, such as the ranker's for pairs.
struct FeatureSet {
  /// Raise it when a feature that models have learnt starts to give other values. Adding one needs no change.
  int version = 1;
  std::vector<std::string> names;  ///< In the order of the weights. Hashed features that have no table list none.
  std::vector<int> sizes;          ///< How many values each can take, where the weights are laid out by that.
};
using FeatureSets = std::map<std::string, FeatureSet>;
using Fingerprints = std::map<std::string, std::string>;

/// What a model's weights depend on.
struct Manifest {
  std::string kind;  ///< A resolver's name, or "annotator".
  FeatureSets features;
  Fingerprints assets;  ///< Of the "vectors", "lexicon" and "annotator".
  Fingerprints word_lists;

  /// A version 1 file has none, and gets that of the release that wrote such files.
  static Manifest of(const ModelFile& file);
  [[nodiscard]] std::string json() const;
};

[[noreturn]] void refuse_feature(const ModelFile& file, const std::string& name);

std::string as_fingerprint(std::uint64_t hash);

}  // namespace reconcile
