#pragma once

#include <span>
#include <vector>

#include "reconcile/learn/optimiser.h"
#include "reconcile/learn/packed_matrix.h"
#include "reconcile/ranker/candidates.h"
#include "reconcile/ranker/context_encoder.h"

namespace reconcile::ranker {

using PairRows = std::span<const std::uint16_t>;

/// A mention's features, word vectors and context give its hidden vector. One product then gives its share of the pair
/// layer as an antecedent and as an anaphor, the two sides of a bilinear term, and its own scores.
struct Network {
  static constexpr int pair_width = 64;
  static constexpr int bilinear_width = 32;
  enum Column {
    as_antecedent = 0,
    as_anaphor = pair_width,
    bilinear_antecedent = 2 * pair_width,
    bilinear_anaphor = bilinear_antecedent + bilinear_width,
    new_entity = bilinear_anaphor + bilinear_width,
    in_chain,   ///< The log odds that it corefers with anything.
    referring,  ///< The log odds that it is a mention at all, if only a singleton.
    columns = new_entity + matrix_alignment
  };

  ByteMatrix stored_mention_embeddings;
  Matrix mention_embeddings;  ///< Only while it learns.
  Matrix pair_embeddings;
  Matrix from_vectors;
  Matrix outputs;
  Matrix output_bias;
  Matrix pair_weights;
  ContextEncoder context;
  PackedMatrix packed_from_vectors;  ///< Made once training is over.
  PackedMatrix packed_outputs;
  AlignedVector<std::int16_t>
      packed_pairs;  ///< In units of `pair_step`. Half the size, and so more often in the cache.
  float pair_step = 0;

  Network() = default;
  Network(int mention_features, int vector_size, int width, Random& random);

  [[nodiscard]] int width() const { return outputs.rows; }
  std::vector<Matrix*> dense_matrices();

  std::vector<std::pair<std::string, Matrix*>> named_matrices() {
    return {{"mention_embeddings", &mention_embeddings},
            {"pair_embeddings", &pair_embeddings},
            {"from_vectors", &from_vectors},
            {"outputs", &outputs},
            {"output_bias", &output_bias},
            {"pair_weights", &pair_weights}};
  }

  void start_learning();
  /// Readies the finished weights for quick products.
  void pack();

  /// `rows` holds equally many for each mention. Those of -1 are skipped.
  void encode(std::span<const int> rows, const Matrix& vectors, const Words& words, Matrix& hidden,
              ContextEncoder::Trace& trace, const RecurrentBlock::Noise* noise = nullptr) const;
  void project(const Matrix& hidden, Matrix& projected) const;

  /// `a` and `m` are rows of the projection. Leaves the pair layer's activations in `hidden`.
  float score(const float* a, const float* m, PairRows features, float* hidden) const;
  /// Adds the gradient of `error` times that score.
  void backward(const float* a, const float* m, PairRows features, const float* hidden, float error, float* of_a,
                float* of_m, Network& gradient) const;

  [[nodiscard]] bool fits(int mention_features, int vector_size) const;
};

/// A network as a model file holds it, with its two tables in one byte a value.
struct StoredNetwork {
  ByteMatrix pair_embeddings;
  Network rest;

  StoredNetwork() = default;
  explicit StoredNetwork(Network network);
  [[nodiscard]] Network expanded() &&;

  [[nodiscard]] bool is_valid() const {
    return rest.stored_mention_embeddings.is_valid() && pair_embeddings.is_valid();
  }
  void fields(auto& archive) {
    archive(rest.stored_mention_embeddings, pair_embeddings, rest.from_vectors, rest.outputs, rest.output_bias,
            rest.pair_weights);
  }
};

}  // namespace reconcile::ranker
