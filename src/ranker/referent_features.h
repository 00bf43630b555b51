#pragma once

#include "entity_history.h"

namespace reconcile::ranker {

/// An entity that a mention may mean, with the ranker's probabilities for it.
struct Referent {
  int entity = nothing;
  float share = 0;  ///< For all its mentions together.
  float on_nouns = 0;
  float trusted = 0;       ///< The share, with each mention's part cut by the doubt that it belongs here.
  float as_predicate = 0;  ///< For phrases that describe it, as in "Ann is a clever girl".
};

/// Describes the referents of one mention after another, as the links and histories then stand.
class ReferentFeatures {
 public:
  ReferentFeatures(const DocumentFeatures& described, const speakers::Speeches& speeches, const Links& links,
                   Histories& histories);

  /// For each referent, likeliest first, and last for none of them. The ranker leaves `unlinked` for that.
  [[nodiscard]] std::vector<FeatureIds> describe(int m, const std::vector<Referent>& referents, float unlinked) const;

  /// How likely it is that the entity says or hears the speech that the mention is in.
  [[nodiscard]] float chance_of_party(int m, int entity) const;
  /// Of the speech whose tag has this mention as its subject, if there is one.
  [[nodiscard]] const speakers::Attribution* tagged_by(int m) const { return tagged_by_[m]; }

 private:
  class Option;

  void add_shares(Option& option, int rank, float total) const;
  void add_salience(Option& option, const History& sums) const;
  void add_last_noun(Option& option) const;

  const DocumentFeatures& described_;
  const Profiles& mentions_;
  const speakers::Speeches& speeches_;
  const Links& links_;
  Histories& histories_;
  std::vector<int> first_entity_;  ///< Of each mention, by the ranker's links.
  std::vector<int> names_;         ///< Of each entity. "The King" does not count, since it acts as a description.
  std::vector<const speakers::Attribution*> tagged_by_;
};

}  // namespace reconcile::ranker
