#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reconcile/core/files.h"

namespace reconcile {

/// Standard output, or a file that appears under its name only once it is whole, with the mode of any that it replaces.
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
  int open_temporary();
  [[noreturn]] void fail() const;

  std::string name_;
  std::string target_;  ///< Past any symbolic links.
  std::string temporary_;
  File file_;
  bool is_terminal_ = false;
};

void write_file(const std::string& path, std::string_view bytes);
void make_folders(const std::string& path);

/// Throws if writing `output` would replace or feed one of the inputs. Either may be a redirected standard stream.
void refuse_overwriting(const std::vector<std::string>& input_files, const std::string& output);

}  // namespace reconcile
