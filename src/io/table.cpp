#include "reconcile/io/table.h"

#include <csv.h>
#include <fmt/format.h>

#include "formats.h"

namespace reconcile {
namespace {

using Cells = std::vector<std::string>;

class RowParser {
 public:
  explicit RowParser(char delimiter) {
    csv_init(&parser_, CSV_STRICT);
    csv_set_delim(&parser_, delimiter);
    // It grows by this much at a time.
    csv_set_blk_size(&parser_, 1 << 16);
  }
  RowParser(const RowParser&) = delete;
  RowParser& operator=(const RowParser&) = delete;
  ~RowParser() { csv_free(&parser_); }

  /// Returns whether its quotes are in order.
  bool read(std::string_view line) {
    const auto add_cell = [](void* text, std::size_t size, void* self) {
      static_cast<RowParser*>(self)->cells.emplace_back(std::string_view(static_cast<const char*>(text), size));
    };
    const auto end_row = [](int, void* self) { static_cast<RowParser*>(self)->is_whole = true; };
    const std::string ended = std::string(line) + (line.ends_with('\n') ? "" : "\n");
    return csv_parse(&parser_, ended.data(), ended.size(), add_cell, end_row, this) == ended.size();
  }

  Cells cells;
  bool is_whole = false;

 private:
  csv_parser parser_{};
};

/// For a line whose quotes are only text.
Cells split_plainly(std::string_view line, char delimiter) {
  std::vector<std::string_view> fields;
  split(line, delimiter, fields);
  Cells cells;
  for (const std::string_view field : fields) cells.emplace_back(trim(field));
  return cells;
}

bool is_blank(const Cells& cells) {
  return std::ranges::all_of(cells, [](const std::string& cell) { return trim(cell).empty(); });
}

Table as_header(std::string_view line, char delimiter) {
  RowParser parser(delimiter);
  Table table{parser.read(line) && parser.is_whole ? parser.cells : split_plainly(line, delimiter), delimiter};
  for (std::string& column : table.columns) column = trim(column);
  return table;
}

bool starts_like_formula(std::string_view text) {
  return is_any(trim(text).substr(0, 1), "=", "+", "-", "@") || text.starts_with('\t') || text.starts_with('\r');
}

}  // namespace

TableReader::TableReader(LineReader& lines, std::string_view wanted, std::string_view cure) : lines_(lines) {
  constexpr int most_title_rows = 20;
  Table widest;
  Location widest_at{lines.location().file};
  for (int seen = 0; seen < most_title_rows && !lines.peek().empty(); lines.advance()) {
    const std::string_view line = lines.peek();
    require_utf8(line, lines.location());
    if (trim(line).find('\r') != std::string_view::npos)
      throw InputError(lines.location(), "its lines end in carriage returns alone",
                       "convert them with: tr '\\r' '\\n'");
    seen += trim(line).empty() ? 0 : 1;
    for (const char delimiter : {',', ';', '\t', '|'}) {
      Table table = as_header(line, delimiter);
      table.main_column = column_named(table, wanted);
      if (table.main_column == nothing) {
        std::erase(table.columns, "");
        // A row of prose has commas too, so a later line wins only over a title.
        const bool is_wider = table.columns.size() > widest.columns.size();
        if (is_wider && (widest.columns.size() < 2 || widest_at.line == lines.location().line))
          std::tie(widest, widest_at) = std::pair(table, lines.location());
        continue;
      }
      if (std::ranges::count(table.columns, word_id(wanted), word_id) > 1)
        throw InputError(lines.location(), fmt::format("two columns are named {}", excerpt(wanted)), "rename one");
      table_ = std::make_shared<const Table>(std::move(table));
      lines.advance();
      return;
    }
  }
  constexpr std::size_t most_listed = 30;
  widest.columns.resize(std::min(widest.columns.size(), most_listed));
  for (std::string& column : widest.columns) column = excerpt(column);
  throw InputError(
      widest_at,
      fmt::format("the table has no column {}{}", excerpt(wanted),
                  widest.columns.empty() ? ", since it is empty" : "; it has " + join(widest.columns, ", ")),
      cure);
}

std::optional<TableReader::Row> TableReader::next() {
  // With one column there is nothing to part, so a comma needs no quotes.
  const char delimiter = table_->columns.size() == 1 ? '\x1F' : table_->delimiter;
  while (!lines_.peek().empty()) {
    Row row{lines_.location(), std::string(lines_.peek())};
    lines_.advance();
    row.cells = split_plainly(row.source, delimiter);
    if (std::ranges::any_of(row.cells, [](const std::string& cell) { return cell.starts_with('"'); })) {
      RowParser parser(delimiter);
      bool is_valid = parser.read(row.source);
      // Most programs write tab-separated text without quoting it.
      const bool is_unquoted = !is_valid && is_any(delimiter, '\t', '\x1F');
      for (; is_valid && !parser.is_whole && !lines_.peek().empty(); lines_.advance()) {
        row.source += lines_.peek();
        if (row.source.size() > 2 * max_document_bytes) refuse_oversized(row.location);
        is_valid = parser.read(lines_.peek());
      }
      if (!is_unquoted && (!is_valid || !parser.is_whole)) {
        throw InputError(row.location, "the double quotes of this row do not pair up",
                         R"(put the whole cell in quotes, and double those inside it, as in "She said ""no"".")");
      }
      if (!is_unquoted) row.cells = std::move(parser.cells);
    }
    // Files joined with cat repeat their header.
    if (!is_blank(row.cells) && row.cells != table_->columns) return row;
  }
  return std::nullopt;
}

int column_named(const Table& table, std::string_view name) {
  const auto found = std::ranges::find(table.columns, word_id(trim(name)), word_id);
  return found == table.columns.end() ? nothing : static_cast<int>(found - table.columns.begin());
}

void fit_to_header(std::vector<std::string>& cells, const Table& table, const Location& where) {
  while (cells.size() > table.columns.size() && trim(cells.back()).empty()) cells.pop_back();
  if (cells.size() > table.columns.size()) {
    throw InputError(where, fmt::format("the row has {} cells, and the header {}", cells.size(), table.columns.size()),
                     "put double quotes round a cell that holds the delimiter");
  }
  cells.resize(table.columns.size());
}

std::string quoted_cell(std::string_view text) {
  const bool is_plain = text.find_first_of(",;\t\"\r\n") == std::string_view::npos && trim(text) == text;
  return is_plain ? std::string(text) : fmt::format("\"{}\"", replaced(text, "\"", "\"\""));
}

std::string text_cell(std::string_view text) {
  return quoted_cell((starts_like_formula(text) ? "'" : "") + std::string(text));
}

std::string_view cell_text(std::string_view cell) {
  return cell.starts_with('\'') && starts_like_formula(cell.substr(1)) ? cell.substr(1) : cell;
}

}  // namespace reconcile
