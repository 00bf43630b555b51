#pragma once

#include <map>

#include "grammar.h"
#include "namer.h"
#include "reconcile/rewrite/rewriter.h"

namespace reconcile::rewriting {

/// A mention that is sure enough, and whose place a name can take.
struct Replacement {
  TokenRange range;
  int entity = nothing;
  std::vector<Name> names;  ///< One for each member of a group.
  std::optional<float> confidence;
  TokenRange source;
  std::map<int, std::string> verbs;  ///< Those that change with it, by token.
  bool is_named_nearby = false;      ///< Its sentence or paragraph has the name, so it changes only inside other names.
};

/// By first token.
using Plan = std::map<int, Replacement>;

Plan plan_replacements(const Document& document, const Resolution& found, const RewriteOptions& options,
                       const Namer& namer, const Grammar& grammar);

}  // namespace reconcile::rewriting
