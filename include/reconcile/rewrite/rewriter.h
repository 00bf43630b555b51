#pragma once

#include <string>

#include "reconcile/core/entities.h"

namespace reconcile {

/// The text with third-person pronouns replaced by their entities' names, and every other byte as it was. The document
/// needs tags and dependencies. A pronoun whose link is less likely than `threshold` stays.
std::string rewrite_pronouns(const Document& document, const Resolution& found, double threshold);

}  // namespace reconcile
