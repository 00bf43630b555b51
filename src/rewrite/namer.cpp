#include "namer.h"

#include "grammar.h"
#include "reconcile/lexicon/pronouns.h"
#include "reconcile/lexicon/word_lists.h"
#include "reconcile/markup/markup.h"
#include "reconcile/text/tokenizer.h"
#include "reconcile/text/vocabulary.h"

namespace reconcile::rewriting {
namespace {

constexpr int longest_name = 12;
constexpr std::size_t most_name_bytes = 300;

}  // namespace

Namer::Namer(const Document& document)
    : document_(document),
      name_of_(index_by_token(document.named_entities, document.size())),
      quotation_of_(index_by_token(document.quotations, document.size())),
      turn_of_(index_by_token(document.turns, document.size())) {
  const auto uses = [&](std::string_view mark) {
    int times = 0;
    for (std::size_t at = 0; (at = document.text.find(mark, at)) != std::string::npos; ++at) ++times;
    return times;
  };
  apostrophe_ = uses("’") + uses("“") > uses("'") ? "’" : "'";
  for (int token = 0; token < document.size(); ++token) {
    if (!opens_sentence(token)) capital_lead_[document.words[token]] += is_capitalised(document.form(token)) ? 1 : -1;
  }
}

std::optional<Name> Namer::name_in(const Mention& mention) const {
  TokenRange words = mention.label;
  if (mention.type == MentionType::pronoun || words.size() == 0 || words.size() > longest_name ||
      document_.phrase(words).size() > most_name_bytes)
    return std::nullopt;
  const std::span<const Tag> tags(&document_.tags[words.begin], words.size());
  const auto is_aside = [](Tag tag) {
    return is_any(tag, Tag::open_bracket, Tag::close_bracket, Tag::open_quote, Tag::close_quote, Tag::colon,
                  Tag::NFP) ||
           is_wh_word(tag);
  };
  const bool is_general = classes_of(document_.words[words.begin]).has(WordClass::negative_opener) ||
                          is_any(document_.words[words.begin], "most"_w, "many"_w, "few"_w) ||
                          classes_of(document_.words[words.last()]).has(WordClass::indefinite_pronoun);
  if (std::ranges::none_of(tags, is_noun) || std::ranges::any_of(tags, is_aside) || is_general ||
      has_heading_capitals(document_, words))
    return std::nullopt;
  const bool is_list = std::ranges::count(tags, Tag::CC) > 0;
  if (takes_word_before(mention)) --words.begin;
  const bool is_plural = is_list || is_plural_noun(tags.back());
  // One capitalised word, as in "Mayor of Lima", may be only half a title.
  const bool is_one_word = words.size() == (document_.words[words.begin] == "the"_w ? 2 : 1);
  if ((mention.type == MentionType::nominal || is_one_word) && !is_list) words.end = end_of_complement(mention);
  return Name{words, "", mention.type == MentionType::name, is_plural, is_list};
}

bool Namer::takes_word_before(const Mention& mention) const {
  const TokenRange words = mention.label;
  if (words.begin == 0) return false;
  const WordId before = document_.words[words.begin - 1];
  const bool is_article = is_any(before, "a"_w, "an"_w, "the"_w);
  if (is_article && words.begin > mention.range.begin) return true;
  // A common noun needs its determiner, even where the mention was found without it.
  const bool is_bare_noun = !is_capitalised(document_.form(words.last())) &&
                            !is_plural_noun(document_.tags[words.last()]) &&
                            !is_any(document_.tags[words.begin], Tag::DT, Tag::PRPS);
  if (!is_bare_noun || opens_sentence(words.begin)) return false;
  const Tag tag = document_.tags[words.begin - 1];
  return tag == Tag::PRPS || (tag == Tag::DT && (is_article || is_any(before, "this"_w, "that"_w)));
}

int Namer::end_of_complement(const Mention& mention) const {
  constexpr int longest = 4;
  const TokenRange rest{mention.label.end, mention.range.end};
  if (rest.size() < 2 || rest.size() > longest || document_.words[rest.begin] != "of"_w) return rest.begin;
  for (int token = rest.begin + 1; token < rest.end; ++token) {
    const Tag tag = document_.tags[token];
    if (!is_noun(tag) && !is_adjective(tag) && !is_any(tag, Tag::DT, Tag::CD)) return rest.begin;
  }
  return rest.end;
}

bool Namer::opens_sentence(int token) const {
  return token == 0 || is_punctuation(document_.tags[token - 1]) || document_.tags[token - 1] == Tag::LS ||
         std::ranges::binary_search(document_.sentences, token, {}, &TokenRange::begin);
}

std::string_view Namer::speaker_at(int token) const {
  if (turn_of_[token] == nothing || quotation_of_[token] != nothing) return {};
  const std::string& speaker = document_.turns[turn_of_[token]].speaker;
  const bool is_name =
      speaker.size() > 1 && is_capitalised(speaker) && speaker.find_first_of("_#\n\r") == std::string::npos;
  return is_name && !is_any(word_id(speaker), "question"_w, "answer"_w) ? speaker : std::string_view();
}

bool Namer::reads_alike_at(const Name& name, int token) const {
  const auto speaker = [&](int at) {
    return turn_of_[at] == nothing ? std::string_view() : document_.turns[turn_of_[at]].speaker;
  };
  for (int word = name.words.begin; word < name.words.end; ++word) {
    const Pronoun pronoun = pronoun_of(document_.words[word]);
    if (pronoun && pronoun.person() < 3 && is_pronoun(document_.tags[word]))
      return quotation_of_[word] == quotation_of_[token] && speaker(word) == speaker(token);
  }
  return true;
}

bool Namer::keeps_capital(TokenRange name) const {
  const int token = name.begin;
  const std::string_view form = document_.form(token);
  const Tag tag = document_.tags[token];
  if (!is_capitalised(form)) return false;
  if (!opens_sentence(token) || form == "I") return true;
  if (classes_of(document_.words[token]).has(WordClass::determiner) || is_pronoun(tag) || tag == Tag::CD) return false;
  const NameType type = name_of_[token] == nothing ? NameType::none : document_.named_entities[name_of_[token]].type;
  const bool is_named = type != NameType::none && !is_numeric(type) && !is_temporal(type);
  // A tagger may take a name that opens a sentence for a common noun, so the text's other uses of the word count too.
  const auto lead = capital_lead_.find(document_.words[token]);
  if (is_proper_noun(tag) || is_named) return true;
  if (lead != capital_lead_.end() && lead->second != 0) return lead->second > 0;
  return is_any(tag, Tag::NN, Tag::JJ) && is_usually_capitalised(form);
}

std::string Namer::spelling(const Name& name, const Inner& inner) const {
  const Markup markup = document_.original.markup;
  const TokenRange words = name.words;
  if (words.size() == 0) return escaped(name.given, markup);
  std::string text;
  for (int token = words.begin; token < words.end; ++token) {
    std::string word(document_.surface(token));
    if (token == words.begin) {
      word = with_first_letter(word, keeps_capital(words));
      // What "a doctor" introduced is "the doctor" from then on.
      if (is_any(document_.words[token], "a"_w, "an"_w, "another"_w, "some"_w, "several"_w, "each"_w, "every"_w,
                 "any"_w))
        word = "the";
      if (words.size() > 1 && document_.tags[token] == Tag::CD && name.is_plural) word.insert(0, "the ");
    }
    word = is_code(word) && markup != Markup::none
               ? std::string(document_.original_view(document_.original_span({token, token + 1})))
               : escaped(word, markup);
    text += inner(token).value_or(word.find_first_of("\r\n") == std::string::npos ? word : on_one_line(word));
    if (token < words.last() && document_.space_after(token)) text += ' ';
  }
  return text;
}

std::string Namer::possessive(std::string spelt, const Name& name) const {
  const bool ends_in_plural =
      name.words.size() > 0 && is_plural_noun(document_.tags[name.words.last()]) && spelt.ends_with('s');
  return spelt.append(apostrophe_).append(ends_in_plural ? "" : "s");
}

}  // namespace reconcile::rewriting
