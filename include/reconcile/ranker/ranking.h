#pragma once

#include <functional>
#include <vector>

#include "reconcile/ranker/network.h"

namespace reconcile::ranker {

/// For each mention, the network's probability of each antecedent worth keeping. What is left over is a new entity's.
struct Ranking {
  struct Choice {
    int antecedent;
    float probability;
  };
  std::vector<std::vector<Choice>> choices;
  std::vector<bool> is_referring;
};

/// The hidden vectors of a run of mentions.
Matrix encode_mentions(const Network& network, const FeatureIndex& index, const Sheet& sheet, int begin, int end);

/// Writes one score for each of an anaphor's pairs.
using PairScorer = std::function<void(int anaphor, const std::vector<CandidatePair>& pairs, float* scores)>;

/// Mentions that `projected` finds very unlikely to corefer are pruned before any pair is scored.
Ranking rank_antecedents(const Sheet& sheet, const Matrix& projected, const PairScorer& score);
Ranking rank_antecedents(const Network& network, const FeatureIndex& features, const Sheet& sheet);

}  // namespace reconcile::ranker
