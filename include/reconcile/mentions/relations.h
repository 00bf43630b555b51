#pragma once

#include "reconcile/mentions/profile.h"

// Facts about two mentions that more than one resolver uses. `a` comes before `m`.
namespace reconcile {

enum class Agreement : std::uint8_t { agree, clash, unknown };

inline bool genders_clash(Gender a, Gender m) {
  return a != m && is_any(a, Gender::masculine, Gender::feminine) && is_any(m, Gender::masculine, Gender::feminine);
}

template <class Value>
Agreement agreement_of(Value a, Value m) {
  if (a == Value::unknown || m == Value::unknown) return Agreement::unknown;
  return a == m ? Agreement::agree : Agreement::clash;
}

inline bool is_organization(const Profile& mention) { return mention.meaning->type == SemanticType::organization; }

/// An organisation agrees with a plural pronoun.
inline Agreement number_agreement(const Profile& a, const Profile& m) {
  const auto speaks_for = [](const Profile& body, const Profile& pronoun) {
    return pronoun.is_pronoun() && pronoun.number == Number::plural && is_organization(body);
  };
  return speaks_for(a, m) || speaks_for(m, a) ? Agreement::agree : agreement_of(a.number, m.number);
}

inline Agreement animacy_agreement(const Profile& a, const Profile& m) {
  if (!is_organization(a) && !is_organization(m)) return agreement_of(a.animacy, m.animacy);
  const Profile& other = is_organization(a) ? m : a;
  if (!other.is_pronoun()) return other.animacy == Animacy::unknown ? Agreement::unknown : Agreement::agree;
  return is_any(other.pronoun.group, PronounGroup::he, PronounGroup::she, PronounGroup::i) ? Agreement::clash
                                                                                           : Agreement::agree;
}

bool in_apposition(const Context& context, const Profile& a, const Profile& m);
/// Whether one is the subject and the other the noun predicate of an unnegated copula.
bool in_predication(const Context& context, const Profile& a, const Profile& m);
/// Whether they are subject and object, or the like, of one verb, so that only a reflexive could join them.
bool are_coarguments(const Context& context, const Profile& a, const Profile& m);

/// Whether titles or suffixes show them to be two people of one name.
inline bool are_namesakes(const Profile& a, const Profile& m) {
  return a.naming->person && a.naming->person.last == m.naming->person.last &&
         a.naming->person.marks.exclude(m.naming->person.marks);
}

bool is_acronym(const Profile& a, const Profile& m);
/// Whether they are variants of one name, date or sum.
bool is_alias(const Profile& a, const Profile& m);

/// Whether they are a place and its people, or a US state and its abbreviation.
bool is_demonym(const Profile& a, const Profile& m);
bool is_relative_pronoun_of(const Context& context, const Profile& a, const Profile& m);

/// Yang and Cardie's target: a pair with no pronoun, no exact match and no head match.
inline bool is_target_pair(const Profile& a, const Profile& m) {
  return !a.is_pronoun() && !m.is_pronoun() && a.head_word != m.head_word && a.text != m.text;
}

/// Whether a sense of `general` is the synset or lies above it.
bool is_kind_of(const Lexicon& lexicon, Synset synset, const Meaning& general);

/// Whether `mention` names whoever speaks the words of `spoken`.
bool names_speaker(const Context& context, const Profile& mention, const Profile& spoken);

/// Whether `self` is an "I" that `speaker` says.
inline bool speaks(const Context& context, const Profile& speaker, const Profile& self) {
  return self.is(PronounGroup::i) && self.voice->is_quoted() && names_speaker(context, speaker, self);
}

/// The number of edges between the first senses, or `nothing`.
int sense_distance(const Meaning& a, const Meaning& m);

/// Whether a mention is the "it" of "it seems that" or "it is hard to".
bool is_pleonastic(const Context& context, const Profile& mention);

}  // namespace reconcile
