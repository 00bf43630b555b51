#pragma once

#include <vector>

#include "reconcile/learn/recurrent_block.h"

namespace reconcile {

/// The dense weights that the tagger, name finder and parser share. One product over a word's state gives its tag
/// scores, its name scores, and its share of the parser's hidden layer for each place that it may stand in.
struct SyntaxNetwork {
  static constexpr int tag_columns = 64;
  static constexpr int name_columns = 80;
  static constexpr int parser_places = 5;
  static constexpr int first_name_column = tag_columns;
  static constexpr int first_parser_column = tag_columns + name_columns;

  Matrix from_vectors;
  std::vector<RecurrentBlock> blocks;
  Matrix heads;
  Matrix head_bias;
  Matrix parser_features;  ///< Hidden-layer rows for empty places, children's relations and distance.
  Matrix parser_outputs;   ///< A row for each move, then for each relation of a left arc and of a right arc.

  PackedMatrix packed_from_vectors;
  PackedMatrix packed_heads;
  std::array<Matrix, 2> packed_relations;  ///< A column for each relation of a left arc, and of a right one.

  SyntaxNetwork() = default;
  SyntaxNetwork(int vector_size, int width, int depth, int hidden_size, Random& random);

  [[nodiscard]] int width() const { return from_vectors.columns; }
  [[nodiscard]] int hidden() const { return parser_outputs.columns; }
  std::vector<Matrix*> matrices();
  /// Readies the finished weights for quick products.
  void pack();

  [[nodiscard]] bool is_valid() const;
  void fields(auto& archive) { archive(from_vectors, blocks, heads, head_bias, parser_features, parser_outputs); }
};

}  // namespace reconcile
