#pragma once

#include <vector>

#include "reconcile/ranker/document_features.h"

namespace reconcile::ranker {

/// The people of a long text, settled from all their names at once. Link by link, one slip in thousands would be
/// enough to join two of them or to cut one in half.
struct Cast {
  /// For each mention that is a character's name or the narrator's "I", that character; else `nothing`.
  std::vector<int> character_of;
  /// For a quoted "I" whose speaker is named, that character; else `nothing`.
  std::vector<int> speaker_of;
  std::vector<Gender> genders;  ///< Of each character. Empty for a short text.

  static Cast none(int mentions) { return {std::vector(mentions, nothing), std::vector(mentions, nothing)}; }
};

/// A short text has no cast: its few links are better judged one by one.
Cast find_cast(const DocumentFeatures& described);

}  // namespace reconcile::ranker
