#pragma once

#include "reconcile/speakers/speeches.h"
#include "reconcile/speakers/turn_chain.h"

namespace reconcile::speakers {

constexpr std::size_t feature_buckets = 1 << 17;
/// See `FeatureSet`.
constexpr int feature_version = 1;

/// What an entity's mentions show of it as a possible speaker.
struct Person {
  int as_person = 0;
  int mentions = 0;
  int names = 0;
  int nouns = 0;
  int plurals = 0;
  int narrates = 0;
  int tags = 0;
  int masculine = 0;
  int feminine = 0;

  [[nodiscard]] Gender gender() const {
    return masculine > 2 * feminine ? Gender::masculine : feminine > 2 * masculine ? Gender::feminine : Gender::unknown;
  }
};

/// A document's mentions as linked so far. An entity is a number below that of the mentions.
struct Linking {
  std::vector<int> entity_of;
  std::vector<float> probability;  ///< Of each mention's link; 0 if it has none.
};

std::vector<Person> describe_people(const Speeches& speeches, const Linking& linking);

/// The speeches of the narration, or those quoted within one speech, with the features of who may say and hear each.
class Dialogue {
 public:
  Dialogue(const Speeches& speeches, const Linking& linking, const std::vector<Person>& people, int parent);

  [[nodiscard]] int size() const { return count(turns_); }
  [[nodiscard]] int speech_number(int turn) const { return turns_[turn]; }
  /// Runs of turns that no long narration parts.
  [[nodiscard]] std::vector<TokenRange> conversations() const;
  [[nodiscard]] Step speaker_step(int turn) const;
  /// However well a man would fit the turns, "said she" is not his.
  [[nodiscard]] bool contradicts_tag(int turn, int person) const;
  /// Without moves. `speakers` has an entity or `nothing` for every turn.
  [[nodiscard]] Step addressee_step(int turn, const std::vector<int>& speakers) const;

 private:
  class Features;

  [[nodiscard]] const Speech& speech(int turn) const { return speeches_.all[turns_[turn]]; }
  [[nodiscard]] int entity(int mention) const { return mention == nothing ? nothing : linking_.entity_of[mention]; }
  [[nodiscard]] int words_before(int turn) const;
  [[nodiscard]] int gap_before(int turn) const;
  [[nodiscard]] int tag_kind(int turn) const;
  [[nodiscard]] int paragraphs_apart(int turn, int other) const;
  /// The turns round one that are in its conversation, nearest first.
  [[nodiscard]] std::vector<int> neighbours(int turn, int reach) const;
  [[nodiscard]] std::vector<int> candidates(int turn) const;
  void add_own_tag(int turn, Features& features) const;
  void add_narration(int turn, Features& features) const;
  void add_neighbours(int turn, Features& features) const;
  void add_people(int turn, Features& features) const;
  void add_moves(int turn, Step& step) const;

  const Speeches& speeches_;
  const Context& context_;
  const Profiles& mentions_;
  const Linking& linking_;
  const std::vector<Person>& people_;
  const std::vector<int>& turns_;
  std::vector<int> narrated_;        ///< The mentions round the turns that may be of a speaker.
  std::vector<int> first_narrated_;  ///< For each turn, the first of those after it.
  std::vector<int> conversation_of_;
};

}  // namespace reconcile::speakers
