#pragma once

#include <vector>

namespace reconcile {

struct WeightedEdge {
  int column = -1;
  double weight = 0;
};

/// The heaviest one-to-one matching of rows to columns: each row's edge, or the default edge if it has none. Few chains
/// overlap, so this searches sparse edges rather than a matrix, and stays quick on a book.
std::vector<WeightedEdge> best_assignment(const std::vector<std::vector<WeightedEdge>>& rows, int columns);

}  // namespace reconcile
