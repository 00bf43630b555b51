#include "reconcile/lexicon/pronouns.h"

namespace reconcile {

using enum PronounGroup;

Gender Pronoun::gender() const {
  if (group == he) return Gender::masculine;
  if (group == she) return Gender::feminine;
  return group == it ? Gender::neuter : Gender::either;
}

Number Pronoun::number() const {
  if (group == you) return Number::unknown;
  return is_any(group, we, they) ? Number::plural : Number::singular;
}

Animacy Pronoun::animacy() const {
  if (group == they) return Animacy::unknown;
  return group == it ? Animacy::inanimate : Animacy::animate;
}

Pronoun pronoun_of(WordId word) {
  using enum PronounForm;
  // clang-format off
  switch (word) {
    case "i"_w: case "me"_w: return {i, personal};
    case "my"_w: case "mine"_w: return {i, possessive};
    case "myself"_w: return {i, reflexive};
    case "we"_w: case "us"_w: case "'s"_w: return {we, personal};
    case "our"_w: case "ours"_w: return {we, possessive};
    case "ourselves"_w: case "ourself"_w: return {we, reflexive};
    case "you"_w: case "ya"_w: case "y'all"_w: case "thou"_w: case "thee"_w: case "ye"_w: return {you, personal};
    case "your"_w: case "yours"_w: case "thy"_w: case "thine"_w: return {you, possessive};
    case "yourself"_w: case "yourselves"_w: case "thyself"_w: return {you, reflexive};
    case "he"_w: case "him"_w: return {he, personal};
    case "his"_w: return {he, possessive};
    case "himself"_w: return {he, reflexive};
    case "she"_w: case "her"_w: return {she, personal};
    case "hers"_w: return {she, possessive};
    case "herself"_w: return {she, reflexive};
    case "it"_w: return {it, personal};
    case "its"_w: return {it, possessive};
    case "itself"_w: return {it, reflexive};
    case "they"_w: case "them"_w: case "'em"_w: case "em"_w: return {they, personal};
    case "their"_w: case "theirs"_w: return {they, possessive};
    case "themselves"_w: case "themself"_w: return {they, reflexive};
    default: return {};
  }
  // clang-format on
}

}  // namespace reconcile
