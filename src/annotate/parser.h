#pragma once

#include <span>

#include "reconcile/annotate/network.h"

// A greedy arc-hybrid parser. Heads count from the start of the sentence, whose words are `rows` of `scores`.
namespace reconcile::parser {

constexpr int relations = static_cast<int>(Relation::punct) + 1;
constexpr int child_places = 6;
constexpr int distances = 8;
constexpr int feature_rows = SyntaxNetwork::parser_places + child_places * (relations + 1) + distances;
constexpr int moves = 3;
constexpr int output_rows = moves + 2 * relations;

std::vector<Dependency> parse(const SyntaxNetwork& network, const Matrix& scores, TokenRange rows);

struct Example {
  std::span<const Dependency> gold;
  Matrix& score_gradient;
  SyntaxNetwork& gradient;
  Random& random;
  const Dropout& dropout;
  float exploration;  ///< The chance of following a wrong move, so as to learn to recover from it.
};

/// Parses with a dynamic oracle, and adds the gradient of each move's loss.
void learn(const SyntaxNetwork& network, const Matrix& scores, TokenRange rows, const Example& lesson);

}  // namespace reconcile::parser
