#pragma once

#include <bit>
#include <span>

#include "reconcile/core/manifest.h"
#include "reconcile/ranker/document_features.h"

namespace reconcile::ranker {

/// One hash for a combination of values.
template <class... Values>
constexpr WordId conjoin(Values... values) {
  WordId id = 0;
  ((id = mix(id, static_cast<WordId>(values))), ...);
  return id;
}

/// 0, 1, 2 to 3, 4 to 7 and so on, up to `most`.
inline int magnitude(int value, int most) {
  return std::min(static_cast<int>(std::bit_width(static_cast<unsigned>(value))), most);
}

/// The features that one model reads of a mention. A new model takes all that there are.
class MentionFeatures {
 public:
  MentionFeatures();
  /// Those that the model has learnt. Throws if one is unknown.
  explicit MentionFeatures(const ModelFile& file);

  [[nodiscard]] int size() const { return count(chosen_); }
  [[nodiscard]] FeatureSet describe() const;
  /// Appends `size()` hashes, each of a feature's value and its place in the list.
  void append(const DocumentFeatures& described, int mention, std::vector<WordId>& hashes) const;

 private:
  std::vector<int> chosen_;
};

}  // namespace reconcile::ranker
