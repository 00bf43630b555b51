#pragma once

#include <vector>

#include "reconcile/syntax/tree.h"

namespace reconcile {

/// Whether a word heads a noun phrase of its own, rather than being part of a name or a plain modifier.
bool heads_noun_phrase(const Document& document, const Tree& tree, int token);

/// The spans that a head may have, from the bare phrase to the one with all its later modifiers and conjuncts. None has
/// a preposition or the rest of a clause that the head is the predicate of.
std::vector<TokenRange> noun_phrase_spans(const Document& document, const Tree& tree, int head);

/// Drops punctuation from both ends, but keeps a bracket or quotation mark whose partner is inside.
TokenRange trim_punctuation(const Document& document, TokenRange range);

/// The document's noun phrases in text order: its constituents or, if it has none, spans from its dependencies.
std::vector<TokenRange> noun_phrases(const Document& document, const Tree& tree);

}  // namespace reconcile
