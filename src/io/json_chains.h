#pragma once

#include <string>

#include "reconcile/core/json.h"
#include "reconcile/core/text.h"

namespace reconcile {

/// Describes a field of a record that looks like coreference, for one in which none that we know was found.
inline std::string unread_field(const Json& record) {
  for (const auto& [key, value] : record.items()) {
    const std::string name = lower_case(key);
    const auto says = [&](std::string_view part) { return name.find(part) != std::string::npos; };
    const bool is_nested = value.is_structured() && !value.empty() && value.front().is_structured();
    if (is_nested && (says("coref") || says("clusters") || says("chains")))
      return "a field " + excerpt(key) + " in a layout that is not known";
  }
  return {};
}

}  // namespace reconcile
