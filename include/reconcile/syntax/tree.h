#pragma once

#include <span>
#include <vector>

#include "reconcile/core/document.h"

namespace reconcile {

/// A document's dependencies, indexed for walking down as well as up.
class Tree {
 public:
  explicit Tree(const Document& document);

  [[nodiscard]] int head(int token) const { return dependencies_[token].head; }
  [[nodiscard]] Relation relation(int token) const { return dependencies_[token].relation; }
  [[nodiscard]] int depth(int token) const { return depth_[token]; }
  /// In text order.
  [[nodiscard]] std::span<const int> children(int token) const {
    return {children_.data() + first_child_[token], children_.data() + first_child_[token + 1]};
  }
  /// From the token's first descendant to its last.
  [[nodiscard]] TokenRange extent(int token) const { return extent_[token]; }

  /// The first child with any of the relations, or `nothing`.
  template <class... Relations>
  [[nodiscard]] int child(int token, Relations... relations) const {
    for (const int below : children(token)) {
      if (is_any(relation(below), relations...)) return below;
    }
    return nothing;
  }
  template <class... Relations>
  [[nodiscard]] bool has_child(int token, Relations... relations) const {
    return child(token, relations...) != nothing;
  }
  [[nodiscard]] int subject(int predicate) const { return child(predicate, Relation::nsubj, Relation::nsubj_pass); }

  /// A later conjunct plays the role of the first.
  [[nodiscard]] int first_conjunct(int token) const {
    return relation(token) == Relation::conj && head(token) != nothing ? head(token) : token;
  }
  [[nodiscard]] bool dominates(int above, int below) const;

 private:
  const std::vector<Dependency>& dependencies_;
  std::vector<int> first_child_;
  std::vector<int> children_;
  std::vector<int> depth_;
  std::vector<TokenRange> extent_;
};

/// The highest word of a span, punctuation and function words apart.
int root_of(const Document& document, const Tree& tree, TokenRange range);

}  // namespace reconcile
