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

  /// The next line with its line ending and without a byte-order mark; empty at the end. Valid until `advance`.
  std::string_view peek();
  void advance();
  /// Where the line that `peek` gives is.
  [[nodiscard]] const Location& location() const { return location_; }

 private:
  File file_;
  Location location_;
  std::unique_ptr<char, void (*)(void*)> buffer_;
  std::size_t capacity_ = 0;
  std::optional<std::string_view> line_;
};

}  // namespace reconcile
