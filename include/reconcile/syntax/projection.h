#pragma once

#include <vector>

#include "reconcile/core/document.h"

namespace reconcile {

/// Penn-style phrases from dependencies, for writing a parse to a CoNLL-2012 file.
std::vector<Constituent> constituents_from_dependencies(const Document& document);

}  // namespace reconcile
