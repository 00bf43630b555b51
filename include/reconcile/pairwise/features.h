#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "reconcile/pairwise/row.h"
#include "reconcile/rules/pair_tests.h"

namespace reconcile {

namespace feature {

/// Of the features and the rules behind them; see `FeatureSet`.
constexpr int version = 1;
constexpr int numeric = 0;

struct Feature {
  std::string_view name;
  int values;  ///< How many it can take, or `numeric`.
  Value (*of)(const Pair&);
};

std::span<const Feature> all();
std::span<const std::string_view> names();

}  // namespace feature

/// Lays a choice of features out in columns: one for a two-valued or numeric feature, one a value for the others.
class RowBuilder {
 public:
  explicit RowBuilder(const std::vector<int>& features);
  [[nodiscard]] Row encode(const Pair& pair) const;
  /// With the bias.
  [[nodiscard]] int columns_used() const { return columns_used_; }

 private:
  Row chosen_;
  int columns_used_ = 1;
};
}  // namespace reconcile
