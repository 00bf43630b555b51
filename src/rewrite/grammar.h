#pragma once

#include <map>
#include <optional>
#include <string>

#include "reconcile/core/entities.h"
#include "reconcile/syntax/tree.h"

namespace reconcile::rewriting {

/// Whether a name can stand where a mention does, and what must change with it.
class Grammar {
 public:
  explicit Grammar(const Document& document) : document_(document), tree_(document) {}

  /// The full form of a verb that is contracted on to a pronoun: empty if there is none, and nothing if it could be
  /// either of two.
  [[nodiscard]] std::optional<std::string_view> contracted_verb(int pronoun) const;
  /// The verbs that agree with an "I" or a "you", by token, as they would with a name; nothing if that is not sure.
  [[nodiscard]] std::optional<std::map<int, std::string>> verbs_for_name(int pronoun) const;
  /// "They are" cannot become "the company are".
  [[nodiscard]] bool needs_plural(int pronoun) const;
  /// Where only a pronoun will do: "isn't he?", "thank you", "on its own", and "both of them" for a list of names.
  [[nodiscard]] bool is_fixed_phrase(int pronoun, bool for_list) const;
  /// Part of a path, a flag or "he/she".
  [[nodiscard]] bool is_inside_word(int pronoun) const;
  /// As "Ann" is in "I am Ann".
  [[nodiscard]] bool is_predicate(const Mention& mention) const;
  /// Whether a description says what something is, or calls someone, and so cannot give way to the name.
  [[nodiscard]] bool describes(const Mention& mention) const;

 private:
  [[nodiscard]] WordId word(int token) const {
    return token >= 0 && token < document_.size() ? document_.words[token] : 0;
  }
  [[nodiscard]] Tag tag(int token) const { return word(token) != 0 ? document_.tags[token] : Tag::other; }
  [[nodiscard]] int finite_verb(int predicate) const;
  [[nodiscard]] bool has_reflexive(int pronoun) const;

  const Document& document_;
  Tree tree_;
};

std::string with_first_letter(std::string text, bool is_capital);

}  // namespace reconcile::rewriting
