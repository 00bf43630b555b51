#pragma once

#include <vector>

#include "reconcile/mentions/profile.h"

namespace reconcile {

/// What the rule resolver and other whole-document passes decided, for the features that report it.
struct RuleDecisions {
  std::vector<int> chain;               ///< Each mention's chain by the rules.
  std::vector<int> pronoun_antecedent;  ///< By the rules, or `nothing`.
  std::vector<int> previous_of_class;   ///< The nearest earlier mention with the same first class.
};

/// Runs Reconcile's rule resolver, whose decisions are features for its classifier and for the ranker.
RuleDecisions apply_rules(const Context& context, const Profiles& mentions);

}  // namespace reconcile
