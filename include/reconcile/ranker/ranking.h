#pragma once

#include <functional>
#include <vector>

#include "reconcile/ranker/weights.h"

namespace reconcile::ranker {

/// For each mention, the network's probability of each antecedent worth keeping. What is left over is a new entity's.
struct Ranking {
  struct Choice {
    int antecedent;
    float probability;
  };
  std::vector<std::vector<Choice>> choices;
  std::vector<bool> is_referring;
  std::vector<float> in_chain;  ///< The log odds that it corefers with anything.

  struct Reasons {
    int antecedent;
    std::vector<std::string> because;
  };
  std::vector<std::vector<Reasons>> reasons;  ///< For each mention's likelier choices, if they were asked for.
};

/// The hidden vectors of a passage's mentions.
Matrix encode_mentions(const Weights& weights, const DocumentFeatures& described, const Passage& passage);

/// Writes one score for each of an anaphor's pairs.
using PairScorer = std::function<void(int anaphor, const CandidatePairs& pairs, float* scores)>;

struct RankOptions {
  /// Whether a later stage links this anaphor, so that its pairs need no scores.
  std::function<bool(int anaphor)> skips;
  bool explains = false;
};

/// Mentions that `projected` finds very unlikely to corefer are pruned before any pair is scored.
Ranking rank_antecedents(const DocumentFeatures& described, const Matrix& projected, const PairScorer& score,
                         const RankOptions& options = {});
Ranking rank_antecedents(const Weights& weights, const DocumentFeatures& described, const RankOptions& options = {});

}  // namespace reconcile::ranker
