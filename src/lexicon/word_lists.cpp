#include "reconcile/lexicon/word_lists.h"

#include "reconcile/core/resources.h"
#include "reconcile/core/word_map.h"
#include "reconcile/lexicon/titles.h"

namespace reconcile {
namespace {

WordMap<WordClasses> read_lists() {
  WordMap<WordClasses> table;
  std::vector<std::string_view> words;
  std::uint32_t bit = 0;
  for (std::string_view rest = find_resource("data/words.txt").value(); !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (line.starts_with('#')) continue;
    if (line.starts_with('[')) {
      bit = 1U << static_cast<unsigned>(word_class_names.find(line.substr(1, line.size() - 2)).value());
      continue;
    }
    split_on_spaces(line, words);
    for (const std::string_view word : words) {
      table[word_id(word)].bits |= bit;
      if (word.ends_with('.')) table[word_id(word.substr(0, word.size() - 1))].bits |= bit;
    }
  }
  for (const auto& [word, affix] : name_affixes()) {
    const WordClass list = affix.is_suffix()                   ? WordClass::name_suffix
                           : affix.gender == Gender::masculine ? WordClass::male_title
                           : affix.gender == Gender::feminine  ? WordClass::female_title
                                                               : WordClass::title;
    if (affix.kind != AffixKind::particle) table[word].bits |= 1U << static_cast<unsigned>(list);
  }
  return table;
}

const WordMap<WordClasses>& word_lists() {
  static const WordMap<WordClasses> table = read_lists();
  return table;
}

}  // namespace

WordClasses classes_of(WordId word) { return word_lists().value_or(word, {}); }

WordId fingerprint_of(WordClass list) {
  WordId sum = 0;
  for (const auto& [word, classes] : word_lists()) sum += classes.has(list) ? mix(word, 0) : 0;
  return sum;
}

}  // namespace reconcile
