#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "reconcile/mentions/profile.h"
#include "reconcile/pairwise/row.h"

namespace reconcile {

/// What the rule resolver and other whole-document passes decided, for the features that report it.
struct Hints {
  std::vector<int> chain;               ///< Each mention's chain by the rules.
  std::vector<int> pronoun_antecedent;  ///< By the rules, or `nothing`.
  std::vector<int> previous_of_class;   ///< The nearest earlier mention with the same first class.
};

/// An earlier mention `a` and a later one `m`, with the facts that many features share.
struct Pair {
  Pair(const Context& document, const Profiles& mentions, const Hints& decisions, int earlier, int later);

  const Context& context;
  const Hints& hints;
  int a_index;
  int m_index;
  const Profile& a;
  const Profile& m;
  bool is_apposition = false;
  bool is_predication = false;
  bool is_quantity = false;
  bool is_alias = false;

  /// Whether syntax says outright that the two are one.
  [[nodiscard]] bool is_equated() const { return is_apposition || is_predication || is_quantity; }
};

namespace feature {

/// One of the constants below, an index, or a number.
using Value = float;
constexpr Value compatible = 0;
constexpr Value incompatible = 1;
constexpr Value undecided = 2;
constexpr Value same = 3;
constexpr Value yes = compatible;
constexpr Value no = incompatible;

constexpr int total = 61;
constexpr int numeric = 0;

struct Feature {
  std::string_view name;
  int values;  ///< How many it can take, or `numeric`.
  Value (*of)(const Pair&);
};

const std::array<Feature, total>& all();
std::span<const std::string_view> names();

// Those that the rule resolver uses.
Value pro_comp(const Pair& pair);
Value pn_str(const Pair& pair);
Value words_str(const Pair& pair);
Value modifier(const Pair& pair);
Value gender(const Pair& pair);
Value number(const Pair& pair);
Value animacy(const Pair& pair);
Value syntax(const Pair& pair);
Value word_net_class(const Pair& pair);

}  // namespace feature

/// Lays a choice of features out in columns: one for a two-valued or numeric feature, one a value for the others.
class Encoder {
 public:
  explicit Encoder(const std::vector<int>& features);
  [[nodiscard]] Row encode(const Pair& pair) const;
  /// With the bias.
  [[nodiscard]] int columns_used() const { return columns_used_; }

 private:
  Row chosen_;
  int columns_used_ = 1;
};
}  // namespace reconcile
