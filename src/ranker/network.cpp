#include "reconcile/ranker/network.h"

#include <cmath>
#include <cstring>

namespace reconcile::ranker {
namespace {

constexpr int pair_width = Network::pair_width;

[[gnu::always_inline]] inline float finish_score(const float* a, const float* m, const float* weights,
                                                 float* __restrict hidden) {
  float score = 0;
  for (int i = 0; i < pair_width; ++i) {
    hidden[i] = std::max(hidden[i], 0.0F);
    score += hidden[i] * weights[i];
  }
  for (int i = 0; i < Network::bilinear_width; ++i)
    score += a[Network::bilinear_antecedent + i] * m[Network::bilinear_anaphor + i];
  return score;
}

RECONCILE_VECTORISED float pair_layer(const float* a, const float* m, const float* table, PairRows rows,
                                      const float* weights, float* __restrict hidden) {
  // Spelt out in vectors, so that the sum stays in registers.
  constexpr int parts = pair_width * sizeof(float) / sizeof(Lanes);
  const Lanes* of_a = lanes_at(a + Network::as_antecedent);
  const Lanes* of_m = lanes_at(m + Network::as_anaphor);
  Lanes sum[parts];
#pragma GCC unroll 8
  for (int i = 0; i < parts; ++i) sum[i] = of_a[i] + of_m[i];

  for (const std::size_t feature : rows) {
    const Lanes* row = lanes_at(table + feature * pair_width);
#pragma GCC unroll 8
    for (int i = 0; i < parts; ++i) sum[i] += row[i];
  }
#pragma GCC unroll 8
  for (int i = 0; i < parts; ++i) lanes_at(hidden)[i] = sum[i];
  return finish_score(a, m, weights, hidden);
}

RECONCILE_VECTORISED float packed_pair_layer(const float* a, const float* m, const std::int16_t* table, float step,
                                             PairRows rows, const float* weights, float* __restrict hidden) {
  using Shorts __attribute__((vector_size(32), may_alias)) = std::int16_t;
  constexpr int parts = pair_width * sizeof(std::int16_t) / sizeof(Shorts);
  Shorts sum[parts]{};
  for (const std::size_t feature : rows) {
    const auto* row = reinterpret_cast<const Shorts*>(table + feature * pair_width);
#pragma GCC unroll 4
    for (int i = 0; i < parts; ++i) sum[i] += row[i];
  }
  std::array<std::int16_t, pair_width> totals{};
  std::memcpy(totals.data(), sum, sizeof sum);
  for (int i = 0; i < pair_width; ++i)
    hidden[i] = a[Network::as_antecedent + i] + m[Network::as_anaphor + i] + step * static_cast<float>(totals[i]);
  return finish_score(a, m, weights, hidden);
}

}  // namespace

Network::Network(int mention_features, int vector_size, int width, Random& random)
    : mention_embeddings(mention_features, width),
      pair_embeddings(pair_feature_rows, pair_width),
      from_vectors(vector_size, width),
      outputs(width, columns),
      output_bias(1, columns),
      pair_weights(1, pair_width) {
  mention_embeddings.randomise(random, 0.03F);
  from_vectors.randomise(random, 0.1F);
  outputs.randomise(random, 0.7F / std::sqrt(static_cast<float>(width)));
  pair_weights.randomise(random, 0.15F);
}

std::vector<Matrix*> Network::dense_matrices() {
  std::vector<Matrix*> all{&pair_embeddings, &from_vectors, &outputs, &output_bias, &pair_weights};
  std::ranges::copy(context.dense_matrices(), std::back_inserter(all));
  return all;
}

void Network::start_learning() {
  if (mention_embeddings.rows == 0) mention_embeddings = std::exchange(stored_mention_embeddings, {}).expanded();
  packed_from_vectors = packed_outputs = {};
  packed_pairs.clear();
  context.start_learning();
}

void Network::pack() {
  packed_from_vectors = PackedMatrix(from_vectors);
  packed_outputs = PackedMatrix(outputs);
  float largest = 1e-12F;
  for (const float value : pair_embeddings.values) largest = std::max(largest, std::abs(value));
  // The sum of a pair's features must fit too.
  pair_step = largest / static_cast<float>(INT16_MAX / pair_feature_count);
  packed_pairs.resize(pair_embeddings.values.size());
  std::ranges::transform(pair_embeddings.values, packed_pairs.begin(),
                         [&](float value) { return static_cast<std::int16_t>(std::lrint(value / pair_step)); });
  context.finish();
}

void Network::encode(std::span<const int> rows, const Matrix& vectors, const Words& words, Matrix& hidden,
                     ContextEncoder::Trace& trace, const RecurrentBlock::Noise* noise) const {
  hidden.reshape(vectors.rows, width());
  sum_embeddings(mention_embeddings, stored_mention_embeddings, rows, hidden);
  packed_from_vectors.multiply(vectors, from_vectors, hidden, hidden);
  if (!words.passages.empty()) context.forward(words, hidden, trace, noise);
  for (float& unit : hidden.values) unit = std::max(unit, 0.0F);
}

void Network::project(const Matrix& hidden, Matrix& projected) const {
  packed_outputs.multiply(hidden, outputs, output_bias, projected);
}

float Network::score(const float* a, const float* m, PairRows features, float* hidden) const {
  if (!packed_pairs.empty())
    return packed_pair_layer(a, m, packed_pairs.data(), pair_step, features, pair_weights[0], hidden);
  return pair_layer(a, m, pair_embeddings[0], features, pair_weights[0], hidden);
}

void Network::backward(const float* a, const float* m, PairRows features, const float* hidden, float error, float* of_a,
                       float* of_m, Network& gradient) const {
  std::array<float, pair_width> of_sum{};
  for (int i = 0; i < pair_width; ++i) of_sum[i] = hidden[i] > 0 ? error * pair_weights[0][i] : 0;
  add_scaled(gradient.pair_weights[0], hidden, error, pair_width);
  add_scaled(of_a + as_antecedent, of_sum.data(), 1, pair_width);
  add_scaled(of_m + as_anaphor, of_sum.data(), 1, pair_width);
  for (const int row : features) add_scaled(gradient.pair_embeddings[row], of_sum.data(), 1, pair_width);
  add_scaled(of_a + bilinear_antecedent, m + bilinear_anaphor, error, bilinear_width);
  add_scaled(of_m + bilinear_anaphor, a + bilinear_antecedent, error, bilinear_width);
}

bool Network::fits(int mention_features, int vector_size) const {
  const ByteMatrix& stored = stored_mention_embeddings;
  return width() % matrix_alignment == 0 &&
         (mention_embeddings.rows > 0 ? mention_embeddings.has_shape(mention_features, width())
                                      : stored.rows() == mention_features && stored.columns == width()) &&
         pair_embeddings.has_shape(pair_feature_rows, pair_width) && from_vectors.has_shape(vector_size, width()) &&
         outputs.has_shape(width(), columns) && output_bias.has_shape(1, columns) &&
         pair_weights.has_shape(1, pair_width) && (!context.exists() || context.fits(vector_size / 3, width()));
}

StoredNetwork::StoredNetwork(Network network) : pair_embeddings(network.pair_embeddings), rest(std::move(network)) {
  if (rest.mention_embeddings.rows > 0)
    rest.stored_mention_embeddings = ByteMatrix(std::exchange(rest.mention_embeddings, {}));
}

Network StoredNetwork::expanded() && {
  rest.pair_embeddings = pair_embeddings.expanded();
  return std::move(rest);
}

}  // namespace reconcile::ranker
