#pragma once

#include <cstdint>

#include "reconcile/core/names.h"
#include "reconcile/core/word.h"

namespace reconcile {

/// The sections of data/words.txt, and the titles and suffixes of data/titles.txt. Add only to the end.
enum class WordClass : std::uint8_t {
  male_title,
  female_title,
  courtesy_title,
  title,
  name_suffix,
  designator,
  reporting_verb,
  demonstrative,
  determiner,
  quantifier,
  indefinite_pronoun,
  negative_opener,
  amount,
  uniqueness,
  compass,
  filler,
  stop_word,
  month,
  weekday,
  male_noun,
  female_noun,
  abbreviation,
  prefix,
  unit,
  colour,
  ordinal,
  unchanging_verb
};
constexpr auto word_class_names = names_of<WordClass>(
    "male_title", "female_title", "courtesy_title", "title", "name_suffix", "designator", "reporting_verb",
    "demonstrative", "determiner", "quantifier", "indefinite_pronoun", "negative_opener", "amount", "uniqueness",
    "compass", "filler", "stop_word", "month", "weekday", "male_noun", "female_noun", "abbreviation", "prefix", "unit",
    "colour", "ordinal", "unchanging_verb");

struct WordClasses {
  std::uint32_t bits = 0;

  /// Whether the word is in any of the classes.
  template <class... Classes>
  [[nodiscard]] bool has(Classes... classes) const {
    return (bits & ((1U << static_cast<unsigned>(classes)) | ...)) != 0;
  }
  [[nodiscard]] bool is_title() const { return has(WordClass::title, WordClass::male_title, WordClass::female_title); }
};

WordClasses classes_of(WordId word);
/// Changes with the words of the list.
WordId fingerprint_of(WordClass list);

}  // namespace reconcile
