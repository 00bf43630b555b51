#pragma once

#include "links.h"
#include "reconcile/core/word_map.h"

namespace reconcile::ranker {

/// An entity that a mention may join.
struct EntityOption {
  int entity = nothing;
  float share = 0;  ///< The ranker's probability for all its mentions together.
  Conflict conflict = Conflict::none;
};

/// Remembers the entities as they grow from left to right, and describes a mention against each as a whole.
class EntityFeatures {
 public:
  EntityFeatures(const DocumentFeatures& described, const Ranking& ranking, const Links& links);

  /// Call for each mention in turn, once it is linked.
  void notice(int m);
  /// The entity that last went by this mention's words, or `nothing`.
  [[nodiscard]] int last_bearer(int m) const;

  /// For each option, likeliest first, and last for a new entity. `refused` is the ranker's probability for entities
  /// that the mention cannot join.
  void describe(int m, const std::vector<EntityOption>& options, float unlinked, float refused,
                std::vector<FeatureIds>& features) const;

 private:
  class Described;

  struct Memory {
    int last = nothing;  ///< Mentions.
    int last_noun = nothing;
    int first_noun = nothing;
    int usual_noun = nothing;  ///< One with the head that most of its nouns have, if most have one.
    int usual_lead = 0;
    int mentions = 0;
    int nouns = 0;
    int names = 0;
    std::array<int, 4> pronouns{};  ///< Its uses of he, she, it and they.
  };

  void count_meetings();
  [[nodiscard]] int meetings(int a, int m) const;
  [[nodiscard]] int owner_of(int m) const;
  [[nodiscard]] int likely_entity(int later) const;

  void add_support(Described& option) const;
  void add_place(Described& option) const;
  void add_agreement(Described& option) const;
  void add_nouns(Described& option) const;
  void add_owners(Described& option) const;

  const DocumentFeatures& described_;
  const Profiles& mentions_;
  const std::vector<MentionFacts>& facts_;
  const Ranking& ranking_;
  const Links& links_;
  std::vector<Memory> memories_;    ///< Of each entity.
  std::vector<int> previous_;       ///< Of each mention, in its entity.
  std::vector<int> previous_noun_;  ///< The same, past any pronouns.
  std::vector<float> trust_;        ///< The chance that a mention belongs with its entity's last noun.
  WordMap<int> last_with_text_;
  WordMap<int> last_with_lemma_;
  WordMap<int> meetings_;  ///< How often two nouns for people share a sentence.
};

}  // namespace reconcile::ranker
