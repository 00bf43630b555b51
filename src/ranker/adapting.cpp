#include "adapting.h"

#include "entity_constraints.h"
#include "reconcile/core/log.h"
#include "reconcile/core/parallel.h"
#include "reconcile/ranker/examples.h"

namespace reconcile::ranker {
namespace {

/// About a dozen documents of a thousand words. On fewer, the best threshold is mostly noise.
constexpr int least_links_to_calibrate = 1500;
/// In CoNLL points, over the root of the number of links in dev: what the best of several epochs gains by chance.
constexpr double chance_gain = 40;

int links_in(const Entities& key) {
  int links = 0;
  for (const Entity& entity : key) links += std::max(count(entity) - 1, 0);
  return links;
}

int links_in(const std::vector<Record>& records) {
  int links = 0;
  for (const Record& record : records) links += links_in(record.key);
  return links;
}

std::vector<Matrix*> all_matrices(Network& network) {
  std::vector<Matrix*> all = network.dense_matrices();
  all.insert(all.end(), {&network.mention_embeddings, &network.context.embeddings});
  return all;
}

struct LinkCounts {
  int all = 0;
  int between_mentions = 0;
  int learnable = 0;
};

LinkCounts count_links(const DocumentFeatures& described, const Entities& key) {
  const std::vector<int> entity_of = key_entities(described, key);
  const std::vector<float> even_odds(described.size(), 0);
  const auto constraints = [&](int m) { return EntityConstraints(described.context, described.mentions[m]); };
  std::vector<bool> has_begun(key.size());
  LinkCounts counts{links_in(key)};
  for (int m = 0; m < described.size(); ++m) {
    if (entity_of[m] == nothing) continue;
    const bool is_first = !has_begun[entity_of[m]];
    has_begun[entity_of[m]] = true;
    if (is_first) continue;
    CandidatePairs pairs;
    add_candidates(described, m, even_odds, pairs);
    ++counts.between_mentions;
    const auto may_link = [&, own = constraints(m)](int a) {
      return entity_of[a] == entity_of[m] && constraints(a).conflict_with(own) != Conflict::certain;
    };
    counts.learnable += std::ranges::any_of(pairs.antecedents, may_link) ? 1 : 0;
  }
  // Two of our spans may have the head of one in the key.
  counts.all = std::max(counts.all, counts.between_mentions);
  return counts;
}

}  // namespace

BestEpoch::BestEpoch(Weights start, double score, const std::vector<Record>& dev)
    : start_(std::move(start)),
      sure_score_(score + chance_gain / std::sqrt(std::max(links_in(dev), 1))),
      score_(score) {
  log::info("the starting model: CoNLL {:.2f} on dev, with its own and with predicted layers", score);
}

void BestEpoch::consider(const Weights& weights, int epoch, double score) {
  // A tie goes to the later one, which has learnt more of what dev does not show.
  if (score >= score_) std::tie(weights_, score_, epoch_) = std::tie(weights, score, epoch);
}

Weights BestEpoch::take() {
  if (epoch_ == 0) {
    log::info("no epoch did as well on dev as the starting model, so its weights are kept");
    return std::move(start_);
  }
  if (score_ >= sure_score_) {
    log::info("keeping epoch {}, which did best on dev", epoch_);
    return std::move(weights_);
  }
  log::info("epoch {} did best, but on so small a dev set its gain may be chance; going a fifth of the way to it",
            epoch_);
  start_.network.start_learning();
  const std::vector<Matrix*> from = all_matrices(start_.network);
  const std::vector<Matrix*> to = all_matrices(weights_.network);
  for (int i = 0; i < count(from); ++i) {
    std::ranges::transform(from[i]->values, to[i]->values, from[i]->values.begin(),
                           [](float start, float learnt) { return std::lerp(start, learnt, 0.2F); });
  }
  return std::move(start_);
}

bool is_too_small_to_calibrate(const std::vector<Record>& dev) { return links_in(dev) < least_links_to_calibrate; }

void report_unlearnable_links(const TrainingData& data, const Lexicon& lexicon, const Weights& weights) {
  std::vector<LinkCounts> counts(data.train.size());
  parallel_for(count(counts), [&](int i) {
    const Context context(data.train[i].document, lexicon);
    counts[i] = count_links({context, weights.chooser, *weights.vectors, data.mentions}, data.train[i].key);
  });
  LinkCounts total;
  for (const LinkCounts& each : counts)
    total = {total.all + each.all, total.between_mentions + each.between_mentions, total.learnable + each.learnable};
  log::info(
      "{} of the training key's {} links can never be learnt: {} for a mention that is not found, and {} for an "
      "antecedent that is out of reach or ruled out",
      total.all - total.learnable, total.all, total.all - total.between_mentions,
      total.between_mentions - total.learnable);
}

}  // namespace reconcile::ranker
