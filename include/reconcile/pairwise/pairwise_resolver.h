#pragma once

#include <memory>

#include "reconcile/core/options.h"
#include "reconcile/pairwise/classifier.h"
#include "reconcile/pairwise/features.h"
#include "reconcile/resolver/resolver.h"

namespace reconcile {

/// Reconcile: extract mentions, pair them, classify each pair, and cluster the links.
std::unique_ptr<Resolver> make_pairwise_resolver(const Options& config, MentionFinders finders);

/// A resolver that can show the pairs that it would score.
class PairSource : public Resolver {
 public:
  using Visit = std::function<void(const PairId&, const Row&)>;

  [[nodiscard]] virtual const std::vector<RowBuilder::Column>& columns() const = 0;
  /// A row is marked positive if the key has both its mentions in one entity.
  virtual void list_pairs(const Context& context, MentionSource source, const Entities& key,
                          const Visit& visit) const = 0;
};

}  // namespace reconcile
