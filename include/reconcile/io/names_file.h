#pragma once

#include <string>
#include <vector>

#include "reconcile/core/document.h"

namespace reconcile {

/// A row of the user's table of names.
struct ListedName {
  KnownEntity entity;
  std::vector<std::string> aliases;
};

/// Rows that repeat a name, as a table of several documents' entities does, are one unless their keys differ.
std::vector<ListedName> read_names_file(const std::string& path);

/// As the table and the outputs spell it.
std::string_view known_type_name(NameType type);

}  // namespace reconcile
