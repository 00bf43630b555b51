#pragma once

#include <span>

#include "reconcile/core/options.h"
#include "reconcile/mentions/profile.h"

namespace reconcile {

struct MentionFinder {
  std::string_view name;
  Profiles (*find)(const Context&);
};

using MentionFinders = std::span<const MentionFinder>;

/// Those that need no training.
MentionFinders mention_finders();

/// The one that the config's "extractor" names.
const MentionFinder& chosen_finder(const Options& config, MentionFinders finders, std::string_view fallback);

/// Reconcile's elements and the relative pronouns, less what the sieve's filters reject (Lee et al. 2011).
Profiles find_sieve_mentions(const Context& context);

}  // namespace reconcile
