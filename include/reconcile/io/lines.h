#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "reconcile/core/error.h"
#include "reconcile/core/files.h"

struct gzFile_s;

namespace reconcile {

/// Streams a file, which is unpacked if its name ends in ".gz", or standard input, with one line of look-ahead.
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
  /// A longer line is refused as a document over the limit.
  void limit_lines(std::size_t bytes) { longest_line_ = std::min(longest_line_, bytes); }

  /// Some of the bytes that come next, without regard to lines; empty at the end.
  std::string_view peek_bytes();
  void skip_bytes(std::size_t size);

 private:
  bool read_more();
  std::size_t read_block(char* block, std::size_t size);

  File file_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> packed_;
  std::size_t longest_line_;
  Location location_;
  std::string buffer_;
  std::size_t start_ = 0;
  bool at_end_ = false;
  std::optional<std::string_view> line_;
};

}  // namespace reconcile
