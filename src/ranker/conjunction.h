#pragma once

#include <algorithm>
#include <array>

#include "reconcile/ranker/document_features.h"

// Values that carry their ranges in their types, so that the compiler can lay out a row for each combination.
namespace reconcile::ranker {

template <int... sizes>
struct Conjunction {
  static constexpr std::array<int, 9> parts{sizes...};
  static constexpr int rows = (sizes * ...);
  int row;
};

/// A number or an enum, from its first value to `last`. Others count as the nearer end.
template <auto last>
Conjunction<static_cast<int>(last) + 1> up_to(auto value) {
  return {std::clamp(static_cast<int>(value), 0, static_cast<int>(last))};
}

inline Conjunction<2> as_part(bool flag) { return {flag ? 1 : 0}; }
inline auto as_part(Kind kind) { return up_to<they>(kind); }
template <int size>
Conjunction<size> as_part(Conjunction<size> part) {
  return part;
}

template <class... Parts>
auto combine(Parts... parts) {
  Conjunction<decltype(as_part(parts))::rows...> all{0};
  ((all.row = all.row * decltype(as_part(parts))::rows + as_part(parts).row), ...);
  return all;
}

}  // namespace reconcile::ranker
