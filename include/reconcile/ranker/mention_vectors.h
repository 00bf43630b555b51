#pragma once

#include "reconcile/learn/word_vectors.h"
#include "reconcile/mentions/profile.h"

namespace reconcile::ranker {

/// For each mention, the vectors of its head, of its words together, and of its governor. Only the second is stored,
/// in bytes, since a book has very many mentions.
class MentionVectors {
 public:
  enum class Part : std::uint8_t { head, phrase, governor };

  MentionVectors() = default;
  /// `rows` has each word's row of `table`.
  MentionVectors(const Context& context, const Profiles& mentions, const WordVectors& table,
                 const std::vector<int>& rows);

  [[nodiscard]] int width() const { return 3 * phrases_.columns; }
  /// A row for each of these mentions, with the three parts side by side.
  [[nodiscard]] Matrix of(int begin, int end) const;
  [[nodiscard]] float cosine(int left, Part of_left, int right, Part of_right) const;
  void drop_phrases() { phrases_ = {}; }

 private:
  [[nodiscard]] const ByteMatrix& holder(Part part) const { return part == Part::phrase ? phrases_ : *words_; }

  const ByteMatrix* words_ = nullptr;
  ByteMatrix phrases_;
  std::vector<std::array<int, 3>> rows_;  ///< Of each part in its holder, or `nothing`.
};

}  // namespace reconcile::ranker
