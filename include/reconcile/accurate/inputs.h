#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "reconcile/ranker/document_features.h"

// What the accurate model reads besides the ranker's features, in training and in use alike.
namespace reconcile::accurate {

/// Each word as the encoder is shown it: after a space where running text would have one, whatever the input's format.
std::vector<std::string> spell_words(const Document& document);

/// A mention may begin at one of so many words up to its root, and end at one of so many from it.
constexpr int start_places = 16;
constexpr int end_places = 48;
constexpr int boundary_places = start_places + end_places;

/// See `FeatureSet`.
constexpr int boundary_feature_version = 1;
constexpr int boundary_feature_rows = 2048;
using BoundaryFeatures = std::array<std::int16_t, 7>;

/// The token of a place, which may lie outside the mention's sentence.
inline int boundary_token(const Profile& mention, int place) {
  return mention.root + (place < start_places ? -place : place - start_places);
}

/// Whether its boundaries are the model's to move.
bool has_movable_boundaries(const ranker::DocumentFeatures& described, int mention);

/// All zeros for a place where the mention cannot begin or end.
BoundaryFeatures boundary_features(const ranker::DocumentFeatures& described, int mention, int place);

}  // namespace reconcile::accurate
