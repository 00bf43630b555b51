#pragma once

#include "entity_constraints.h"
#include "reconcile/ranker/decoder.h"

namespace reconcile::ranker {

/// Refusing an entity shifts its probability to the others, but a faint rival must not inherit all of it.
constexpr float least_remainder = 0.25F;

/// A document's entities while they are being made. An entity goes by the number of the mention that began it.
struct Links {
  explicit Links(int size) : mentions(size), entity_of(size), constraints(size) {}

  std::vector<Mention> mentions;
  std::vector<int> entity_of;
  std::vector<EntityConstraints> constraints;  ///< Of each entity.
};

/// Finds who says and hears each speech, and links its "I" and "you" to them. Then mends, from left to right, the links
/// that this contradicts. Returns the quotations, whose people are entities as `links` numbers them.
std::vector<Utterance> link_speech(const DocumentFeatures& described, const Ranking& ranking, const Characters& characters,
                                   const Calibration& calibration, Links& links);

}  // namespace reconcile::ranker
