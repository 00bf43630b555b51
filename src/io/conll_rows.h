#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "reconcile/io/record.h"

namespace reconcile {

namespace conll_column {
constexpr int word = 3;
constexpr int tag = 4;
constexpr int parse = 5;
constexpr int lemma = 6;
constexpr int speaker = 9;
constexpr int named_entity = 10;
}  // namespace conll_column

/// A word's line in a CoNLL-2012 file. Its views point into the record's source.
struct ConllRow {
  std::string_view line;
  std::size_t number = 0;
  std::vector<std::string_view> cells;  ///< Without the coreference column.
  std::string_view coreference;         ///< Empty, at the line's end, if the file leaves it so.

  /// Its columns are a number, the word, and then any that we do not read, as in SemEval-2010.
  bool starts_with_number = false;

  /// Empty if the file stops short of that column.
  [[nodiscard]] std::string_view cell(int column) const {
    return column < count(cells) && !starts_with_number ? cells[column] : "";
  }
  [[nodiscard]] std::string_view word() const {
    return cells.empty() ? "_" : cells[std::min(starts_with_number ? 1 : conll_column::word, count(cells) - 1)];
  }
};

/// Walks a record's source: its sentences as checked rows, and every other line as it is, including any outside the
/// document's '#begin' and '#end'.
void walk_conll(const Record& record, const std::function<void(std::span<const ConllRow>)>& on_sentence,
                const std::function<void(std::string_view line, std::size_t number)>& on_other_line);

}  // namespace reconcile
