#pragma once

#include "reconcile/core/document.h"

namespace reconcile {

/// What the network reads in place of a word that the treebanks lack, such as "you" for "thee". Else the word itself.
std::string_view familiar_form(const Document& document, int token);

/// The "s" of "Ann ’ s", as some tokenisers leave it. The apostrophe is read as the whole ending.
bool is_stray_ending(const Document& document, int token);

}  // namespace reconcile
