#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace reconcile {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// The path that means standard input or output.
constexpr std::string_view standard_stream = "-";

File open_for_reading(const std::string& path);
std::string read_file(const std::string& path);

/// A whole UTF-8 file without its byte-order mark.
std::string read_text_file(const std::string& path);

/// Standard output, or a file that appears under its name only once it is whole.
class Output {
 public:
  explicit Output(const std::string& path);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  void write(std::string_view bytes);
  void commit();

  /// Removes the temporary file of an interrupted run. Safe in a signal handler.
  static void abandon_current();

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::string temporary_;
  File file_;
};

void write_file(const std::string& path, std::string_view bytes);

}  // namespace reconcile
