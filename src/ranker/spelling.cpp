#include "spelling.h"

namespace reconcile::ranker {
namespace {

constexpr int most_names = 4;

bool is_name_word(const Context& context, int token) {
  if (token < 0 || token >= context.document.size() || !is_capitalised(context.document.form(token))) return false;
  return (is_proper_noun(context.tag(token)) || context.name_type(token) == NameType::person) &&
         !context.classes[token].has(WordClass::stop_word) && context.word(token) != "dear"_w;
}

bool is_particle(WordId word) { return is_any(word, "de"_w, "van"_w, "von"_w, "du"_w, "la"_w, "da"_w, "di"_w); }

bool is_title_word(const Context& context, int token) {
  return token >= 0 && context.classes[token].is_title() && is_capitalised(context.document.form(token));
}

void read_title(const Context& context, int token, Spelling& spelling) {
  const WordId word = context.word(token);
  const WordClasses classes = context.classes[token];
  spelling.gender = classes.has(WordClass::male_title)     ? Gender::masculine
                    : classes.has(WordClass::female_title) ? Gender::feminine
                                                           : Gender::unknown;
  spelling.title = is_any(word, "mr."_w, "mr"_w, "mister"_w)                          ? Title::mister
                   : is_any(word, "mrs."_w, "mrs"_w)                                  ? Title::missus
                   : is_any(word, "miss"_w, "ms."_w, "ms"_w)                          ? Title::miss
                   : is_any(word, "sir"_w, "aunt"_w, "uncle"_w, "master"_w, "dame"_w) ? Title::familiar
                                                                                      : Title::rank;
  // A short form keeps its initial, as "Dr." and "Col." do.
  spelling.title_word = mix(mix(static_cast<WordId>(spelling.title), static_cast<WordId>(spelling.gender)),
                            context.document.form(token)[0]);
}

}  // namespace

std::optional<Spelling> read_spelling(const Context& context, const Profile& mention) {
  if (mention.is_pronoun() || mention.is_coordination || mention.label.size() == 0) return std::nullopt;
  const Document& document = context.document;
  int last = mention.label.last();
  if (!mention.voice.is_quoted() && mention.label.size() == 2 && context.word(last - 1) == "my"_w &&
      context.classes[last].has(WordClass::male_noun, WordClass::female_noun)) {
    return Spelling{.gender = mention.gender, .last = "my " + lower_case(document.form(last))};
  }
  // Taggers take an unusual name for a common noun, above all at the start of a sentence.
  const bool is_lone_capitalised =
      mention.label.size() == 1 && is_noun(context.tag(last)) && is_capitalised(document.form(last));
  if (!is_name_word(context, last) && !is_lone_capitalised) return std::nullopt;
  const TokenRange sentence = document.sentences[context.sentence_of[last]];
  while (sentence.contains(last + 1) && is_name_word(context, last + 1) && !is_title_word(context, last + 1)) ++last;
  // The first part of a longer name, or the first title of "Mr. and Mrs. Hall", is no name by itself.
  if (!mention.range.contains(last) || (context.tag(last) == Tag::NNPS && mention.label.size() > 1))
    return std::nullopt;
  if (context.classes[last].has(WordClass::courtesy_title)) return std::nullopt;
  if (context.classes[last].has(WordClass::name_suffix) && is_name_word(context, last - 1)) return std::nullopt;

  int first = last;
  while (first > sentence.begin && last - first < most_names && !is_title_word(context, first - 1) &&
         (is_name_word(context, first - 1) || is_particle(context.word(first - 1))) &&
         (first > mention.range.begin || context.name_of[first - 1] == context.name_of[first])) {
    --first;
  }
  if (context.tag(last) == Tag::NNPS && context.word(first - 1) == "the"_w) return std::nullopt;
  Spelling spelling{.last = lower_case(document.form(last))};
  if (first < last && !is_particle(context.word(first))) spelling.first = lower_case(document.form(first));
  if (is_title_word(context, first - 1)) read_title(context, first - 1, spelling);
  return spelling;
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

}  // namespace reconcile::ranker
