#pragma once

#include "reconcile/resolver/resolver.h"
#include "reconcile/sieve/sieve.h"

namespace reconcile {

class SieveResolver : public Resolver {
 public:
  /// With `has_learnt_pass`, the passes include one that takes a caller's proposals.
  SieveResolver(const Options& config, MentionFinders finders, bool has_learnt_pass = false);

  [[nodiscard]] bool is_rule_based() const override { return true; }
  [[nodiscard]] Resolution resolve(const Context& context, const ResolveOptions& options) const override {
    return {cluster(context, find_mentions(context, options.mentions), {}, options)};
  }

  [[nodiscard]] int window() const { return settings_.window; }
  [[nodiscard]] Profiles find_mentions(const Context& context, MentionSource source) const;
  [[nodiscard]] Entities cluster(const Context& context, const Profiles& mentions,
                                 const std::vector<sieve::Proposal>& proposals, const ResolveOptions& options) const;

 private:
  void warn_if_crowded(const Document& document, const Profiles& mentions) const;

  const MentionFinder& finder_;
  sieve::Settings settings_;
};

}  // namespace reconcile
