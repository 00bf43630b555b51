#pragma once

#include <array>

#include "reconcile/learn/packed_matrix.h"
#include "reconcile/learn/tensor_file.h"
#include "reconcile/ranker/ranking.h"

namespace reconcile::accurate {

/// An affine map with a row of weights for each input. Stored in bytes.
struct Dense {
  ByteMatrix stored;
  Matrix bias;
  Matrix weights;
  PackedMatrix packed;

  [[nodiscard]] Matrix operator()(const Matrix& inputs) const;
  [[nodiscard]] bool has_shape(int inputs, int outputs) const {
    return stored.is_valid() && stored.rows() == inputs && stored.columns == outputs && bias.has_shape(1, outputs);
  }
  void fields(auto& archive) { archive(stored, bias); }
};

/// What the head keeps of the encoder's states, a row for each word.
struct WordStates {
  Matrix words;
  Matrix meanings;
};

/// The layers that feed the encoder's states to a ranker. scripts/accurate/head.py has the same ones.
struct Head {
  static constexpr int word_width = 256;
  static constexpr int mention_width = 256;
  static constexpr int match_width = 128;
  static constexpr int boundary_width = 64;

  Dense word;
  Dense meaning;
  Dense mention;
  Dense outputs;
  Dense match;
  Dense boundary_keys;
  Matrix boundary_embeddings;
  Matrix boundary_weights;

  static Head read(const TensorReader& tensors);
  /// Call once `fits` holds.
  void expand(bool in_bytes);
  [[nodiscard]] bool fits(int state_width, int ranker_width) const;

  /// `states` has a row of the encoder's for each word.
  [[nodiscard]] WordStates keep(const Matrix& states) const;

  struct Ranked {
    ranker::Ranking ranking;
    Matrix boundary_queries;
  };
  [[nodiscard]] Ranked rank(const ranker::Weights& weights, const ranker::DocumentFeatures& described,
                            const WordStates& states, const ranker::RankOptions& options = {}) const;

  void fields(auto& archive) {
    archive(word, meaning, mention, outputs, match, boundary_keys, boundary_embeddings, boundary_weights);
  }
};

}  // namespace reconcile::accurate
