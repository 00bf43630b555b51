#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "reconcile/core/entities.h"

namespace reconcile::rewriting {

/// Words of the text, or else a name that comes from outside it.
struct Name {
  TokenRange words;
  std::string given;
  bool is_proper = false;
  bool is_plural = false;
  bool is_list = false;
};

/// Which words can name an entity elsewhere, and how they are written there.
class Namer {
 public:
  explicit Namer(const Document& document);

  /// Nothing, if the mention's words would not read as a name.
  [[nodiscard]] std::optional<Name> name_in(const Mention& mention) const;
  /// "My sister" means someone else in another speaker's mouth.
  [[nodiscard]] bool reads_alike_at(const Name& name, int token) const;
  /// Who speaks a token's turn, if that is a name; else empty.
  [[nodiscard]] std::string_view speaker_at(int token) const;

  /// For a pronoun inside a name, what is written in its place, if anything.
  using Inner = std::function<std::optional<std::string>(int token)>;
  /// As in the middle of a sentence, and escaped for the document's markup.
  [[nodiscard]] std::string spelling(const Name& name, const Inner& inner) const;
  [[nodiscard]] std::string possessive(std::string spelt, const Name& name) const;

 private:
  /// "The couple" needs its "of commits", if that is short and plain.
  [[nodiscard]] int end_of_complement(const Mention& mention) const;
  [[nodiscard]] bool takes_word_before(const Mention& mention) const;
  [[nodiscard]] bool opens_sentence(int token) const;
  [[nodiscard]] bool keeps_capital(TokenRange name) const;

  const Document& document_;
  std::vector<int> name_of_;
  std::vector<int> quotation_of_;
  std::vector<int> turn_of_;
  std::string_view apostrophe_;
  std::unordered_map<WordId, int>
      capital_lead_;  ///< A word's uses with a capital, less those without, inside sentences.
};

}  // namespace reconcile::rewriting
