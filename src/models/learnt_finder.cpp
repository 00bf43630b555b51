#include "learnt_finder.h"

#include "reconcile/models/catalogue.h"
#include "reconcile/ranker/ranking.h"

namespace reconcile {
namespace {

Profiles find_learnt_mentions(const Context& context) {
  constexpr float least_log_odds = -2;
  static const ranker::Weights weights = [] {
    ranker::Weights loaded;
    loaded.load(find_model("default"));
    return loaded;
  }();
  const ranker::DocumentFeatures described(context, weights.chooser, *weights.vectors, MentionSource::predicted);
  const ranker::Ranking ranking = rank_antecedents(weights, described, {.skips = [](int) { return true; }});
  Profiles likely;
  for (int m = 0; m < described.size(); ++m) {
    if (ranking.in_chain[m] > least_log_odds) likely.push_back(described.mentions[m]);
  }
  mark_outermost(likely);
  return likely;
}

}  // namespace

MentionFinders all_mention_finders() {
  static const std::vector<MentionFinder> all = [] {
    std::vector<MentionFinder> finders(mention_finders().begin(), mention_finders().end());
    finders.push_back({"learnt", find_learnt_mentions});
    return finders;
  }();
  return all;
}

}  // namespace reconcile
