#pragma once

#include "reconcile/io/lines.h"
#include "reconcile/io/record.h"

namespace reconcile {

/// Streams the rows of a CSV or TSV file, as spreadsheets save them.
class TableReader {
 public:
  struct Row {
    Location location;
    std::string source;
    std::vector<std::string> cells;
  };

  /// Reads up to the header: the first line in which some delimiter sets off the `wanted` column. If there is none, the
  /// error lists the columns, and gives the `cure`.
  TableReader(LineReader& lines, std::string_view wanted, std::string_view cure);

  /// Passes over empty rows.
  std::optional<Row> next();
  [[nodiscard]] const std::shared_ptr<const Table>& table() const { return table_; }

 private:
  LineReader& lines_;
  std::shared_ptr<const Table> table_;
};

/// In any letter case; or `nothing`.
int column_named(const Table& table, std::string_view name);
/// Pads a short row, and refuses a long one.
void fit_to_header(std::vector<std::string>& cells, const Table& table, const Location& where);

/// In quotes, if it needs them.
std::string quoted_cell(std::string_view text);
/// A spreadsheet would run a cell that starts like a formula, so an apostrophe marks it as text.
std::string text_cell(std::string_view text);
/// Without that apostrophe.
std::string_view cell_text(std::string_view cell);

}  // namespace reconcile
