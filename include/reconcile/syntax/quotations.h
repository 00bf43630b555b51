#pragma once

#include <vector>

#include "reconcile/core/document.h"

namespace reconcile {

/// The outermost quotations and their speakers. A speech of several paragraphs gives one quotation a paragraph.
std::vector<Quotation> find_quotations(const Document& document);

/// The token's lemma or, where the input has none, a guess that is good enough for the word lists.
WordId lemma_id(const Document& document, int token);

}  // namespace reconcile
