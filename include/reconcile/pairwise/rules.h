#pragma once

#include "reconcile/pairwise/features.h"

namespace reconcile {

/// Runs Reconcile's rule resolver, whose decisions are features for the classifier.
Hints apply_rules(const Context& context, const Profiles& mentions);

}  // namespace reconcile
