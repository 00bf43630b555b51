#pragma once

#include <memory>

#include "reconcile/core/options.h"
#include "reconcile/resolver/resolver.h"

namespace reconcile {

/// The sieve with a recall-error model as one of its passes.
std::unique_ptr<Resolver> make_recall_resolver(const Options& config, MentionFinders finders);

}  // namespace reconcile
