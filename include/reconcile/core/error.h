#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace reconcile {

struct Location {
  std::string file;
  std::size_t line = 0;  ///< From 1; 0 when the whole file is meant.

  [[nodiscard]] std::string str() const { return line == 0 ? file : file + ":" + std::to_string(line); }
};

/// Bad input, with where it is and how to cure it. Exit status 1.
class InputError : public std::runtime_error {
 public:
  InputError(const Location& where, std::string_view problem, std::string_view hint)
      : std::runtime_error((where.file.empty() ? "" : where.str() + ": ") + std::string(problem) +
                           "\n  hint: " + std::string(hint)) {}
};

/// A command line that makes no sense. Exit status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace reconcile
