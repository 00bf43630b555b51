#pragma once

#include <cstdint>
#include <vector>

#include "reconcile/core/document.h"

namespace reconcile {

/// Appends the tokens of one paragraph of `document.text`, split as the English UD treebanks split them. `cuts` are
/// sorted byte offsets that no token may straddle.
void tokenize(Document& document, Span paragraph, const std::vector<std::uint32_t>& cuts = {});

/// Code in backticks is one token, as is a web or mail address.
bool is_code(std::string_view token);
bool is_address(std::string_view token);

}  // namespace reconcile
