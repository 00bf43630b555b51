#pragma once

#include <memory>

#include "reconcile/core/options.h"
#include "reconcile/resolver/resolver.h"

namespace reconcile {

/// A neural mention ranker with entity-level decoding.
std::unique_ptr<Resolver> make_ranker_resolver(const Options& config, MentionFinders finders);

}  // namespace reconcile
