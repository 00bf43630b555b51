#include "reconcile/ranker/ranking.h"

#include "explanations.h"
#include "reconcile/core/parallel.h"

namespace reconcile::ranker {
namespace {

constexpr int block_size = 96;
/// Log odds of coreferring, below which a mention is pruned.
constexpr float pruning_odds = -4;
constexpr float least_probability = 1e-4F;

}  // namespace

Matrix encode_mentions(const Weights& weights, const DocumentFeatures& described, const Passage& passage) {
  const int begin = passage.first_mention;
  const int end = passage.end_mention;
  std::vector<WordId> hashes;
  for (int i = begin; i < end; ++i) weights.mention_features.append(described, i, hashes);
  std::vector<int> rows(hashes.size());
  std::ranges::transform(hashes, rows.begin(), [&](WordId hash) { return weights.vocabulary[hash]; });
  Matrix vectors(end - begin, described.vectors.columns);
  std::copy(described.vectors[begin], described.vectors[end], vectors[0]);
  Words words;
  if (weights.network.context.exists()) {
    words.add(described, passage);
    words.index(weights.network.context.vocabulary);
  }
  Matrix hidden;
  thread_local ContextEncoder::Trace trace;
  weights.network.encode(rows, vectors, words, hidden, trace);
  return hidden;
}

Ranking rank_antecedents(const DocumentFeatures& described, const Matrix& projected, const PairScorer& score,
                         const RankOptions& options) {
  Ranking ranking;
  ranking.choices.resize(described.size());
  if (options.explains) ranking.reasons.resize(described.size());
  std::vector<bool> is_live;
  for (int i = 0; i < described.size(); ++i) {
    const bool is_supplied = described.source != MentionSource::predicted;
    is_live.push_back(described.source == MentionSource::given || described.mentions[i].is_pronoun() ||
                      projected[i][Network::in_chain] > pruning_odds);
    ranking.is_referring.push_back(is_supplied || projected[i][Network::referring] > 0);
    ranking.in_chain.push_back(projected[i][Network::in_chain]);
  }
  for_each_block(described.size(), block_size, [&](int begin, int end) {
    CandidatePairs pairs;
    std::vector<float> scores;
    std::vector<Ranking::Choice> choices;
    for (int m = begin; m < end; ++m) {
      if (!is_live[m] || (options.skips && options.skips(m))) continue;
      pairs.antecedents.clear();
      pairs.rows.clear();
      add_candidates(described, m, is_live, pairs);
      scores.assign(pairs.size() + 1, projected[m][Network::new_entity]);
      score(m, pairs, scores.data());
      softmax(scores.data(), count(scores));
      choices.clear();
      for (int i = 0; i < count(pairs); ++i) {
        if (scores[i] > least_probability) choices.push_back({pairs.antecedents[i], scores[i]});
      }
      ranking.choices[m] = choices;
      if (options.explains) ranking.reasons[m] = explain_choices(m, pairs, scores, score);
    }
  });
  return ranking;
}

Ranking rank_antecedents(const Weights& weights, const DocumentFeatures& described, const RankOptions& options) {
  const Network& network = weights.network;
  Matrix projected(described.size(), Network::columns);
  const std::vector<Passage> passages = split_into_passages(described);
  parallel_for(count(passages), [&](int i) {
    Matrix block;
    network.project(encode_mentions(weights, described, passages[i]), block);
    std::ranges::copy(block.values, projected[passages[i].first_mention]);
  });
  const auto score = [&](int m, const CandidatePairs& pairs, float* scores) {
    std::array<float, Network::pair_width> hidden{};
    for (int i = 0; i < pairs.size(); ++i)
      scores[i] = network.score(projected[pairs.antecedents[i]], projected[m], pairs.features(i), hidden.data());
  };
  return rank_antecedents(described, projected, score, options);
}

}  // namespace reconcile::ranker
