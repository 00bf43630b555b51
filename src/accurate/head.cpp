#include "head.h"

#include "reconcile/accurate/inputs.h"
#include "reconcile/core/parallel.h"

namespace reconcile::accurate {
namespace {

using namespace ranker;

/// The columns of `outputs`, after those that it adds to the ranker's.
constexpr int as_anaphor = Network::columns;
constexpr int as_antecedent = as_anaphor + Head::match_width;
constexpr int first_query = as_antecedent + Head::match_width;
constexpr int output_columns = first_query + 2 * Head::boundary_width;

/// The states of the head word, the first word and the last, the mean of all, and the ranker's own hidden vector.
Matrix mention_inputs(const DocumentFeatures& described, const Matrix& words, const Matrix& symbolic, int begin) {
  constexpr int width = Head::word_width;
  Matrix inputs(symbolic.rows, 4 * width + symbolic.columns);
  for (int row = 0; row < inputs.rows; ++row) {
    const Profile& mention = described.mentions[begin + row];
    float* input = inputs[row];
    for (const int token : {mention.head, mention.range.begin, mention.range.last()})
      input = std::copy_n(words[token], width, input);
    for (int token = mention.range.begin; token < mention.range.end; ++token)
      add_scaled(input, words[token], 1 / static_cast<float>(mention.range.size()), width);
    std::copy_n(symbolic[row], symbolic.columns, input + width);
  }
  return inputs;
}

}  // namespace

Matrix Dense::operator()(const Matrix& inputs) const {
  Matrix result;
  packed.multiply(inputs, weights, bias, result);
  return result;
}

Head Head::read(const TensorReader& tensors) {
  const auto dense = [&](const std::string& name) {
    return Dense{ByteMatrix(tensors.matrix(name + ".weight")), tensors.matrix(name + ".bias")};
  };
  return {dense("word"),
          dense("meaning"),
          dense("mention"),
          dense("outputs"),
          dense("match"),
          dense("boundary_keys"),
          tensors.matrix("boundary_embeddings"),
          tensors.matrix("boundary_weights")};
}

void Head::expand(bool in_bytes) {
  for (Dense* layer : {&word, &meaning, &mention, &outputs, &match, &boundary_keys}) {
    layer->weights = layer->stored.expanded();
    if (in_bytes) layer->packed = PackedMatrix(layer->weights);
  }
}

bool Head::fits(int state_width, int ranker_width) const {
  return word.has_shape(state_width, word_width) && meaning.has_shape(state_width, match_width) &&
         mention.has_shape(4 * word_width + ranker_width, mention_width) &&
         outputs.has_shape(mention_width, output_columns) && match.has_shape(match_width, Network::pair_width) &&
         boundary_keys.has_shape(word_width, 4 * boundary_width) &&
         boundary_embeddings.has_shape(boundary_feature_rows, boundary_width) &&
         boundary_weights.has_shape(1, boundary_width);
}

WordStates Head::keep(const Matrix& states) const {
  WordStates kept{word(states), meaning(states)};
  for (float& unit : kept.words.values) unit = std::max(unit, 0.0F);
  return kept;
}

Head::Ranked Head::rank(const Weights& ranker, const DocumentFeatures& described, const WordStates& states,
                        const RankOptions& options) const {
  Matrix projected(described.size(), first_query);
  Matrix queries(described.size(), 2 * boundary_width);
  for_each_block(described.size(), 96, [&](int begin, int end) {
    const Matrix symbolic = encode_mentions(ranker, described, {{}, begin, end});
    Matrix hidden = mention(mention_inputs(described, states.words, symbolic, begin));
    for (float& unit : hidden.values) unit = std::max(unit, 0.0F);
    Matrix block = outputs(hidden);
    Matrix own;
    ranker.network.project(symbolic, own);
    for (int row = 0; row < block.rows; ++row) {
      add_scaled(block[row], own[row], 1, own.columns);
      std::copy_n(block[row], first_query, projected[begin + row]);
      std::copy_n(block[row] + first_query, queries.columns, queries[begin + row]);
    }
  });
  const auto score = [&](int m, const CandidatePairs& pairs, float* scores) {
    const auto meaning_of = [&](int of) { return states.meanings[described.mentions[of].head]; };
    Matrix products(count(pairs), match_width);
    for (int i = 0; i < products.rows; ++i)
      std::transform(meaning_of(m), meaning_of(m) + match_width, meaning_of(pairs.antecedents[i]), products[i],
                     std::multiplies());
    const Matrix matches = match(products);
    std::array<float, Network::columns> anaphor{};
    std::array<float, Network::pair_width> hidden{};
    for (int i = 0; i < products.rows; ++i) {
      const float* a = projected[pairs.antecedents[i]];
      std::copy_n(projected[m], anaphor.size(), anaphor.begin());
      add_scaled(&anaphor[Network::as_anaphor], matches[i], 1, Network::pair_width);
      scores[i] = ranker.network.score(a, anaphor.data(), pairs.features(i), hidden.data()) +
                  dot(a + as_antecedent, projected[m] + as_anaphor, match_width);
    }
  };
  return {rank_antecedents(described, projected, score, options), std::move(queries)};
}

}  // namespace reconcile::accurate
