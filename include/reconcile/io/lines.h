#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "reconcile/core/error.h"
#include "reconcile/core/files.h"

namespace reconcile {

/// Streams a file, or standard input, with one line of look-ahead.
class LineReader {
 public:
  explicit LineReader(const std::string& path);

  /// The next line with its line ending; empty at the end. Valid until `advance`. A byte-order mark is skipped.
  std::string_view peek();
  void advance();
  /// Where the line that `peek` gives is.
  [[nodiscard]] const Location& location() const { return location_; }
  /// Whether a pipe has yet to send the next line that is not blank.
  bool would_wait();

 private:
  bool read_more();

  File file_;
  Location location_;
  std::string buffer_;
  std::size_t start_ = 0;
  bool at_end_ = false;
  std::optional<std::string_view> line_;
};

}  // namespace reconcile
