#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "reconcile/core/text.h"

namespace reconcile {

/// The names of an enum's values, in the enum's order.
template <class Enum, std::size_t size>
struct Names {
  std::array<std::string_view, size> names;

  [[nodiscard]] constexpr std::string_view operator[](Enum value) const {
    return names[static_cast<std::size_t>(value)];
  }
  [[nodiscard]] constexpr std::optional<Enum> find(std::string_view name) const {
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) return std::nullopt;
    return static_cast<Enum>(found - names.begin());
  }
  [[nodiscard]] std::string choices() const { return join(names, ", "); }
};

template <class Enum, class... Strings>
constexpr Names<Enum, sizeof...(Strings)> names_of(Strings... names) {
  return {{names...}};
}

/// The size of a container as an int, the type of every token and mention index.
template <class Container>
constexpr int count(const Container& container) {
  return static_cast<int>(std::size(container));
}

}  // namespace reconcile
