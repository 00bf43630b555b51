#include "reconcile/sieve/sieve_resolver.h"

#include "reconcile/core/log.h"

namespace reconcile {

SieveResolver::SieveResolver(const Options& config, MentionFinders finders, bool has_learnt_pass)
    : finder_(chosen_finder(config, finders, "sieve")) {
  const std::span<const std::string_view> names = sieve::pass_names.names;
  for (const int pass : config.selection("passes", has_learnt_pass ? names : names.first(names.size() - 1)))
    settings_.passes.push_back(static_cast<sieve::Pass>(pass));
  if (has_learnt_pass && std::ranges::count(settings_.passes, sieve::Pass::recall_model) == 0)
    config.fail("passes", "leaves out the recall model", "add \"recall_model\" where it should run");
  settings_.ontonotes_conventions = config.flag("ontonotes_conventions", true);
  settings_.window = config.integer("window", 1000, 1, 1000000);
  settings_.near_window = config.integer("near_window", 300, 1, 1000000);
}

Profiles SieveResolver::find_mentions(const Context& context, MentionSource source) const {
  Profiles mentions = mentions_of(context, finder_, source);
  warn_if_crowded(context.document, mentions);
  return mentions;
}

Entities SieveResolver::cluster(const Context& context, const Profiles& mentions,
                                const std::vector<sieve::Proposal>& proposals, const ResolveOptions& options) const {
  sieve::Settings settings = settings_;
  // Given spans already follow the corpus's conventions.
  settings.ontonotes_conventions = settings.ontonotes_conventions && options.mentions != MentionSource::given;
  settings.trusts_mentions = options.mentions == MentionSource::given;
  std::vector<Mention> plain(mentions.size());
  std::ranges::transform(mentions, plain.begin(), &Profile::mention);
  std::vector<sieve::Step> steps;
  const std::vector<int> chains =
      sieve::run(context, mentions, settings, proposals, options.explains ? &steps : nullptr);
  for (int m = 0; m < count(steps); ++m) {
    if (steps[m].antecedent != nothing)
      plain[m].explanation = {{mentions[steps[m].antecedent].range, {std::string(sieve::pass_names[steps[m].pass])}}};
  }
  return group_mentions(std::move(plain), chains, options.singletons);
}

void SieveResolver::warn_if_crowded(const Document& document, const Profiles& mentions) const {
  const int window = std::min(settings_.window, settings_.near_window);
  for (int m = window + 1; m < count(mentions); ++m) {
    if (mentions[m].sentence - mentions[m - window - 1].sentence > sieve::speaker_reach) continue;
    return log::warn(
        "{}: a few sentences hold over {} mentions, and a pronoun looks no further back (config keys "
        "near_window and window)",
        excerpt(document.name), window);
  }
}

}  // namespace reconcile
