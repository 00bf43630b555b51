#pragma once

#include <cstdint>
#include <vector>

#include "reconcile/core/document.h"

namespace reconcile {

/// Appends the tokens of one paragraph of `document.text`, split as the English UD treebanks split them. `cuts` are
/// sorted byte offsets that no token may straddle.
void tokenize(Document& document, Span paragraph, const std::vector<std::uint32_t>& cuts = {});

}  // namespace reconcile
