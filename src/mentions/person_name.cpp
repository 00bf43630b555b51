#include "reconcile/mentions/person_name.h"

#include "reconcile/mentions/profile.h"

namespace reconcile {
namespace {

constexpr int most_names = 4;

bool is_name_word(const Context& context, int token) {
  if (token < 0 || token >= context.document.size() || !is_capitalised(context.document.form(token))) return false;
  return (is_proper_noun(context.tag(token)) || context.name_type(token) == NameType::person) &&
         !context.classes[token].has(WordClass::stop_word) && context.word(token) != "dear"_w;
}

bool is_particle(WordId word) { return affix_of(word).kind == AffixKind::particle; }
bool is_suffix(const Context& context, int token) { return context.classes[token].has(WordClass::name_suffix); }

bool is_title_word(const Context& context, int token) {
  return token >= 0 && context.classes[token].is_title() && is_capitalised(context.document.form(token));
}

PersonName name_in(const Context& context, TokenRange words, bool is_whole) {
  PersonName name{.words = words, .last = context.word(words.last()), .is_whole = is_whole};
  if (words.size() > 1 && !is_particle(context.word(words.begin))) name.first = context.word(words.begin);
  if (is_title_word(context, words.begin - 1)) {
    name.title = affix_of(context.word(words.begin - 1));
    if (name.title.gender == Gender::unknown && is_title_word(context, words.begin - 2))
      name.title.gender = affix_of(context.word(words.begin - 2)).gender;
  }
  if (name.title.is_military) name.marks.military_rank = name.title.id;
  if (is_any(name.title.kind, AffixKind::missus, AffixKind::miss)) name.marks.married_or_not = name.title.kind;
  const int after = words.end + (context.word(words.end) == ","_w ? 1 : 0);
  if (after < context.document.size() && is_suffix(context, after)) {
    const NameAffix suffix = affix_of(context.word(after));
    if (suffix.kind == AffixKind::generation) name.marks.generation = suffix.id;
  }
  return name;
}

int end_of_name(const Context& context, int token) {
  const TokenRange sentence = context.document.sentences[context.sentence_of[token]];
  if (is_suffix(context, token) && is_name_word(context, token - 1)) return token - 1;
  while (sentence.contains(token + 1) && is_name_word(context, token + 1) && !is_title_word(context, token + 1) &&
         !is_suffix(context, token + 1))
    ++token;
  return token;
}

/// Before `within`, it goes on only through the same named entity.
int start_of_name(const Context& context, int last, int within) {
  const int sentence_begin = context.document.sentences[context.sentence_of[last]].begin;
  int first = last;
  while (first > sentence_begin && last - first < most_names && !is_title_word(context, first - 1) &&
         (is_name_word(context, first - 1) || is_particle(context.word(first - 1))) &&
         (first > within || context.name_of[first - 1] == context.name_of[first])) {
    --first;
  }
  return first;
}

/// Empty unless the mention ends in a name, and holds the end of it.
TokenRange whole_name(const Context& context, const Profile& mention) {
  int last = mention.label.last();
  // Taggers take an unusual name for a common noun, above all at the start of a sentence.
  const bool is_lone_capitalised =
      mention.label.size() == 1 && is_noun(context.tag(last)) && is_capitalised(context.document.form(last));
  if (!is_name_word(context, last) && !is_lone_capitalised) return {};
  last = end_of_name(context, last);
  // The first part of a longer name, or the first title of "Mr. and Mrs. Hall", is no name by itself.
  if (!mention.range.contains(last) || context.classes[last].has(WordClass::courtesy_title)) return {};
  const int first = start_of_name(context, last, mention.range.begin);
  // The name finder may run on past the person, as in "Ann Hall of Acme".
  if (mention.name.contains(mention.root) && mention.name_type == NameType::person && mention.root < first - 2)
    return {};
  const bool is_family =
      context.tag(last) == Tag::NNPS && (mention.label.size() > 1 || context.word(first - 1) == "the"_w);
  return is_family ? TokenRange{} : TokenRange{first, last + 1};
}

/// The proper nouns of what the name finder took for a person.
TokenRange labelled_name(const Context& context, const Profile& mention) {
  TokenRange words = mention.label;
  while (words.size() > 0 && (!is_proper_noun(context.tag(words.begin)) || context.classes[words.begin].is_title()))
    ++words.begin;
  while (words.size() > 0 && (!is_proper_noun(context.tag(words.last())) || is_suffix(context, words.last())))
    --words.end;
  return words;
}

}  // namespace

bool NameMarks::exclude(const NameMarks& other) const {
  const auto differ = [](auto left, auto right) { return left != right && !is_any(decltype(left){}, left, right); };
  return differ(military_rank, other.military_rank) || differ(generation, other.generation) ||
         differ(married_or_not, other.married_or_not);
}

void NameMarks::absorb(const NameMarks& other) {
  if (military_rank == 0) military_rank = other.military_rank;
  if (generation == 0) generation = other.generation;
  if (married_or_not == AffixKind::none) married_or_not = other.married_or_not;
}

PersonName read_name(const Context& context, const Profile& mention) {
  if (mention.is_pronoun() || mention.is_coordination || mention.label.size() == 0) return {};
  if (const TokenRange words = whole_name(context, mention); words.size() > 0) return name_in(context, words, true);
  const TokenRange words = mention.name_type == NameType::person ? labelled_name(context, mention) : TokenRange{};
  return words.size() > 0 ? name_in(context, words, false) : PersonName{};
}

PersonName name_around(const Context& context, int token) {
  if (!is_name_word(context, token)) return {};
  const int last = end_of_name(context, token);
  return name_in(context, {start_of_name(context, last, token), last + 1}, true);
}

bool is_pet_form(std::string_view short_name, std::string_view name) {
  constexpr std::size_t shortest = 3;
  if (short_name == name) return false;
  for (const std::string_view ending : {"ie", "ey", "y"}) {
    if (!short_name.ends_with(ending)) continue;
    short_name.remove_suffix(ending.size());
    break;
  }
  if (short_name.size() > shortest && short_name.back() == short_name[short_name.size() - 2])
    short_name.remove_suffix(1);
  // "Jane" is not short for "Janet".
  return short_name.size() >= shortest && short_name.size() + 1 < name.size() &&
         name.find(short_name) != std::string_view::npos;
}

bool may_be_one_name(std::string_view left, std::string_view right) {
  if (left.size() > right.size()) std::swap(left, right);
  if (word_id(left) == word_id(right)) return true;
  const std::string shorter = lower_case(left.substr(0, left.size() - (left.ends_with('.') ? 1 : 0)));
  const std::string longer = lower_case(right);
  const bool is_abbreviation = (left.ends_with('.') || shorter.size() < 3) && longer.starts_with(shorter);
  return is_abbreviation || is_pet_form(shorter, longer);
}

}  // namespace reconcile
