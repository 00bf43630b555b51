#pragma once

#include <memory>

#include "reconcile/core/options.h"
#include "reconcile/resolver/resolver.h"

namespace reconcile {

/// Reconcile: extract mentions, pair them, classify each pair, and cluster the links.
std::unique_ptr<Resolver> make_pairwise_resolver(const Options& config);

}  // namespace reconcile
