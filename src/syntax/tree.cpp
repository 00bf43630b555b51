#include "reconcile/syntax/tree.h"

#include <numeric>

namespace reconcile {

Tree::Tree(const Document& document)
    : dependencies_(document.dependencies),
      first_child_(document.size() + 2),
      children_(document.size()),
      depth_(document.size()),
      extent_(document.size()) {
  std::vector<int> order;
  for (int token = 0; token < document.size(); ++token) {
    extent_[token] = {token, token + 1};
    if (head(token) == nothing) {
      order.push_back(token);
    } else {
      ++first_child_[head(token) + 2];
    }
  }
  std::partial_sum(first_child_.begin(), first_child_.end(), first_child_.begin());
  for (int token = 0; token < document.size(); ++token) {
    if (head(token) != nothing) children_[first_child_[head(token) + 1]++] = token;
  }
  for (int i = 0; i < count(order); ++i) {
    for (const int below : children(order[i])) {
      depth_[below] = depth_[order[i]] + 1;
      order.push_back(below);
    }
  }
  for (auto token = order.rbegin(); token != order.rend(); ++token) {
    if (head(*token) == nothing) continue;
    TokenRange& above = extent_[head(*token)];
    above = {std::min(above.begin, extent_[*token].begin), std::max(above.end, extent_[*token].end)};
  }
}

bool Tree::dominates(int above, int below) const {
  if (!extent(above).contains(below)) return false;
  while (depth(below) > depth(above)) below = head(below);
  return below == above;
}

int root_of(const Document& document, const Tree& tree, TokenRange range) {
  const auto rank = [&](int token) {
    const Tag tag = document.tags[token];
    const bool is_function_word = is_punctuation(tag) || is_any(tag, Tag::POS, Tag::CC, Tag::IN, Tag::TO) ||
                                  is_any(tree.relation(token), Relation::det, Relation::nmod_poss);
    return tree.depth(token) + (is_function_word ? 2 * max_nesting : 0);
  };
  int root = range.begin;
  for (int token = range.begin + 1; token < range.end; ++token) {
    // Among sisters the last heads an English noun phrase, but a later conjunct or modifier does not.
    const bool follows_head = token > tree.head(token) && tree.head(token) != nothing;
    if (rank(token) < rank(root) || (rank(token) == rank(root) && !follows_head)) root = token;
  }
  return root;
}

}  // namespace reconcile
