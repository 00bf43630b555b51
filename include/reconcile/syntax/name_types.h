#pragma once

#include "reconcile/core/document.h"
#include "reconcile/lexicon/lexicon.h"

namespace reconcile {

/// The name finder sees one sentence at a time. This gives a name the type that the whole document supports, counting a
/// first name that a pronoun of its gender follows, or a word of a person's full name, as evidence of a person.
void harmonise_name_types(Document& document, const Lexicon& lexicon);

}  // namespace reconcile
