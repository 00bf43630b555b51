#pragma once

#include <vector>

#include "reconcile/core/entities.h"
#include "reconcile/core/word_set.h"
#include "reconcile/lexicon/meaning.h"
#include "reconcile/mentions/context.h"
#include "reconcile/mentions/person_name.h"

namespace reconcile {

enum class Determiner : std::uint8_t { other, the, indefinite, demonstrative, possessive, quantifier };

/// What only a mention with a name in it has. The rest share one blank, which saves a book much memory.
struct Naming {
  PersonName person;
  std::span<const Synset> senses;     ///< What WordNet knows by this whole name.
  std::span<const Synset> homelands;  ///< The places that "the French" are the people of.
  WordId text = 0;
  WordId capitals = 0;        ///< Its letters, if it is written in capitals.
  WordId initials = 0;        ///< Of its capitalised words; 0 unless there are several.
  WordId short_initials = 0;  ///< The same without company designators.
  WordSet content;
  WordSet last_content;  ///< Of the last named entity anywhere inside it.
};
inline constexpr Naming no_naming;

/// Everything that resolvers ask about one mention, worked out once so that a pair costs only comparisons.
struct Profile {
  TokenRange range;
  int root = nothing;  ///< Its highest word in the dependency tree.
  int head = nothing;  ///< The word that it is known by: the root or, in a name, the last word.
  int sentence = 0;
  int paragraph = 0;
  int outermost = nothing;       ///< The outermost mention that holds this one, which may be itself.
  const Voice* voice = nullptr;  ///< Never null once described.

  Pronoun pronoun;
  NameType name_type = NameType::none;  ///< Of the named entity that it shares its head with.
  TokenRange name;                      ///< That entity.
  TokenRange label;                     ///< The name, or the phrase up to its head.
  TokenRange shown;                     ///< The label as a reader should see it.
  int known = nothing;                  ///< The known entity whose name it is.
  const Naming* naming = &no_naming;
  Determiner determiner = Determiner::other;
  Relation role = Relation::dep;  ///< A conjunct has its first conjunct's.
  int governor = nothing;
  bool is_name = false;  ///< Of a person, organisation or place.
  bool is_proper = false;
  bool is_coordination = false;
  bool is_embedded = false;  ///< A one-word modifier of a noun.
  bool is_stop_word = false;
  bool is_first_name = false;  ///< A lone name that the text never uses as a surname.
  bool has_digit_word = false;

  Gender gender = Gender::unknown;
  Number number = Number::unknown;
  Animacy animacy = Animacy::unknown;
  const Meaning* meaning = nullptr;  ///< Never null once described.

  WordId head_word = 0;
  WordId text = 0;          ///< All its words, less a final possessive marker.
  WordId bare_text = 0;     ///< The same without determiners.
  WordId text_to_head = 0;  ///< Cut at the first comma or wh-word after the head.

  WordSet content;
  WordSet modifiers;

  [[nodiscard]] bool is_pronoun() const { return static_cast<bool>(pronoun); }
  [[nodiscard]] bool is_subject() const { return reconcile::is_subject(role); }
  [[nodiscard]] bool is(PronounGroup group) const { return pronoun.group == group; }
  [[nodiscard]] bool is_speech_pronoun() const { return is_pronoun() && pronoun.person() < 3; }
  [[nodiscard]] MentionType type() const {
    return is_pronoun() ? MentionType::pronoun : is_proper ? MentionType::name : MentionType::nominal;
  }
  [[nodiscard]] Mention mention() const;
};

using Profiles = std::vector<Profile>;

/// `ranges` must be in text order. The result points into `context`.
Profiles describe_mentions(const Context& context, const std::vector<TokenRange>& ranges);

/// Sets `outermost`, which must be done again after removing mentions.
void mark_outermost(Profiles& mentions);

std::vector<TokenRange> ranges_of(const Profiles& mentions);

}  // namespace reconcile
