#pragma once

#include <array>
#include <span>
#include <string>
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
  std::string_view group;
  std::string_view meaning;
};

std::span<const Feature> all();
std::span<const std::string_view> names();
/// For a feature with more than two.
std::string value_name(const Feature& feature, int value);
/// The Markdown of docs/features.md.
std::string manual_page();

}  // namespace feature

/// Lays a choice of features out in columns: one for a two-valued or numeric feature, one a value for the others.
class RowBuilder {
 public:
  explicit RowBuilder(const std::vector<int>& features);
  [[nodiscard]] Row encode(const Pair& pair) const;

  struct Column {
    int place;  ///< In a row.
    std::string name;
  };
  /// Those of the chosen features, after the bias.
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }

 private:
  Row chosen_;
  std::vector<Column> columns_;
};
}  // namespace reconcile
