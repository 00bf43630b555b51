#include "reconcile/annotate/network.h"

#include <cmath>

#include "parser.h"

namespace reconcile {

SyntaxNetwork::SyntaxNetwork(int vector_size, int width, int depth, int hidden_size, Random& random)
    : from_vectors(vector_size, width),
      heads(width, first_parser_column + parser_places * hidden_size),
      head_bias(1, heads.columns),
      parser_features(parser::feature_rows, hidden_size),
      parser_outputs(parser::output_rows, hidden_size) {
  from_vectors.randomise(random, 0.05F);
  for (int i = 0; i < depth; ++i) blocks.emplace_back(width, random);
  heads.randomise(random, 0.3F / std::sqrt(static_cast<float>(width)));
  parser_features.randomise(random, 0.1F);
  parser_outputs.randomise(random, 0.05F);
}

std::vector<Matrix*> SyntaxNetwork::matrices() {
  std::vector<Matrix*> all{&heads, &from_vectors, &head_bias, &parser_features, &parser_outputs};
  for (RecurrentBlock& block : blocks)
    all.insert(all.end(), {&block.window, &block.expand, &block.bias, &block.project});
  return all;
}

void SyntaxNetwork::pack() {
  packed_from_vectors = PackedMatrix(from_vectors);
  packed_heads = PackedMatrix(heads);
  for (RecurrentBlock& block : blocks) block.pack();
  for (const int side : {0, 1}) {
    Matrix rows(round_up(parser::relations, matrix_alignment), hidden());
    std::copy_n(parser_outputs[parser::moves + side * parser::relations], parser::relations * hidden(), rows[0]);
    packed_relations[side] = rows.transposed();
  }
}

bool SyntaxNetwork::is_valid() const {
  const int outputs = first_parser_column + parser_places * hidden();
  return width() > 0 && hidden() > 0 && width() % matrix_alignment == 0 && hidden() % matrix_alignment == 0 &&
         from_vectors.has_shape(from_vectors.rows, width()) && heads.has_shape(width(), outputs) &&
         head_bias.has_shape(1, outputs) && parser_features.has_shape(parser::feature_rows, hidden()) &&
         parser_outputs.has_shape(parser::output_rows, hidden()) &&
         std::ranges::all_of(blocks, [&](const RecurrentBlock& block) { return block.has_width(width()); });
}

}  // namespace reconcile
