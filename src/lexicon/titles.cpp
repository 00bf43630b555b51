#include "reconcile/lexicon/titles.h"

#include <utility>

#include "reconcile/core/names.h"
#include "reconcile/core/resources.h"

namespace reconcile {
namespace {

NameAffix read_section(const std::vector<std::string_view>& words) {
  constexpr auto kinds =
      names_of<AffixKind>("", "mister", "missus", "miss", "ms", "familiar", "rank", "generation", "honour", "particle");
  const auto says = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
  return {.kind = kinds.find(words.at(0)).value_or(AffixKind::none),
          .gender = says("masculine")  ? Gender::masculine
                    : says("feminine") ? Gender::feminine
                                       : Gender::unknown,
          .precedes_surname = says("surname"),
          .attaches = says("attaches"),
          .is_military = says("military")};
}

std::unordered_map<WordId, NameAffix> read_affixes() {
  std::unordered_map<WordId, NameAffix> table;
  std::vector<std::string_view> words;
  std::vector<std::string_view> spellings;
  NameAffix affix;
  for (std::string_view rest = find_resource("data/titles.txt").value_or(""); !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (line.starts_with('#')) continue;
    split_on_spaces(line.starts_with('[') ? line.substr(1, line.size() - 2) : line, words);
    if (line.starts_with('[')) affix = read_section(std::exchange(words, {}));
    for (const std::string_view word : words) {
      split(word, '/', spellings);
      affix.id = word_id(word);
      for (const std::string_view spelling : spellings) {
        table[word_id(spelling)] = affix;
        if (spelling.ends_with('.')) table[word_id(spelling.substr(0, spelling.size() - 1))] = affix;
      }
    }
  }
  return table;
}

}  // namespace

const std::unordered_map<WordId, NameAffix>& name_affixes() {
  static const std::unordered_map<WordId, NameAffix> table = read_affixes();
  return table;
}

NameAffix affix_of(WordId word) {
  const auto found = name_affixes().find(word);
  return found == name_affixes().end() ? NameAffix{} : found->second;
}

}  // namespace reconcile
