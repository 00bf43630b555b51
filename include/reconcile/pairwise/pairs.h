#pragma once

#include <vector>

#include "reconcile/mentions/profile.h"

namespace reconcile {

enum class PairScheme : std::uint8_t { smart, all, soon };
constexpr auto pair_scheme_names = names_of<PairScheme>("smart", "all", "soon");

struct PairGenerator {
  PairScheme scheme = PairScheme::smart;
  int window = 2000;  ///< The most mentions to look back, which keeps a long document linear.

  int most = 300;  ///< For SmartPG. Only text with few sentence breaks has more within reach.

  /// SmartPG's reach in sentences: for any mention, for a definite one, and between names or first persons.
  int near = 2;
  int definite = 6;
  int far = 20;

  /// The earlier mentions to pair with `anaphor`, nearest first. `entity_of` is the key in training, and otherwise
  /// empty. Returns false if `window` or `most` cut SmartPG short.
  bool antecedents(const Profiles& mentions, int anaphor, const std::vector<int>& entity_of,
                   std::vector<int>& found) const;
};

}  // namespace reconcile
