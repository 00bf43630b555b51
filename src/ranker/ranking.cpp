#include "reconcile/ranker/ranking.h"

#include "reconcile/core/parallel.h"

namespace reconcile::ranker {
namespace {

constexpr int block_size = 96;
/// Log odds of coreferring, below which a mention is pruned.
constexpr float pruning_odds = -4;
constexpr float least_probability = 1e-4F;

}  // namespace

Matrix encode_mentions(const Network& network, const FeatureIndex& index, const Sheet& sheet, int begin, int end) {
  std::vector<MentionRows> rows(end - begin);
  for (int i = begin; i < end; ++i)
    std::ranges::transform(sheet.mention_features(i), rows[i - begin].begin(),
                           [&](WordId feature) { return index[feature]; });
  Matrix vectors(end - begin, sheet.vectors.columns);
  std::copy(sheet.vectors[begin], sheet.vectors[end], vectors[0]);
  Matrix hidden;
  network.encode(rows, vectors, hidden);
  return hidden;
}

Ranking rank_antecedents(const Sheet& sheet, const Matrix& projected, const PairScorer& score) {
  Ranking ranking;
  ranking.choices.resize(sheet.size());
  std::vector<bool> is_live;
  for (int i = 0; i < sheet.size(); ++i) {
    const bool is_supplied = sheet.source != MentionSource::predicted;
    is_live.push_back(sheet.source == MentionSource::given || sheet.mentions[i].is_pronoun() ||
                      projected[i][Network::in_chain] > pruning_odds);
    ranking.is_referring.push_back(is_supplied || projected[i][Network::referring] > 0);
  }
  for_each_block(sheet.size(), block_size, [&](int begin, int end) {
    std::vector<CandidatePair> pairs;
    std::vector<float> scores;
    std::vector<Ranking::Choice> choices;
    for (int m = begin; m < end; ++m) {
      if (!is_live[m]) continue;
      sheet.pairs(m, is_live, pairs);
      scores.assign(pairs.size() + 1, projected[m][Network::new_entity]);
      score(m, pairs, scores.data());
      softmax(scores.data(), count(scores));
      choices.clear();
      for (int i = 0; i < count(pairs); ++i) {
        if (scores[i] > least_probability) choices.push_back({pairs[i].antecedent, scores[i]});
      }
      ranking.choices[m] = choices;
    }
  });
  return ranking;
}

Ranking rank_antecedents(const Network& network, const FeatureIndex& features, const Sheet& sheet) {
  Matrix projected(sheet.size(), Network::columns);
  for_each_block(sheet.size(), block_size, [&](int begin, int end) {
    Matrix block;
    network.project(encode_mentions(network, features, sheet, begin, end), block);
    std::ranges::copy(block.values, projected[begin]);
  });
  return rank_antecedents(sheet, projected, [&](int m, const std::vector<CandidatePair>& pairs, float* scores) {
    std::array<float, Network::pair_width> hidden{};
    for (const CandidatePair& pair : pairs)
      *scores++ = network.score(projected[pair.antecedent], projected[m], pair.features, hidden.data());
  });
}

}  // namespace reconcile::ranker
