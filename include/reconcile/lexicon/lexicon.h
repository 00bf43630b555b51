#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reconcile/core/names.h"
#include "reconcile/lexicon/pronouns.h"

namespace reconcile {

/// Broad kinds of noun, each named after a WordNet synset. Models store these by value.
enum class NounClass : std::uint8_t {
  none,
  person,
  location,
  organization,
  time,
  time_period,
  date,
  day,
  money,
  measure,
  relation,
  act,
  phenomenon,
  psychological_feature,
  event,
  group,
  artifact,
  commodity,
  property,
  sum,
  cognitive_state,
  male,
  female,
  transferred_property,
  quantity,
  statistic,
  animal
};
constexpr auto noun_class_names = names_of<NounClass>(
    "", "person", "location", "organization", "time", "time_period", "date", "day", "money", "measure", "relation",
    "act", "phenomenon", "psychological_feature", "event", "group", "artifact", "commodity", "property", "sum",
    "cognitive_state", "male", "female", "transferred_property", "quantity", "statistic", "animal");

using NounClasses = std::uint32_t;
template <class... Classes>
constexpr NounClasses class_set(Classes... classes) {
  return ((1U << static_cast<unsigned>(classes)) | ...);
}

using Synset = std::int32_t;

/// Words to lists of numbers, in flat arrays that load without parsing.
struct WordTable {
  std::vector<std::uint32_t> keys;  ///< Sorted.
  std::vector<std::uint32_t> ends;
  std::vector<std::int32_t> values;

  static std::uint32_t key_of(WordId word) { return static_cast<std::uint32_t>(word ^ (word >> 32)); }
  [[nodiscard]] std::span<const std::int32_t> operator[](WordId word) const;
  [[nodiscard]] bool is_valid(int value_limit) const;
  void fields(auto& archive) { archive(keys, ends, values); }
};

class MeaningStore;
std::shared_ptr<MeaningStore> make_meaning_store();

/// What we know of words beyond the closed classes: WordNet's nouns, and the gender of first names.
struct Lexicon {
  WordTable senses;              ///< Of a noun's lemma, commonest first. Names of several words are joined by spaces.
  WordTable irregular_senses;    ///< Of a plural such as "geese".
  WordTable places;              ///< The places that an adjective such as "French" pertains to.
  WordTable antonyms;            ///< For a noun or adjective, the keys of its opposites.
  WordTable first_names;         ///< One Gender each.
  std::vector<Synset> hypernym;  ///< The first only, or -1.
  std::vector<std::uint8_t> own_class;
  std::vector<std::uint8_t> category;                             ///< WordNet's lexicographer file.
  std::shared_ptr<MeaningStore> meanings = make_meaning_store();  ///< For `meaning_of_senses`.

  /// The senses of a noun as written, plural or not.
  [[nodiscard]] std::span<const Synset> senses_of(std::string_view word, bool is_plural) const;
  [[nodiscard]] Gender gender_of_name(WordId first_name) const;
  [[nodiscard]] bool are_antonyms(WordId left, WordId right) const;

  [[nodiscard]] bool is_valid() const;
  void fields(auto& archive) {
    archive(senses, irregular_senses, places, antonyms, first_names, hypernym, own_class, category);
  }
};

struct LexiconSources {
  std::string wordnet;     ///< A folder with WordNet 3.0's database files.
  std::string male_names;  ///< Lines of a name and its frequency, as the US Census lists have.
  std::string female_names;
};

Lexicon build_lexicon(const LexiconSources& sources);

}  // namespace reconcile
