#pragma once

#include <memory>
#include <string>

#include "reconcile/core/manifest.h"
#include "reconcile/learn/word_vectors.h"
#include "reconcile/lexicon/lexicon.h"

// The tables that the built-in models share, and the checks that a model gets the ones that it was learnt with.
namespace reconcile {

/// The current "lexicon" or "vectors": a model file with that one section.
ModelFile built_in_asset(const std::string& table);
const Lexicon& built_in_lexicon();
std::shared_ptr<const WordVectors> built_in_vectors();

/// Lends a model the tables that it names and does not hold, which may be an earlier release's. Throws if one is not to
/// be had, and warns of word lists that have changed.
void attach_assets(ModelFile& file);

/// Warns of each family of features whose version is not the one that the model learnt.
void check_feature_versions(const ModelFile& file, const FeatureSets& current);

/// Completes the manifest from the file's own tables and today's word lists, and adds it to the file.
void add_manifest(ModelFile& file, Manifest manifest);

}  // namespace reconcile
