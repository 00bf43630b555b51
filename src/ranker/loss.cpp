#include "reconcile/ranker/loss.h"

#include <cmath>

namespace reconcile::ranker {
namespace {

constexpr float mention_loss_weight = 0.5F;
/// Most pairs are plainly wrong, and their gradient is not worth its cost.
constexpr float negligible_error = 1e-3F;
constexpr float excluded = -1e9F;

std::optional<float> target_of(Label label) {
  return label == Label::unknown ? std::optional<float>() : label == Label::right ? 1.0F : 0.0F;
}

double add_mention_loss(std::optional<float> target, float odds, float& gradient) {
  if (!target) return 0;
  const float probability = std::clamp<float>(logistic(odds), 1e-7F, 1 - 1e-7F);
  gradient += mention_loss_weight * (probability - *target);
  return -mention_loss_weight * (*target * std::log(probability) + (1 - *target) * std::log(1 - probability));
}

/// The example's mentions are the rows of `projected` from `first`.
double add_ranking_loss(const Network& network, const Example& example, const Matrix& projected, int first,
                        Matrix& of_projected, Network& gradient) {
  const bool is_taught = !example.taught.in_chain.empty();
  double loss = 0;
  Matrix hidden;
  std::vector<float> predicted;
  std::vector<float> correct;
  for (const Example::Anaphor& anaphor : example.anaphors) {
    const int pairs = anaphor.end_pair - anaphor.first_pair;
    const int m = first + anaphor.mention;
    if (hidden.rows < pairs) hidden.reset(pairs, Network::pair_width);
    predicted.clear();
    correct.clear();
    for (int i = 0; i < pairs; ++i) {
      const int pair = anaphor.first_pair + i;
      const Label label = is_taught ? Label::wrong : example.links[pair];
      predicted.push_back(label == Label::unknown
                              ? excluded
                              : network.score(projected[first + example.pairs.antecedents[pair]], projected[m],
                                              example.pairs.features(pair), hidden[i]));
      correct.push_back(label == Label::right ? predicted.back() : excluded);
    }
    predicted.push_back(projected[m][Network::new_entity]);
    correct.push_back(anaphor.may_be_new ? predicted.back() : excluded);
    softmax(predicted.data(), pairs + 1);
    softmax(correct.data(), pairs + 1);
    for (int i = 0; i < pairs && is_taught; ++i)
      correct.back() -= correct[i] = example.taught.links[anaphor.first_pair + i];
    for (int i = 0; i <= pairs; ++i)
      loss -= correct[i] > 0 ? correct[i] * std::log(std::max(predicted[i], 1e-12F) / correct[i]) : 0;

    for (int i = 0; i < pairs; ++i) {
      const float error = predicted[i] - correct[i];
      if (std::abs(error) < negligible_error) continue;
      // The errors that are kept must add up to zero, or every score would drift upwards without end.
      of_projected[m][Network::new_entity] -= error;
      const int pair = anaphor.first_pair + i;
      const int a = first + example.pairs.antecedents[pair];
      network.backward(projected[a], projected[m], example.pairs.features(pair), hidden[i], error, of_projected[a],
                       of_projected[m], gradient);
    }
  }
  for (int i = 0; i < example.vectors.rows; ++i) {
    loss += add_mention_loss(is_taught ? example.taught.in_chain[i] : target_of(example.in_chain[i]),
                             projected[first + i][Network::in_chain], of_projected[first + i][Network::in_chain]);
    loss += add_mention_loss(target_of(example.referring[i]), projected[first + i][Network::referring],
                             of_projected[first + i][Network::referring]);
  }
  return loss;
}

/// Half the mean square of the error, against the teacher's states scaled to a mean square of 1.
double add_state_loss(const ContextEncoder& encoder, const std::vector<const Example*>& examples, const Matrix& states,
                      float weight, Matrix& of_states, ContextEncoder& gradient) {
  const int width = encoder.to_teacher.columns;
  if (width == 0 || weight == 0) return 0;
  Matrix errors(states.rows, width);
  multiply_add(errors, states, encoder.to_teacher);
  double loss = 0;
  std::vector<float> target;
  int word = 0;
  for (const Example* example : examples) {
    for (int i = 0; i < example->words.vectors.rows; ++i, ++word) {
      float* error = errors[word];
      target.assign(width, 0);
      const bool is_taught = example->taught.states.rows() > 0;
      if (is_taught) example->taught.states.add_row_to(target.data(), i);
      const float square = dot(target.data(), target.data(), width) / static_cast<float>(width);
      add_scaled(error, target.data(), -1 / std::sqrt(square + 1e-6F), width);
      const float scale = is_taught ? weight / static_cast<float>(width) : 0;
      loss += scale / 2 * dot(error, error, width);
      for (int k = 0; k < width; ++k) error[k] *= scale;
    }
  }
  multiply_add_transposed(gradient.to_teacher, states, errors);
  multiply_add(of_states, errors, encoder.to_teacher.transposed());
  return loss;
}

/// Drops some of each item's features, but never its first `kept`, and notes the rows that are left.
void drop_features(std::vector<int>& rows, int items, int kept, const Noise& noise, SparseGradient& gradient) {
  const int each = count(rows) / std::max(items, 1);
  gradient.uses.clear();
  for (int i = 0; i < count(rows); ++i) {
    if (i % each >= kept && noise.random.chance(noise.feature_dropout)) rows[i] = nothing;
    if (rows[i] != nothing) gradient.uses.emplace_back(rows[i], i / each);
  }
}

}  // namespace

Gradient::Gradient(const Network& network) : dense(network) {
  dense.mention_embeddings = dense.context.embeddings = {};
  for (Matrix* matrix : dense.dense_matrices()) matrix->reset(matrix->rows, matrix->columns);
}

double add_gradient(const Network& network, const std::vector<const Example*>& examples, const Noise& noise,
                    float state_weight, Gradient& gradient) {
  std::vector<int> rows;
  Matrix vectors(0, network.from_vectors.rows);
  Words words;
  for (const Example* example : examples) {
    rows.insert(rows.end(), example->rows.begin(), example->rows.end());
    vectors.append(example->vectors);
    if (network.context.exists()) words.append(example->words);
  }
  for (int mention = 0; mention < vectors.rows; ++mention)
    noise.dropout.apply(vectors[mention], vectors.columns, noise.dropout.draw(noise.random));
  // The first feature says where the mentions came from, which is never in doubt.
  drop_features(rows, vectors.rows, 1, noise, gradient.mention_embeddings);
  drop_features(words.rows, words.vectors.rows, 0, noise, gradient.word_embeddings);
  Matrix hidden;
  Matrix projected;
  const RecurrentBlock::Noise block_noise{noise.dropout, noise.random};
  network.encode(rows, vectors, words, hidden, gradient.trace, &block_noise);
  std::vector<int> masks(vectors.rows);
  for (int mention = 0; mention < vectors.rows; ++mention)
    noise.dropout.apply(hidden[mention], hidden.columns, masks[mention] = noise.dropout.draw(noise.random));
  network.project(hidden, projected);

  Matrix of_projected(projected.rows, projected.columns);
  double loss = 0;
  int first = 0;
  for (const Example* example : examples) {
    loss += add_ranking_loss(network, *example, projected, first, of_projected, gradient.dense);
    first += example->vectors.rows;
  }

  add_rows(gradient.dense.output_bias, of_projected);
  multiply_add_transposed(gradient.dense.outputs, hidden, of_projected);
  Matrix& of_hidden = gradient.mention_embeddings.vectors;
  of_hidden.reset(hidden.rows, hidden.columns);
  multiply_add(of_hidden, of_projected, network.outputs.transposed());
  for (int i = 0; i < count(hidden.values); ++i) of_hidden.values[i] = hidden.values[i] > 0 ? of_hidden.values[i] : 0;
  for (int mention = 0; mention < vectors.rows; ++mention)
    noise.dropout.apply(of_hidden[mention], hidden.columns, masks[mention]);
  multiply_add_transposed(gradient.dense.from_vectors, vectors, of_hidden);
  if (words.passages.empty()) return loss;
  Matrix& of_states = gradient.word_embeddings.vectors;
  of_states.reset(words.vectors.rows, network.context.width());
  loss +=
      add_state_loss(network.context, examples, gradient.trace.states, state_weight, of_states, gradient.dense.context);
  network.context.backward(words, gradient.trace, of_hidden, noise.dropout, of_states, gradient.dense.context);
  return loss;
}

}  // namespace reconcile::ranker
