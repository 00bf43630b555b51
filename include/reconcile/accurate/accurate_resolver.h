#pragma once

#include <memory>

#include "reconcile/core/options.h"
#include "reconcile/resolver/resolver.h"

namespace reconcile {

/// The ranker with a pretrained encoder. It learns in scripts/train_accurate.py, and its weights are imported.
std::unique_ptr<Resolver> make_accurate_resolver(const Options& config, MentionFinders finders);

/// Caches a model's encoder, and returns its path. `config` may set "encoder" and "precision".
std::string pull_encoder(const ModelFile& model, const Options& config);

}  // namespace reconcile
