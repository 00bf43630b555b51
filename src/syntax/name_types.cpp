#include "reconcile/syntax/name_types.h"

#include <unordered_map>

#include "reconcile/lexicon/word_lists.h"

namespace reconcile {
namespace {

constexpr int pronoun_reach = 30;
constexpr int longest_personal_name = 3;

TokenRange without_possessive(const Document& document, TokenRange range) {
  return {range.begin, range.end - (range.size() > 1 && document.tags[range.last()] == Tag::POS ? 1 : 0)};
}

bool looks_like_person(const Document& document, const Lexicon& lexicon, TokenRange name) {
  const Gender gender = lexicon.gender_of_name(document.words[name.begin]);
  if (gender == Gender::unknown || name.size() > longest_personal_name) return false;
  if (name.begin > 0 &&
      (document.tags[name.begin - 1] == Tag::DT || is_any(document.words[name.begin - 1], "in"_w, "at"_w)))
    return false;
  if (name.size() > 1 && classes_of(document.words[name.last()]).has(WordClass::designator)) return false;
  for (int token = name.end; token < std::min(document.size(), name.end + pronoun_reach); ++token) {
    const Pronoun pronoun = pronoun_of(document.words[token]);
    if (!is_any(pronoun.group, PronounGroup::he, PronounGroup::she)) continue;
    if (gender == Gender::either || pronoun.gender() == gender) return true;
  }
  return false;
}

}  // namespace

void harmonise_name_types(Document& document, const Lexicon& lexicon) {
  using Votes = std::array<int, name_type_names.names.size()>;
  const auto is_proper = [&](const NamedEntity& name) {
    return name.type < NameType::date && name.type != NameType::norp;
  };
  const auto text_of = [&](const NamedEntity& name) {
    return word_id(on_one_line(document.phrase(without_possessive(document, name.range))));
  };
  std::unordered_map<WordId, Votes> votes;
  for (const NamedEntity& name : document.named_entities) {
    if (!is_proper(name)) continue;
    Votes& of_name = votes[text_of(name)];
    ++of_name[static_cast<int>(name.type)];
    // Many places bear first names, so for them a pronoun nearby proves little.
    if (!is_place(name.type) && looks_like_person(document, lexicon, without_possessive(document, name.range)))
      of_name[static_cast<int>(NameType::person)] += 2;
  }
  for (const NamedEntity& name : document.named_entities) {
    const TokenRange words = without_possessive(document, name.range);
    if (name.type != NameType::person || words.size() < 2) continue;
    for (const int part : {words.begin, words.last()}) {
      const auto alone = votes.find(document.words[part]);
      if (alone != votes.end()) alone->second[static_cast<int>(NameType::person)] += 2;
    }
  }
  for (NamedEntity& name : document.named_entities) {
    if (!is_proper(name)) continue;
    const Votes& of_name = votes[text_of(name)];
    const auto* best = std::ranges::max_element(of_name);
    if (*best > of_name[static_cast<int>(name.type)]) name.type = static_cast<NameType>(best - of_name.begin());
  }
}

}  // namespace reconcile
