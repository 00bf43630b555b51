#pragma once

#include <map>

#include "entity_features.h"

namespace reconcile::ranker {

/// Scores a mention against each whole entity that the ranker finds likely.
class EntityScorer {
 public:
  EntityScorer(const DocumentFeatures& described, const Ranking& ranking, const Links& links,
               const LinearModel& weights, float strength, EntityPractice* practice);

  /// Replaces the ranker's probability of each entity, likeliest first, with this model's. `total` is their sum with
  /// that of a new entity. Entities that the mention can never join are left out.
  void rescore(int m, float total, std::vector<Ranking::Choice>& entities);
  /// Call for each mention in turn, once it is linked.
  void notice(int m);

 private:
  void add_example(int m);

  const DocumentFeatures& described_;
  const Links& links_;
  const LinearModel& weights_;
  float strength_;
  EntityFeatures features_;
  std::vector<EntityOption> options_;
  LinearExample choice_;

  EntityPractice* practice_;
  std::vector<int> chain_of_;                ///< The key's, for each mention.
  std::map<int, std::map<int, int>> votes_;  ///< For each entity and chain.
};

}  // namespace reconcile::ranker
