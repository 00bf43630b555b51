#pragma once

#include <string_view>
#include <vector>

#include "reconcile/ranker/document_features.h"

namespace reconcile::ranker {

/// Why a mention does not fit an entity. All but `certain` are sometimes right, or come from a wrong parse.
enum class Conflict : std::uint8_t { none, certain, name, contrast, lifeless, they, number };

/// What an entity's mentions have settled about it beyond doubt.
class EntityConstraints {
 public:
  EntityConstraints() = default;
  EntityConstraints(const Context& context, const Profile& mention);

  [[nodiscard]] Conflict conflict_with(const EntityConstraints& other) const;
  [[nodiscard]] bool conflicts_with(const EntityConstraints& other) const {
    return conflict_with(other) != Conflict::none;
  }
  [[nodiscard]] bool has_name() const { return surname_ != nothing || lone_name_ != nothing; }
  void absorb(const EntityConstraints& other);
  /// Two characters never meet, and what the cast knows of one replaces what a single name suggests.
  void cast_as(int character, Gender gender);
  /// The same for an entity of the user's, which takes the pronouns that they have listed and no others.
  void know_as(int character, Gender gender, const KnownEntity& known);
  [[nodiscard]] bool is_known() const { return is_known_; }
  /// Nor do two things that the text defines apart.
  void declare(int definition) { declared_ = definition; }

 private:
  enum Trait : unsigned {
    male = 1,
    female = 2,
    thing = 4,
    one_person = 8,
    several = 16,
    called_they = 32,
    not_they = 64,
    lifeless = 128,
    cast = 256
  };
  void take_name(const PersonName& name);
  [[nodiscard]] bool has_other_name_than(const EntityConstraints& other) const;
  [[nodiscard]] std::string_view form(int token) const {
    return token == nothing ? "" : context_->document.form(token);
  }
  [[nodiscard]] bool answers_to(std::string_view name) const;

  void read_distinction(const Context& context, const Profile& mention);
  [[nodiscard]] bool contrasts_with(const EntityConstraints& other) const;

  /// The word that picks one thing out from others of its kind, as in "the red door" or "room 12".
  struct Distinction {
    WordId head = 0;
    WordId word = 0;
    WordId series = 0;  ///< Equal for words that exclude one another.
  };

  [[nodiscard]] bool is_other_party_than(const EntityConstraints& other) const;

  const Context* context_ = nullptr;
  WordId speaker_ = 0;                ///< Whose "I" it is, where turns say so.
  std::vector<WordId> addressed_by_;  ///< The speakers who call it "you".
  Distinction distinction_;
  int character_ = nothing;
  int declared_ = nothing;
  unsigned traits_ = 0;
  unsigned called_ = 0;    ///< The third-person pronouns that it has.
  unsigned pronouns_ = 0;  ///< Those that the user allows it, or 0.
  bool is_known_ = false;
  bool has_noun_ = false;
  NameMarks marks_;
  int first_name_ = nothing;  ///< Tokens, since a book has very many of these.
  int surname_ = nothing;
  int lone_name_ = nothing;  ///< Which of the two it is, is not known.
  TokenRange middle_names_;
};

}  // namespace reconcile::ranker
