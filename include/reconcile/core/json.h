#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

#include "reconcile/core/error.h"

// For source files only: the JSON library is slow to compile and no part of our interface.
namespace reconcile {

using Json = nlohmann::ordered_json;

/// Parses text that begins at `start`, refusing deep nesting and a key given twice.
Json parse_json(std::string_view text, const Location& start);

/// With its line feed. Bytes that are not UTF-8, as a file's name may hold, are replaced.
std::string as_line(const Json& json);

}  // namespace reconcile
