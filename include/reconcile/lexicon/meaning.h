#pragma once

#include "reconcile/core/word_set.h"
#include "reconcile/lexicon/lexicon.h"

namespace reconcile {

enum class SemanticType : std::uint8_t { unknown, person, organization, location, date, money, number, thing };

/// What WordNet says of a head noun.
struct Meaning {
  std::span<const Synset> senses;    ///< Commonest first; for a name, those of its type's word.
  std::span<const Synset> path;      ///< From the root down to the first sense.
  std::span<const Synset> branches;  ///< Each sense's ancestor three levels below the root.
  SmallSet<Synset> sense_set;
  SmallSet<Synset> branch_set;
  SmallSet<Synset> ancestors;  ///< Of any sense, without the sense itself.
  NounClasses classes = 0;
  NounClasses first_sense_classes = 0;
  NounClass first_class = NounClass::none;
  SemanticType type = SemanticType::unknown;
  std::uint8_t category = 0;
};

/// Worked out once for each list of senses, and kept as long as the lexicon. Any thread may call it.
const Meaning& meaning_of_senses(const Lexicon& lexicon, std::span<const Synset> senses);

}  // namespace reconcile
