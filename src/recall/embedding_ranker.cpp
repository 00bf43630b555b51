#include "reconcile/recall/embedding_ranker.h"

#include <cmath>

#include "reconcile/core/log.h"
#include "reconcile/learn/linear_model.h"
#include "reconcile/mentions/relations.h"

namespace reconcile::recall {
namespace {

RECONCILE_VECTORISED float squared_distance(const float* left, const float* right, int size) {
  float sum = 0;
  for (int i = 0; i < size; ++i) sum += (left[i] - right[i]) * (left[i] - right[i]);
  return sum;
}

RECONCILE_VECTORISED float signed_distance(const float* left, const float* right, const float* signs, int size) {
  float sum = 0;
  for (int i = 0; i < size; ++i) sum += std::copysign((left[i] - right[i]) * (left[i] - right[i]), signs[i]);
  return sum;
}

struct Triple {
  int document;
  int mention;
  int positive;
  int negative;
};

std::vector<Triple> sample_triples(const LabelledDocuments& documents, int negatives, Random& random) {
  std::vector<Triple> triples;
  std::vector<int> coreferent;
  std::vector<int> others;
  for (int d = 0; d < count(documents); ++d) {
    const LabelledDocument& document = documents[d];
    for (int m = 0; m < count(document.mentions); ++m) {
      coreferent.clear();
      others.clear();
      for (int other = 0; other < count(document.mentions) && document.entity_of[m] != nothing; ++other) {
        if (is_target_pair(document.mentions[other], document.mentions[m]))
          (document.corefer(other, m) ? coreferent : others).push_back(other);
      }
      const int each = negatives == 0 ? count(others) : negatives;
      for (int i = 0; i < count(coreferent) * each && !others.empty(); ++i)
        triples.push_back({d, m, coreferent[i / each], negatives == 0 ? others[i % each] : random.pick(others)});
    }
  }
  random.shuffle(triples);
  return triples;
}

double best_f1(const EmbeddingRanker& ranker, const LabelledDocuments& documents, const WordVectors& vectors) {
  std::vector<ScoredPair> pairs;
  for (const LabelledDocument& document : documents) {
    const Matrix transformed = ranker.transform(mention_vectors(document.context, document.mentions, vectors));
    for (int m = 0; m < transformed.rows; ++m) {
      for (int a = 0; a < m; ++a) {
        if (is_target_pair(document.mentions[a], document.mentions[m]))
          pairs.push_back({ranker.score(transformed, a, m), document.corefer(a, m)});
      }
    }
  }
  const float cutoff = best_cutoff(pairs);
  double found = 0;
  double either = 0;
  for (const auto [score, is_positive] : pairs) {
    found += is_positive && score >= cutoff ? 2 : 0;
    either += (is_positive ? 1 : 0) + (score >= cutoff ? 1 : 0);
  }
  return found / std::max(either, 1.0);
}

}  // namespace

EmbeddingSettings EmbeddingSettings::from(const Options& options) {
  const WeightShape shape = options.choice("weights", weight_shape_names, WeightShape::diagonal);
  return {shape,
          options.choice("loss", ranking_loss_names, RankingLoss::margin),
          options.integer("epochs", 6, 1, 1000),
          options.integer("batch", 100, 1, 100000),
          options.integer("negatives", 5, 0, 1000),
          static_cast<float>(options.number("rate", shape == WeightShape::full ? 0.005 : 0.1, 1e-6, 10)),
          options.integer("vector_words", 60000, 1, 10000000),
          options.flag("normalise", true) ? VectorLength::unit : VectorLength::as_given,
          options.flag("clamp", true)};
}

int mention_vector_size(const WordVectors& vectors) {
  return (2 * vectors.dimensions() + matrix_alignment - 1) / matrix_alignment * matrix_alignment;
}

Matrix mention_vectors(const Context& context, const Profiles& mentions, const WordVectors& vectors) {
  constexpr int most_words = 50;
  Matrix matrix(count(mentions), mention_vector_size(vectors));
  std::vector<int> rows;
  for (int m = 0; m < matrix.rows; ++m) {
    const TokenRange range = mentions[m].range;
    rows.clear();
    for (int token = range.begin; token < std::min(range.end, range.begin + most_words); ++token) {
      if (const int row = vectors.find(context.document.form(token)); row >= 0) rows.push_back(row);
    }
    for (const int row : rows) vectors.add_to(matrix[m], row, 1.0F / static_cast<float>(rows.size()));
    float* head = matrix[m] + vectors.dimensions();
    const int head_row = vectors.find(context.document.form(mentions[m].head));
    vectors.add_to(head, head_row);
    // With zeros, any two unknown heads would be the closest pair of all.
    Random random(mentions[m].head_word);
    const float size = 1 / std::sqrt(static_cast<float>(vectors.dimensions()));
    for (int i = 0; i < vectors.dimensions() && head_row < 0; ++i) head[i] = random.chance(0.5F) ? size : -size;
  }
  return matrix;
}

EmbeddingRanker::EmbeddingRanker(int size, WeightShape shape) : weights(shape == WeightShape::full ? size : 1, size) {
  for (int i = 0; i < size; ++i) weights[shape == WeightShape::full ? i : 0][i] = 1;
}

Matrix EmbeddingRanker::transform(const Matrix& vectors) const {
  Matrix transformed(vectors.rows, vectors.columns);
  if (weights.rows > 1) {
    multiply_add(transformed, vectors, weights);
    return transformed;
  }
  std::vector<float> scales(vectors.columns);
  std::ranges::transform(weights.values, scales.begin(), [](float weight) { return std::sqrt(std::abs(weight)); });
  for (int row = 0; row < vectors.rows; ++row) {
    for (int i = 0; i < vectors.columns; ++i) transformed[row][i] = vectors[row][i] * scales[i];
  }
  return transformed;
}

float EmbeddingRanker::score(const Matrix& transformed, int a, int m) const {
  if (weights.rows == 1) return -signed_distance(transformed[a], transformed[m], weights[0], transformed.columns);
  return -squared_distance(transformed[a], transformed[m], transformed.columns);
}

double EmbeddingRanker::loss(const Matrix& to_positive, const Matrix& to_negative, RankingLoss kind,
                             EmbeddingRanker& gradient) const {
  const int size = to_positive.columns;
  const std::array differences{&to_positive, &to_negative};
  std::array mapped{transform(to_positive), transform(to_negative)};
  const std::vector<float> origin(size);
  const auto length = [&](const float* vector) {
    return weights.rows == 1 ? signed_distance(vector, origin.data(), weights[0], size) : dot(vector, vector, size);
  };
  double total = 0;
  for (int row = 0; row < to_positive.rows; ++row) {
    const float near = length(mapped[0][row]);
    const float far = length(mapped[1][row]);
    // The loss's slope in each of the two distances.
    std::array<float, 2> slopes{};
    if (kind == RankingLoss::cross_entropy) {
      total += std::log1p(std::exp(near - bias)) + std::log1p(std::exp(bias - far));
      slopes = {logistic(near - bias), -logistic(bias - far)};
      gradient.bias -= slopes[0] + slopes[1];
    } else if (1 + near - far > 0) {
      total += 1 + near - far;
      slopes = {1, -1};
    }
    for (const int side : {0, 1}) {
      const float* difference = (*differences[side])[row];
      for (int i = 0; i < size; ++i) {
        if (weights.rows == 1) gradient.weights[0][i] += slopes[side] * difference[i] * difference[i];
        mapped[side][row][i] *= 2 * slopes[side];
      }
    }
  }
  for (int side = 0; side < 2 && weights.rows > 1; ++side)
    multiply_add_transposed(gradient.weights, *differences[side], mapped[side]);
  return total;
}

EmbeddingRanker EmbeddingRanker::train(const LabelledDocuments& train, const LabelledDocuments& dev,
                                       const WordVectors& vectors, const EmbeddingSettings& settings,
                                       std::uint64_t seed) {
  const int size = mention_vector_size(vectors);
  std::vector<Matrix> embedded;
  for (const LabelledDocument& document : train)
    embedded.push_back(mention_vectors(document.context, document.mentions, vectors));
  EmbeddingRanker ranker(size, settings.shape);
  EmbeddingRanker best = ranker;
  EmbeddingRanker gradient = ranker;
  EmbeddingRanker squares = ranker;
  std::ranges::fill(squares.weights.values, squares.bias = 1e-8F);
  double best_score = -1;
  Random random(seed);
  for (int epoch = 0; epoch < settings.epochs; ++epoch) {
    const std::vector<Triple> triples = sample_triples(train, settings.negatives, random);
    for (int first = 0; first < count(triples); first += settings.batch) {
      Matrix to_positive(std::min(settings.batch, count(triples) - first), size);
      Matrix to_negative = to_positive;
      for (int row = 0; row < to_positive.rows; ++row) {
        const auto [document, mention, positive, negative] = triples[first + row];
        for (const auto& [difference, other] : {std::pair{to_positive[row], positive}, {to_negative[row], negative}}) {
          add_scaled(difference, embedded[document][mention], 1, size);
          add_scaled(difference, embedded[document][other], -1, size);
        }
      }
      gradient.weights.reset(ranker.weights.rows, size);
      gradient.bias = 0;
      ranker.loss(to_positive, to_negative, settings.loss, gradient);
      for (int i = 0; i < count(ranker.weights.values); ++i) {
        float& weight = ranker.weights.values[i];
        adagrad_step(weight, squares.weights.values[i], gradient.weights.values[i], settings.rate);
        if (settings.shape == WeightShape::diagonal && settings.clamps) weight = std::max(weight, 0.0F);
      }
      adagrad_step(ranker.bias, squares.bias, gradient.bias, 0.1F);
    }
    const double f1 = best_f1(ranker, dev, vectors);
    log::debug("embedding epoch {}: pair F1 on dev {:.2f}", epoch + 1, 100 * f1);
    log::progress("embedding ranker", epoch + 1, settings.epochs);
    if (f1 > best_score) best = ranker;
    best_score = std::max(best_score, f1);
  }
  return best;
}

}  // namespace reconcile::recall
