#pragma once

#include <array>
#include <string_view>

#include "reconcile/core/word.h"

namespace reconcile {

/// Letters and digits by kind, with runs cut short: "McCain" is XxXxx.
WordId word_shape(std::string_view form);

/// One id for the typographic variants of a quotation mark or dash.
WordId plain_word(WordId word);

/// The word, its shape and its affixes. The word comes first.
using WordFeatures = std::array<WordId, 6>;
WordFeatures word_features(std::string_view form);

}  // namespace reconcile
