#pragma once

#include <vector>

#include "reconcile/core/options.h"
#include "reconcile/learn/word_vectors.h"
#include "reconcile/recall/target_pairs.h"

namespace reconcile::recall {

enum class WeightShape : std::uint8_t { diagonal, full };
constexpr auto weight_shape_names = names_of<WeightShape>("diagonal", "full");

enum class RankingLoss : std::uint8_t { margin, cross_entropy };
constexpr auto ranking_loss_names = names_of<RankingLoss>("margin", "cross_entropy");

struct EmbeddingSettings {
  WeightShape shape;
  RankingLoss loss;
  int epochs;
  int batch;
  int negatives;  ///< Sampled for each coreferent pair; 0 for all.
  float rate;
  int vector_words;
  VectorLength vector_length;
  bool clamps;  ///< Keeps a diagonal W from going below zero.

  static EmbeddingSettings from(const Options& options);
};

/// A row for each mention: the mean of its words' vectors, then its head's.
Matrix mention_vectors(const Context& context, const Profiles& mentions, const WordVectors& vectors);

/// g(x, y) = -(x - y)' W (x - y). A full W is kept as L L', which keeps g a distance and makes scoring quick.
struct EmbeddingRanker {
  Matrix weights;  ///< One row for a diagonal W, else L.
  float bias = 0;  ///< For cross-entropy only.

  EmbeddingRanker() = default;
  EmbeddingRanker(int size, WeightShape shape);

  /// Maps vectors so that g is minus their squared distance, in which a column of negative weight counts against.
  [[nodiscard]] Matrix transform(const Matrix& vectors) const;
  [[nodiscard]] float score(const Matrix& transformed, int a, int m) const;

  /// The loss of a batch, whose gradient is added to `gradient`. Row i of `to_positive` and of `to_negative` is one
  /// mention's vector less that of a coreferent mention, and less that of another.
  double loss(const Matrix& to_positive, const Matrix& to_negative, RankingLoss kind, EmbeddingRanker& gradient) const;

  /// Keeps the epoch with the best pair F1 on dev.
  static EmbeddingRanker train(const LabelledDocuments& train, const LabelledDocuments& dev, const WordVectors& vectors,
                               const EmbeddingSettings& settings, std::uint64_t seed);

  [[nodiscard]] bool has_size(int size) const { return weights.has_shape(1, size) || weights.has_shape(size, size); }
  void fields(auto& archive) { archive(weights, bias); }
};

/// The width of a mention's vector, padded for the matrix products.
int mention_vector_size(const WordVectors& vectors);

}  // namespace reconcile::recall
