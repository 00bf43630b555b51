#include <fmt/format.h>

#include "formats.h"
#include "reconcile/io/table.h"

// The rows of a table as documents.
namespace reconcile {
namespace {

/// How many of the table's columns pass through. Our own two from an earlier run are replaced.
int passing_columns(const Table& table) {
  const int size = count(table.columns);
  const bool ends_in_ours = size > 2 && table.columns[size - 2] == "resolved" && table.columns[size - 1] == "entities";
  return ends_in_ours && table.main_column < size - 2 ? size - 2 : size;
}

std::string row_of(const std::vector<std::string>& cells, const Record& record) {
  return join(cells, {&record.delimiter, 1}) + "\n";
}

}  // namespace

void parse_row(Record& record, Depth /*depth*/) {
  const Table& table = *record.table;
  fit_to_header(record.cells, table, record.location);
  const int id = column_named(table, "id");
  record.document.name = id != nothing && !record.cells[id].empty()
                             ? record.cells[id]
                             : fmt::format("{}:{}", default_name(record), record.place);
  read_field(record, record.cells[table.main_column]);
}

std::string row_table_head(const Record& first) {
  std::vector<std::string> columns;
  if (!first.table) columns = {"id", "text"};
  for (int i = 0; first.table && i < passing_columns(*first.table); ++i) {
    const std::string& column = first.table->columns[i];
    columns.push_back(quoted_cell(is_any(column, "resolved", "entities") ? "input_" + column : column));
  }
  columns.insert(columns.end(), {"resolved", "entities"});
  return row_of(columns, first);
}

std::string write_row(const Record& record, const Resolution& found, const WriteOptions& options) {
  const Document& document = record.document;
  std::vector<std::string> cells;
  if (!record.table) cells = {text_cell(document.name), text_cell(document.original_text())};
  for (int i = 0; record.table && i < passing_columns(*record.table); ++i)
    cells.push_back(quoted_cell(record.cells[i]));
  cells.push_back(text_cell(rewritten(document, found, options.rewriting)));
  cells.push_back(quoted_cell(entities_json(document, found, options)));
  return row_of(cells, record);
}

}  // namespace reconcile
