#include "reconcile/ranker/ranking.h"

#include <map>

#include "explanations.h"
#include "reconcile/core/parallel.h"

namespace reconcile::ranker {
namespace {

constexpr int block_size = 96;
constexpr float least_probability = 4e-4F;
/// Enough for many threads, and few enough that their projections take a few megabytes.
constexpr int passages_at_once = 32;

/// Ranks a text's mentions a run at a time.
class RankingMaker {
 public:
  RankingMaker(const DocumentFeatures& described, const RankOptions& options)
      : described_(described), options_(options) {
    ranking.choices.resize(described.size());
    if (options.explains) ranking.reasons.resize(described.size());
  }

  /// `projected` has a row for each of the next mentions.
  void add(const Matrix& projected, const PairScorer& score) {
    const int first = count(ranking.in_chain);
    const bool is_supplied = described_.source != MentionSource::predicted;
    for (int row = 0; row < projected.rows; ++row) {
      ranking.is_referring.push_back(is_supplied || projected[row][Network::referring] > 0);
      ranking.in_chain.push_back(projected[row][Network::in_chain]);
    }
    for_each_block(projected.rows, block_size, [&](int begin, int end) {
      Space space;
      for (int m = first + begin; m < first + end; ++m) {
        if (is_live(described_, m, ranking.in_chain[m]) && !(options_.skips && options_.skips(m)))
          rank(m, projected[m - first][Network::new_entity], score, space);
      }
    });
  }

  Ranking ranking;

 private:
  struct Space {
    CandidatePairs pairs;
    std::vector<float> scores;
    std::vector<Ranking::Choice> choices;
  };

  void rank(int m, float as_new, const PairScorer& score, Space& space) {
    auto& [pairs, scores, choices] = space;
    pairs.antecedents.clear();
    pairs.rows.clear();
    add_candidates(described_, m, ranking.in_chain, pairs);
    scores.assign(pairs.size() + 1, as_new);
    score(m, pairs, scores.data());
    softmax(scores.data(), count(scores));
    choices.clear();
    for (int i = 0; i < count(pairs); ++i) {
      if (scores[i] > least_probability) choices.push_back({pairs.antecedents[i], scores[i]});
    }
    ranking.choices[m] = choices;
    if (options_.explains) ranking.reasons[m] = explain_choices(m, pairs, scores, score);
  }

  const DocumentFeatures& described_;
  const RankOptions& options_;
};

/// The projections of the mentions in hand, and of the earlier ones that may still be candidates.
class Projections {
 public:
  explicit Projections(const DocumentFeatures& described) : last_use_(described.size()), rows_(described.size()) {
    for (int m = 0; m < described.size(); ++m) {
      last_use_[m] = m + most_near_candidates;
      for (const int antecedent : described.far_antecedents(m))
        last_use_[antecedent] = std::max(last_use_[antecedent], m);
    }
  }

  /// Makes room for the next mentions, up to `end`.
  Matrix& move_on(int end) {
    const int begin = first_ + in_hand_.rows;
    std::erase_if(earlier_, [&](const auto& entry) { return last_use_[entry.first] < begin; });
    for (int m = first_; m < begin; ++m) {
      if (last_use_[m] < begin) continue;
      std::copy_n(rows_[m], Network::columns, earlier_[m].begin());
      rows_[m] = earlier_[m].data();
    }
    first_ = begin;
    in_hand_.reshape(end - begin, Network::columns);
    for (int m = begin; m < end; ++m) rows_[m] = in_hand_[m - begin];
    return in_hand_;
  }

  const float* operator[](int m) const { return rows_[m]; }

 private:
  std::vector<int> last_use_;
  std::vector<const float*> rows_;
  int first_ = 0;
  Matrix in_hand_;
  std::map<int, std::array<float, Network::columns>> earlier_;
};

}  // namespace

Matrix encode_mentions(const Weights& weights, const DocumentFeatures& described, const Passage& passage) {
  const int begin = passage.first_mention;
  const int end = passage.end_mention;
  std::vector<WordId> hashes;
  hashes.reserve((end - begin) * weights.mention_features.size());
  for (int i = begin; i < end; ++i) weights.mention_features.append(described, i, hashes);
  const std::vector<int> rows = weights.vocabulary.numbers_of(hashes);
  Words words;
  if (weights.network.context.exists()) {
    words.add(described, passage);
    words.index(weights.network.context.vocabulary);
  }
  Matrix hidden;
  thread_local ContextEncoder::Trace trace;
  weights.network.encode(rows, described.vectors.of(begin, end), words, hidden, trace);
  return hidden;
}

Ranking rank_antecedents(const DocumentFeatures& described, const Matrix& projected, const PairScorer& score,
                         const RankOptions& options) {
  RankingMaker maker(described, options);
  maker.add(projected, score);
  return std::move(maker.ranking);
}

Ranking rank_antecedents(const Weights& weights, const DocumentFeatures& described, const RankOptions& options) {
  const Network& network = weights.network;
  RankingMaker maker(described, options);
  Projections projected(described);
  const PairScorer score = [&](int m, const CandidatePairs& pairs, float* scores) {
    std::array<float, Network::pair_width> hidden{};
    for (int i = 0; i < pairs.size(); ++i)
      scores[i] = network.score(projected[pairs.antecedents[i]], projected[m], pairs.features(i), hidden.data());
  };
  const std::vector<Passage> passages = split_into_passages(described);
  for (int first = 0; first < count(passages); first += passages_at_once) {
    const std::span run = std::span(passages).subspan(first, std::min(passages_at_once, count(passages) - first));
    Matrix& rows = projected.move_on(run.back().end_mention);
    parallel_for(count(run), [&](int i) {
      Matrix block;
      network.project(encode_mentions(weights, described, run[i]), block);
      std::ranges::copy(block.values, rows[run[i].first_mention - run[0].first_mention]);
    });
    maker.add(rows, score);
  }
  return std::move(maker.ranking);
}

}  // namespace reconcile::ranker
