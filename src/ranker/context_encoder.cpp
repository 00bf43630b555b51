#include "reconcile/ranker/context_encoder.h"

#include <cmath>

namespace reconcile::ranker {

void sum_embeddings(const Matrix& learning, const ByteMatrix& stored, std::span<const int> rows, Matrix& sums) {
  if (learning.rows == 0) return stored.sum_rows(rows, sums);
  const std::size_t each = rows.size() / std::max(sums.rows, 1);
  std::vector<const float*> picked;
  for (int i = 0; i < sums.rows; ++i) {
    picked.clear();
    for (const int row : rows.subspan(i * each, each)) {
      if (row >= 0) picked.push_back(learning[row]);
    }
    sum_rows(sums[i], picked, sums.columns);
  }
}

ContextEncoder::ContextEncoder(FeatureIndex features, const Shape& shape, Random& random)
    : vocabulary(std::move(features)),
      embeddings(vocabulary.size(), shape.width),
      from_vectors(shape.vector_size, shape.width),
      to_mentions(Words::places_a_mention * shape.width, shape.mention_width),
      to_teacher(shape.width, shape.teacher_width) {
  embeddings.randomise(random, 0.05F);
  from_vectors.randomise(random, 0.25F);
  for (int i = 0; i < shape.depth; ++i) blocks.emplace_back(shape.width, random);
  to_mentions.randomise(random, 0.2F / std::sqrt(static_cast<float>(to_mentions.rows)));
}

std::vector<Matrix*> ContextEncoder::dense_matrices() {
  if (!exists()) return {};
  std::vector<Matrix*> all{&from_vectors, &to_mentions};
  for (RecurrentBlock& block : blocks)
    all.insert(all.end(), {&block.window, &block.expand, &block.bias, &block.project});
  if (!to_teacher.values.empty()) all.push_back(&to_teacher);
  return all;
}

void ContextEncoder::forward(const Words& words, Matrix& hidden, Trace& trace,
                             const RecurrentBlock::Noise* noise) const {
  thread_local Matrix states;
  states.reshape(words.vectors.rows, width());
  sum_embeddings(embeddings, stored_embeddings, words.rows, states);
  packed_from_vectors.multiply(words.vectors, from_vectors, states, states);
  trace.blocks.resize(blocks.size());
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    noise == nullptr ? blocks[i].apply(states, words.passages)
                     : blocks[i].forward(states, words.passages, trace.blocks[i], noise);
  }
  normalise(states, trace.states, trace.scales);
  trace.gathered.reshape(hidden.rows, to_mentions.rows);
  float* next = trace.gathered[0];
  for (const int word : words.places) next = std::copy_n(trace.states[word], width(), next);
  packed_to_mentions.multiply(trace.gathered, to_mentions, hidden, hidden);
}

void ContextEncoder::backward(const Words& words, const Trace& trace, const Matrix& of_hidden, const Dropout& dropout,
                              Matrix& of_states, ContextEncoder& gradient) const {
  multiply_add_transposed(gradient.to_mentions, trace.gathered, of_hidden);
  Matrix of_gathered(of_hidden.rows, to_mentions.rows);
  multiply_add(of_gathered, of_hidden, to_mentions.transposed());
  Matrix of_normal = std::exchange(of_states, {words.vectors.rows, width()});
  for (std::size_t i = 0; i < words.places.size(); ++i)
    add_scaled(of_normal[words.places[i]], of_gathered[0] + i * width(), 1, width());
  add_normalise_gradient(of_states, of_normal, trace.states, trace.scales);
  for (int i = count(blocks) - 1; i >= 0; --i) {
    blocks[i].backward(of_states, words.passages, trace.blocks[i], dropout,
                       {blocks[i].expand.transposed(), blocks[i].project.transposed()}, gradient.blocks[i]);
  }
  multiply_add_transposed(gradient.from_vectors, words.vectors, of_states);
}

void ContextEncoder::start_learning() {
  if (embeddings.rows == 0) embeddings = stored_embeddings.expanded();
  packed_from_vectors = packed_to_mentions = {};
  for (RecurrentBlock& block : blocks) block.packed = {};
}

void ContextEncoder::finish() {
  if (embeddings.rows > 0) stored_embeddings = ByteMatrix(std::exchange(embeddings, {}));
  to_teacher = {};
  packed_from_vectors = PackedMatrix(from_vectors);
  packed_to_mentions = PackedMatrix(to_mentions);
  for (RecurrentBlock& block : blocks) block.pack();
}

bool ContextEncoder::fits(int vector_size, int mention_width) const {
  return width() > 0 && width() % matrix_alignment == 0 && stored_embeddings.is_valid() &&
         stored_embeddings.rows() == vocabulary.size() && stored_embeddings.columns == width() &&
         from_vectors.has_shape(vector_size, width()) &&
         to_mentions.has_shape(Words::places_a_mention * width(), mention_width) &&
         std::ranges::all_of(blocks, [&](const RecurrentBlock& block) { return block.has_width(width()); });
}

}  // namespace reconcile::ranker
