#include "conll_rows.h"

#include <fmt/format.h>

#include <map>

#include "reconcile/io/conll_syntax.h"

namespace reconcile {
namespace {

bool has_brackets(std::string_view cell) { return cell.find_first_of("()") != std::string_view::npos; }

bool is_coreference_cell(std::string_view cell) {
  return std::ranges::all_of(cell, [](char c) { return is_ascii_digit(c) || is_any(c, '(', ')', '|', '-', '_', '+'); });
}

bool ends_in_tab(const ConllRow& row) {
  return row.line.find('\t', row.line.find_last_not_of(" \t") + 1) != std::string_view::npos;
}

void split_cells(ConllRow& row) {
  const std::string_view content = trim(row.line);
  if (content.find('\t') == std::string_view::npos) return split_on_spaces(content, row.cells);
  split(content, '\t', row.cells);
  for (std::string_view& cell : row.cells) cell = trim(cell);
}

/// LitBank leaves the coreference column empty after a tab, which editors then strip.
bool may_end_in_empty_cell(const ConllRow& row) { return ends_in_tab(row) || row.cells.back() == "_"; }

int sentence_width(std::span<const ConllRow> rows) {
  int width = 0;
  for (const ConllRow& row : rows) width = std::max(width, count(row.cells));
  const auto ends_in_mention = [](const ConllRow& row) {
    return has_brackets(row.cells.back()) && row.cells.back().size() > 1 && is_coreference_cell(row.cells.back());
  };
  const bool all_empty = std::ranges::all_of(rows, ends_in_tab) && std::ranges::none_of(rows, ends_in_mention) &&
                         !std::ranges::all_of(rows, [](const ConllRow& row) { return row.cells.back() == "-"; });
  return all_empty ? width + 1 : width;
}

[[noreturn]] void refuse_widths(std::span<const ConllRow> rows, const std::string& file) {
  std::map<int, int> rows_of_width;
  for (const ConllRow& row : rows) ++rows_of_width[count(row.cells)];
  const int usual = std::max_element(rows_of_width.rbegin(), rows_of_width.rend(), [](auto a, auto b) {
                      return a.second < b.second;
                    })->first;
  const ConllRow& odd = *std::ranges::find_if(rows, [&](const ConllRow& row) { return count(row.cells) != usual; });
  throw InputError({file, odd.number},
                   fmt::format("the line has {} columns where its sentence has {}", odd.cells.size(), usual),
                   "give every word the same columns, with '-' for an empty one");
}

void separate_coreference(std::span<ConllRow> rows, const std::string& file) {
  const int width = sentence_width(rows);
  for (const ConllRow& row : rows) {
    if (count(row.cells) != width && !(count(row.cells) == width - 1 && may_end_in_empty_cell(row))) {
      const auto differs = [&](const ConllRow& other) { return other.cells.size() != row.cells.size(); };
      if (std::ranges::any_of(rows, differs)) refuse_widths(rows, file);
    }
  }
  for (ConllRow& row : rows) {
    row.coreference = row.line.substr(row.line.size());
    if (count(row.cells) < width) continue;
    row.coreference = row.cells.back();
    row.cells.pop_back();
    if (!is_coreference_cell(row.coreference)) {
      throw InputError(
          {file, row.number},
          fmt::format("the coreference column is missing: the last column is {}", excerpt(row.coreference)),
          "end each line with '-', or with numbered brackets such as (3 or 3) or (3)");
    }
  }
}

/// CoNLL-2012 starts each row with the document's name, which may be a number too, but then has a part and an index.
bool are_numbered(std::span<const ConllRow> rows) {
  const auto number = [&](int row, int column) { return parse_number<int>(rows[row].cell(column)); };
  if (!is_any(number(0, 0), 0, 1)) return false;
  if (rows.size() > 1) return number(1, 0) == number(0, 0).value_or(0) + 1;
  return count(rows[0].cells) < 3 || !is_any(number(0, count(rows[0].cells) == 3 ? 1 : 2), 0, 1);
}

bool has_begin_line(std::string_view source) {
  while (!source.empty()) {
    if (conll_document_name(take_line(source))) return true;
  }
  return false;
}

}  // namespace

void walk_conll(const Record& record, const std::function<void(std::span<const ConllRow>)>& on_sentence,
                const std::function<void(std::string_view, std::size_t)>& on_other_line) {
  std::vector<ConllRow> rows;
  std::size_t used = 0;
  const auto end_sentence = [&] {
    if (used == 0) return;
    separate_coreference({rows.data(), used}, record.location.file);
    for (ConllRow& row : std::span(rows).first(used)) row.starts_with_number = false;
    if (are_numbered({rows.data(), used})) {
      for (ConllRow& row : std::span(rows).first(used)) row.starts_with_number = true;
    }
    on_sentence({rows.data(), used});
    used = 0;
  };
  std::string_view rest = record.source;
  bool is_inside = !has_begin_line(rest);
  for (std::size_t number = record.location.line; !rest.empty(); ++number) {
    const std::string_view line = take_line(rest);
    if (!is_inside || line.starts_with('#') || trim(line).empty()) {
      is_inside = (is_inside || conll_document_name(line)) && !is_conll_document_end(line);
      end_sentence();
      on_other_line(line, number);
      continue;
    }
    if (used == rows.size()) rows.emplace_back();
    ConllRow& row = rows[used++];
    row.line = line;
    row.number = number;
    split_cells(row);
  }
  end_sentence();
}

}  // namespace reconcile
