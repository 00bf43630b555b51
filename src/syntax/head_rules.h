#pragma once

#include <span>

#include "reconcile/core/document.h"

namespace reconcile::conversion {

/// A child of a constituent: a word, or a phrase whose own words are already attached.
struct Item {
  TokenRange range;
  int head = nothing;
  Tag tag = Tag::other;  ///< The head word's.
  bool is_word = true;
  Phrase label = Phrase::X;
  int subject = nothing;
  bool is_finite = false;
  bool is_passive = false;
  bool has_marker = false;  ///< A clause opened by a word such as "because".

  template <class... Labels>
  [[nodiscard]] bool is(Labels... labels) const {
    return !is_word && is_any(label, labels...);
  }
  template <class... Tags>
  [[nodiscard]] bool is_tagged(Tags... tags) const {
    return is_word && is_any(tag, tags...);
  }
  [[nodiscard]] bool is_punctuation_mark() const { return is_word && is_punctuation(tag); }
  [[nodiscard]] bool is_nominal() const { return is(Phrase::NP, Phrase::NML, Phrase::NX, Phrase::NAC, Phrase::WHNP); }
  [[nodiscard]] bool is_clause() const { return is(Phrase::S, Phrase::SINV, Phrase::SQ, Phrase::SBARQ); }
};

using Items = std::span<const Item>;

constexpr bool is_noun_phrase(Phrase label) {
  return is_any(label, Phrase::NP, Phrase::NML, Phrase::NX, Phrase::NAC, Phrase::WHNP);
}
constexpr bool is_clause(Phrase label) { return is_any(label, Phrase::S, Phrase::SINV, Phrase::SQ, Phrase::SBARQ); }

bool is_be(WordId word);
bool is_possessor(const Document& document, const Item& item);

/// The position of the content word or phrase that heads a constituent.
int head_position(const Document& document, Phrase parent, Items items);

/// The relation of `items[position]` to the head at `items[head]`.
Relation relation_to_head(const Document& document, Phrase parent, Items items, int position, int head);

}  // namespace reconcile::conversion
