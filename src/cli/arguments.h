#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reconcile/core/error.h"
#include "reconcile/core/names.h"
#include "reconcile/io/reader.h"

namespace reconcile::cli {

struct Flag {
  enum class Takes : std::uint8_t { nothing, one, one_each_time, several };

  const char* name;  ///< "output,o" has a short form too.
  Takes takes;
  const char* value_name;
  const char* help;
  /// The usual values, from the table of the thing that it chooses. They end the help, and shells offer them.
  std::vector<std::string> (*choices)() = nullptr;

  [[nodiscard]] std::string description() const;
};

template <auto& table>
std::vector<std::string> names_in() {
  if constexpr (requires { table(); }) {
    const auto names = table();
    return {names.begin(), names.end()};
  } else {
    return {table.names.begin(), table.names.end()};
  }
}

/// A parsed command line. Every getter throws UsageError for a value that it cannot take.
class Arguments {
 public:
  Arguments(const std::vector<Flag>& flags, const std::vector<std::string>& words);

  [[nodiscard]] const std::vector<std::string>& positional() const { return positional_; }
  [[nodiscard]] bool has(const std::string& name) const { return values_.contains(name); }
  [[nodiscard]] std::vector<std::string> list(const std::string& name) const;
  [[nodiscard]] std::string text(const std::string& name, std::string_view fallback) const;
  [[nodiscard]] std::optional<int> integer(const std::string& name, int least) const;
  [[nodiscard]] std::optional<double> probability(const std::string& name) const;

  template <class Enum, std::size_t size>
  [[nodiscard]] std::optional<Enum> choice(const std::string& name, const Names<Enum, size>& table) const {
    if (!has(name)) return std::nullopt;
    if (const std::optional<Enum> found = table.find(text(name, ""))) return found;
    refuse(name, "one of " + table.choices());
  }

  /// For a flag that may be repeated, and takes several values with commas between.
  template <class Enum, std::size_t size>
  [[nodiscard]] std::vector<Enum> choices(const std::string& name, const Names<Enum, size>& table) const {
    std::vector<Enum> chosen;
    std::vector<std::string_view> values;
    for (const std::string& listed : list(name)) {
      split(listed, ',', values);
      for (const std::string_view value : values) {
        const std::optional<Enum> found = table.find(value);
        if (!found) throw UsageError("--" + name + " takes " + table.choices() + ", not " + excerpt(value));
        chosen.push_back(*found);
      }
    }
    return chosen;
  }

  [[nodiscard]] InputOptions input_options() const;
  [[nodiscard]] std::optional<Format> output_format() const;
  [[nodiscard]] std::string output() const { return text("output", standard_stream); }

 private:
  [[nodiscard]] std::optional<Format> format(const std::string& name,
                                             const std::vector<std::string_view>& choices) const;
  [[noreturn]] void refuse(const std::string& name, std::string_view wanted) const;

  std::vector<std::string> positional_;
  std::map<std::string, std::vector<std::string>> values_;
};

std::string describe_flags(const std::vector<Flag>& flags);

}  // namespace reconcile::cli
