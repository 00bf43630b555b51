#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reconcile/io/record.h"

namespace reconcile {

struct InputOptions {
  std::optional<Format> format;      ///< By default, from each file's extension or first lines.
  std::vector<std::string> include;  ///< Globs, of which each file found in a folder must match one.
  std::string text_field;            ///< The key or column that holds the text, if it is not "text".
  bool prefers_stand_off = true;     ///< In a folder, an ".ann" file is read in place of its ".txt".
};

/// The files named, and those of known extensions in the folders named, sorted. One warning counts what was passed
/// over. An entry that cannot be looked into is listed too, so that opening it fails by name when its turn comes.
std::vector<std::string> find_files(const std::vector<std::string>& paths, const InputOptions& options);

/// The hidden file in an output folder that says what each output was made from.
constexpr std::string_view ledger_name = ".reconcile-done";

}  // namespace reconcile
