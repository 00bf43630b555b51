#include "grammar.h"

#include "reconcile/lexicon/pronouns.h"
#include "reconcile/lexicon/word_lists.h"

namespace reconcile::rewriting {
namespace {

std::string third_person(std::string_view verb) {
  const WordId word = word_id(verb);
  if (is_any(word, "am"_w, "are"_w, "'m"_w, "'re"_w)) return "is";
  if (is_any(word, "have"_w, "'ve"_w)) return "has";
  if (word == "were"_w) return "was";
  const std::string stem = lower_case(verb);
  for (const std::string_view ending : {"s", "x", "z", "ch", "sh", "do", "go", "to", "ho"}) {
    if (stem.ends_with(ending)) return stem + "es";
  }
  const bool has_consonant_y =
      stem.size() > 1 && stem.back() == 'y' && !is_any(stem[stem.size() - 2], 'a', 'e', 'i', 'o', 'u');
  return has_consonant_y ? stem.substr(0, stem.size() - 1) + "ies" : stem + "s";
}

}  // namespace

std::string with_first_letter(std::string text, bool is_capital) {
  const int size = code_point_at(text, 0).size;
  // "eBay" keeps its own capitals.
  if (code_point_at(text, size).kind == CharKind::upper) return text;
  return (is_capital ? upper_case(text.substr(0, size)) : lower_case(text.substr(0, size))) + text.substr(size);
}

std::optional<std::string_view> Grammar::contracted_verb(int pronoun) const {
  int next = pronoun + 2;
  while (is_adverb(tag(next)) && word(next) != "better"_w) ++next;
  const bool is_participle = is_any(tag(next), Tag::VBN, Tag::VBD);
  switch (word(pronoun + 1)) {
    case "'s"_w:
      if (is_any(word(next), "been"_w, "got"_w, "had"_w) ||
          (is_verb(tag(next)) && tag(next) != Tag::VBG &&
           tree_.has_child(next, Relation::obj, Relation::iobj, Relation::ccomp)))
        return "has";
      // "She's eaten" may be a passive, and "he's gone" an adjective.
      return is_participle ? std::nullopt : std::optional("is");
    case "'d"_w:
      if (classes_of(word(next)).has(WordClass::unchanging_verb)) return std::nullopt;
      return is_participle || word(next) == "better"_w ? "had" : "would";
    case "'ll"_w:
      return "will";
    case "'m"_w:
      return "am";
    case "'re"_w:
      return "are";
    case "'ve"_w:
      return "have";
    default:
      // Without its apostrophe, as in "theyre".
      return is_verb(tag(pronoun + 1)) && !document_.space_after(pronoun) ? std::nullopt : std::optional("");
  }
}

int Grammar::finite_verb(int predicate) const {
  const int helper = tree_.child(predicate, Relation::aux, Relation::aux_pass, Relation::cop);
  return helper == nothing ? predicate : helper;
}

bool Grammar::has_reflexive(int pronoun) const {
  constexpr int reach = 40;
  const TokenRange sentence = *std::ranges::upper_bound(document_.sentences, pronoun, {}, &TokenRange::end);
  for (int token = pronoun; token < std::min(sentence.end, pronoun + reach); ++token) {
    const Pronoun other = pronoun_of(word(token));
    if (other.form == PronounForm::reflexive && other.group == pronoun_of(word(pronoun)).group) return true;
  }
  return false;
}

std::optional<std::map<int, std::string>> Grammar::verbs_for_name(int pronoun) const {
  const Relation role = tree_.relation(pronoun);
  std::map<int, std::string> verbs;
  if (has_reflexive(pronoun)) return std::nullopt;
  // "Tom and I are" stays as it is.
  if (role == Relation::conj || tree_.has_child(pronoun, Relation::conj)) return verbs;
  if (!is_subject(role)) {
    const bool may_be_subject = word(pronoun) == "i"_w || (word(pronoun) == "you"_w && is_verb(tag(pronoun + 1)));
    return may_be_subject ? std::nullopt : std::optional(verbs);
  }
  const int predicate = tree_.head(pronoun);
  const int first = finite_verb(predicate);
  if (!is_any(tag(first), Tag::VBP, Tag::VBD, Tag::MD) || word(first) == "ai"_w) return std::nullopt;
  const auto inflect = [&](int verb) {
    // Taggers take the second of "I cook and clean" for an infinitive.
    const bool is_present =
        tag(verb) == Tag::VBP || (tag(verb) == Tag::VB && first == predicate && tag(first) == Tag::VBP);
    if (is_present || word(verb) == "were"_w)
      verbs[verb] = with_first_letter(third_person(document_.form(verb)), is_capitalised(document_.form(verb)));
  };
  inflect(first);
  for (const int child : tree_.children(predicate)) {
    if (tree_.relation(child) == Relation::conj && tree_.subject(child) == nothing) inflect(finite_verb(child));
  }
  return verbs;
}

bool Grammar::needs_plural(int pronoun) const {
  if (word(pronoun) != "they"_w) return false;
  const auto is_plural_verb = [&](int verb) { return tag(verb) == Tag::VBP || word(verb) == "were"_w; };
  if (is_subject(tree_.relation(pronoun)) && is_plural_verb(finite_verb(tree_.head(pronoun)))) return true;
  for (int next = pronoun + 1; next < pronoun + 4; ++next) {
    if (is_verb(tag(next))) return is_plural_verb(next);
  }
  return false;
}

bool Grammar::is_fixed_phrase(int pronoun, bool for_list) const {
  const int verb = pronoun - (word(pronoun - 1) == "n't"_w ? 2 : 1);
  const int mark = pronoun + (word(pronoun + 1) == "not"_w ? 2 : 1);
  const bool is_tag_question = word(mark) == "?"_w && word(verb - 1) == ","_w && is_verb(tag(verb));
  const bool is_share =
      word(pronoun - 1) == "of"_w &&
      (tag(pronoun - 2) == Tag::CD || classes_of(word(pronoun - 2)).has(WordClass::indefinite_pronoun));
  const bool is_filler = is_any(word(pronoun), "i"_w, "you"_w) &&
                         is_any(word(pronoun + 1), "know"_w, "mean"_w, "see"_w) && is_punctuation(tag(pronoun + 2));
  const bool is_address = word(pronoun) == "you"_w && (word(pronoun - 1) == "thank"_w ||
                                                       is_any(word(pronoun + 1), "all"_w, "guys"_w, "both"_w, "two"_w));
  const bool is_alone = word(pronoun - 1) == "on"_w && word(pronoun + 1) == "own"_w && !is_noun(tag(pronoun + 2));
  const auto is_alternative = [&](int side) {
    const auto is_gendered = [&](int token) {
      return is_any(pronoun_of(word(token)).group, PronounGroup::he, PronounGroup::she);
    };
    return word(pronoun + side) == "or"_w && is_gendered(pronoun) && is_gendered(pronoun + 2 * side);
  };
  return is_alternative(-1) || is_alternative(1) || is_alone || is_tag_question || (for_list && is_share) ||
         is_filler || is_address;
}

bool Grammar::is_inside_word(int pronoun) const {
  const auto joins = [&](int mark) { return is_any(word(mark), "/"_w, "\\"_w, "-"_w, "="_w, "$"_w, "%"_w); };
  const bool is_flag = pronoun > 1 && word(pronoun - 1) == "--"_w && document_.space_after(pronoun - 2) &&
                       !is_capitalised(document_.form(pronoun));
  return ((joins(pronoun - 1) || is_flag) && !document_.space_after(pronoun - 1)) ||
         (joins(pronoun + 1) && !document_.space_after(pronoun));
}

bool Grammar::is_predicate(const Mention& mention) const {
  const int root = root_of(document_, tree_, mention.range);
  return tree_.has_child(root, Relation::cop) && !tree_.has_child(root, Relation::case_marker);
}

bool Grammar::describes(const Mention& mention) const {
  const int root = root_of(document_, tree_, mention.range);
  return is_predicate(mention) || is_any(tree_.relation(root), Relation::appos, Relation::vocative, Relation::xcomp) ||
         tree_.has_child(root, Relation::appos) ||
         is_any(word(mention.range.begin - 1), "("_w, "as"_w, "hereinafter"_w);
}

}  // namespace reconcile::rewriting
