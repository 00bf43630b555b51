#pragma once

#include <deque>
#include <map>

#include "entity_constraints.h"
#include "reconcile/ranker/decoder.h"

namespace reconcile::ranker {

/// The stage that put a mention in its entity.
enum class Cause : std::uint8_t {
  ranker,
  listed_name,
  listed_pronoun,
  convention,
  cast,
  speaker,
  statement,
  referents,
  role
};

/// A document's entities while they are being made. An entity goes by the number of the mention that began it.
struct Links {
  explicit Links(int size) : mentions(size), entity_of(size), constraints(size), causes(size) {}

  /// Into an entity with a new number, since others may have joined the one that goes by its own.
  void set_apart(int m, const DocumentFeatures& described) {
    const Profile& mention = described.mentions[m];
    move(m, count(constraints), std::nullopt, Cause::ranker);
    constraints.emplace_back(described.context, mention);
    people.push_back({.as_person = 1, .mentions = 1, .nouns = mention.is_pronoun() ? 0 : 1});
  }

  void move(int m, int entity, std::optional<float> probability, Cause cause) {
    entity_of[m] = entity;
    causes[m] = cause;
    mentions[m].probability = probability;
    mentions[m].alternatives.clear();
  }

  [[nodiscard]] speakers::Linking linking() const {
    speakers::Linking made{entity_of};
    for (const Mention& mention : mentions) made.probability.push_back(mention.probability.value_or(0));
    return made;
  }

  std::vector<Mention> mentions;
  std::vector<int> entity_of;
  std::deque<EntityConstraints> constraints;  ///< Of each entity.
  std::vector<Cause> causes;
  std::vector<speakers::Person> people;        ///< Of each entity, as the first links left it.
  std::vector<speakers::Attribution> parties;  ///< Of each speech; empty if speakers are not looked for.
};

/// Links the "I" and "you" of each speech to those who say and hear it.
void link_parties(const speakers::Speeches& speeches, double threshold, Links& links);
/// The "we" of a statement is the firm that makes it.
void link_statements(const speakers::Speeches& speeches, double threshold, Links& links);

/// The people whom a "they" means, who were named apart.
struct Group {
  std::vector<int> people;
  float confidence = 0;
};
/// By entity.
using Groups = std::map<int, Group>;
Groups find_groups(const DocumentFeatures& described, const speakers::Speeches& speeches, Links& links);

/// The chance that each mention means what its entity's name means: that of a path of links between the two.
void add_confidence(const DocumentFeatures& described, const Ranking& ranking, const Groups& groups,
                    const Calibration& calibration, Links& links);

/// "Her father" is whichever man the last such phrase with that owner meant, and not another's father.
class RoleKeeper {
 public:
  RoleKeeper(const DocumentFeatures& described, const Cast& cast, double threshold, Links& links)
      : described_(described), cast_(cast), threshold_(threshold), links_(links) {}

  /// The mention of a role's owner, or `nothing` if this is no role.
  [[nodiscard]] int owner_of(int m) const;
  void mend(int m, int owner);

 private:
  const DocumentFeatures& described_;
  const Cast& cast_;
  double threshold_;
  Links& links_;
  std::map<std::pair<WordId, int>, int> holder_of_;    ///< By role and owner.
  std::map<std::pair<WordId, int>, int> first_owner_;  ///< By role and holder.
};

/// Goes over the pronouns and the descriptions of people again, from left to right, weighing whole entities.
void choose_referents(const DocumentFeatures& described, const Ranking& ranking, const Characters& characters,
                      double threshold, ReferentTrace* trace, Links& links);

}  // namespace reconcile::ranker
