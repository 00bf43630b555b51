#pragma once

#include <string_view>

// What the built-in word vectors show of spelling: they list English's commonest words in order.
namespace reconcile {

bool is_common_word(std::string_view word);
/// Whether a capitalised word is commoner so than in lower case, or is not a common word at all.
bool is_usually_capitalised(std::string_view word);

}  // namespace reconcile
