#pragma once

#include <vector>

#include "reconcile/mentions/context.h"

namespace reconcile {

/// The paper drops names of the types CARDINAL, MONEY and NORP. We drop all numeric ones, but keep a noun phrase that
/// has just their words.
enum class DroppedNames : std::uint8_t { numeric, as_in_paper };

/// Reconcile's coreference elements under OntoNotes conventions, in text order: the largest noun phrase of each head,
/// conjuncts, names, possessives and capitalised modifiers.
std::vector<TokenRange> extract_elements(const Context& context, DroppedNames dropped = DroppedNames::numeric);

/// Those, and every other noun phrase that crosses none of them, such as the smaller ones with the same head.
std::vector<TokenRange> extract_noun_phrases(const Context& context);

/// Names that the document uses alone and also inside longer ones, as "Ohio" is inside "Ohio State University".
std::vector<TokenRange> names_inside_names(const Context& context);

/// A name's span as OntoNotes marks it: with a following possessive marker.
TokenRange with_possessive(const Context& context, TokenRange range);

}  // namespace reconcile
