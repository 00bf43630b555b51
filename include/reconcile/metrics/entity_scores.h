#pragma once

#include <vector>

#include "reconcile/core/entities.h"
#include "reconcile/metrics/metrics.h"

namespace reconcile {

/// Both sides of a document with their mentions numbered. The key's come first, in chain order.
struct NumberedChains {
  Chains key;
  Chains response;
  std::vector<const Mention*> mentions;  ///< By number.
};
NumberedChains number_mentions(const Entities& key, const Entities& response);

Tally score_entities(const Entities& key, const Entities& response);

Tally sum(const std::vector<Tally>& tallies);

}  // namespace reconcile
