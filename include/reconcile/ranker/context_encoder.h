#pragma once

#include <vector>

#include "reconcile/learn/feature_index.h"
#include "reconcile/learn/recurrent_block.h"
#include "reconcile/ranker/passages.h"

namespace reconcile::ranker {

/// Sets each row of `sums` from its equal share of `rows`, passing over any of -1. The table is `learning` if that has
/// rows, and else `stored`.
void sum_embeddings(const Matrix& learning, const ByteMatrix& stored, std::span<const int> rows, Matrix& sums);

/// Recurrent blocks that read a passage across its sentences. The states of a mention's words add to its hidden vector.
struct ContextEncoder {
  static constexpr int feature_version = 1;

  FeatureIndex vocabulary;
  ByteMatrix stored_embeddings;
  Matrix embeddings;  ///< Only while it learns.
  Matrix from_vectors;
  std::vector<RecurrentBlock> blocks;
  Matrix to_mentions;
  Matrix to_teacher;  ///< Only while it learns: its guess at a teacher's word states.
  PackedMatrix packed_from_vectors;
  PackedMatrix packed_to_mentions;

  /// What the backward pass needs of the forward one.
  struct Trace {
    std::vector<RecurrentBlock::Trace> blocks;
    Matrix states;  ///< Normalised.
    std::vector<float> scales;
    Matrix gathered;  ///< For each mention, the states of its places.
  };

  struct Shape {
    int width;
    int depth;
    int vector_size;
    int mention_width;
    int teacher_width;
  };

  ContextEncoder() = default;
  ContextEncoder(FeatureIndex features, const Shape& shape, Random& random);

  [[nodiscard]] bool exists() const { return !blocks.empty(); }
  [[nodiscard]] int width() const { return from_vectors.columns; }
  std::vector<Matrix*> dense_matrices();

  /// Adds to `hidden`, which has a row for each of the words' mentions.
  void forward(const Words& words, Matrix& hidden, Trace& trace, const RecurrentBlock::Noise* noise) const;
  /// `of_states` comes with the gradient of any loss on the states themselves, and leaves with that of the embeddings.
  void backward(const Words& words, const Trace& trace, const Matrix& of_hidden, const Dropout& dropout,
                Matrix& of_states, ContextEncoder& gradient) const;

  void start_learning();
  /// Stores the embeddings in bytes, and readies the rest for quick products.
  void finish();

  [[nodiscard]] bool fits(int vector_size, int mention_width) const;
  void fields(auto& archive) { archive(vocabulary, stored_embeddings, from_vectors, blocks, to_mentions); }
};

}  // namespace reconcile::ranker
