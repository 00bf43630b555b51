#pragma once

#include <vector>

#include "reconcile/ranker/cast.h"

namespace reconcile::ranker {

/// A link that holds by convention, whatever the ranker thinks.
struct Tie {
  int antecedent = nothing;
  float probability = 0;
  int declared = nothing;  ///< Equal for all that one definition names. Two that differ never merge.
};

/// One for each mention: the uses of defined terms and abbreviations, a firm's own "we", nicknames, and labelled
/// speakers.
std::vector<Tie> find_ties(const DocumentFeatures& described, const speakers::SpeakerModel& model);

}  // namespace reconcile::ranker
