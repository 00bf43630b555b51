#pragma once

#include "links.h"

namespace reconcile::ranker {

/// For each likely antecedent, the pair features that most set it above a middling candidate.
std::vector<Ranking::Reasons> explain_choices(int anaphor, const CandidatePairs& pairs,
                                              const std::vector<float>& probabilities, const PairScorer& score);

/// Gives each linked mention the stage that linked it, with the ranker's reasons where it had a say.
void explain_links(const DocumentFeatures& described, const Ranking& ranking, const std::vector<Tie>& ties,
                   Links& links);

}  // namespace reconcile::ranker
