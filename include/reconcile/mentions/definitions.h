#pragma once

#include <vector>

#include "reconcile/mentions/context.h"

namespace reconcile {

/// A place where a text says what it will call something: `Acme Ltd (the "Seller")`, `Acme, hereinafter the Seller` or
/// `the Rail Board (RB)`.
struct Definition {
  int after = nothing;   ///< The last word of the phrase that it follows.
  TokenRange term;       ///< Without its article or quotation marks.
  TokenRange long_form;  ///< The words that an abbreviation is short for; else empty.
};

/// In text order.
std::vector<Definition> find_definitions(const Context& context);

}  // namespace reconcile
