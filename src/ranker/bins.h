#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

namespace reconcile::ranker {

inline int by_magnitude(int value, int most) {
  return std::min(static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(value, 0)))), most);
}

/// In steps of the log odds.
inline int by_odds(float probability, float step) {
  constexpr float least = 0.001F;
  const float bounded = std::clamp(probability, least, 1 - least);
  return static_cast<int>(std::floor(std::log(bounded / (1 - bounded)) / step));
}

}  // namespace reconcile::ranker
