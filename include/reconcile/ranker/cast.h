#pragma once

#include <vector>

#include "reconcile/ranker/document_features.h"
#include "reconcile/speakers/attribution.h"

namespace reconcile::ranker {

/// The people of a text, settled from all their names at once. Link by link, one slip in thousands would be enough to
/// join two of them or to cut one in half.
struct Cast {
  /// For each mention that is a character's name or a narrator's "I", that character; else `nothing`.
  std::vector<int> character_of;
  std::vector<Gender> genders;  ///< Of each character.
};

Cast find_cast(const DocumentFeatures& described, const speakers::Speeches& speeches,
               const speakers::SpeakerModel& model);

}  // namespace reconcile::ranker
