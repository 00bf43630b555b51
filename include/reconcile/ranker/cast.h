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
  int first_known = 0;          ///< The last characters are the document's known entities, in their order.

  /// Its place among the known entities, or `nothing`.
  [[nodiscard]] int known(int character) const { return character >= first_known ? character - first_known : nothing; }
};

Cast find_cast(const DocumentFeatures& described, const speakers::Speeches& speeches,
               const speakers::SpeakerModel& model);

/// Adds the user's entities. Each takes over the characters that mostly go by its names.
void add_known_entities(const DocumentFeatures& described, const speakers::Speeches& speeches, Cast& cast);

}  // namespace reconcile::ranker
