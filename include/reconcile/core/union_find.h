#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace reconcile {

/// Disjoint sets, each named by its lowest member.
class UnionFind {
 public:
  explicit UnionFind(int size) : parent_(size) { std::iota(parent_.begin(), parent_.end(), 0); }

  int find(int item) {
    while (parent_[item] != item) item = parent_[item] = parent_[parent_[item]];
    return item;
  }

  void unite(int left, int right) {
    left = find(left);
    right = find(right);
    parent_[std::max(left, right)] = std::min(left, right);
  }

  /// Each item's set.
  std::vector<int> labels() {
    for (int& parent : parent_) parent = parent_[parent];
    return parent_;
  }

 private:
  std::vector<int> parent_;
};

}  // namespace reconcile
