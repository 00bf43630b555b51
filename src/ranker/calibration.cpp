#include "reconcile/ranker/calibration.h"

#include <cmath>
#include <map>
#include <set>

#include "reconcile/core/log.h"
#include "reconcile/core/parallel.h"
#include "reconcile/metrics/entity_scores.h"
#include "reconcile/ranker/training_views.h"

namespace reconcile::ranker {
namespace {

/// The first two signs are 1 and the log odds that are to be corrected.
struct Outcome {
  NameCalibration::Signs signs;
  bool is_right;
};

/// A link is right when the key has its mention with one of the entity's earlier mentions.
void add_outcomes(const Entities& response, const Entities& key, std::vector<Outcome>& outcomes) {
  const std::vector<TokenRange> ranges = mention_ranges(response);
  const std::vector<int> key_entity = entity_of_each(ranges, key);
  for (const Entity& entity : response) {
    std::set<int> earlier;
    for (const Mention& mention : entity) {
      const int in_key = key_entity[std::lower_bound(ranges.begin(), ranges.end(), mention.range) - ranges.begin()];
      const bool is_right = !earlier.insert(in_key).second && in_key != nothing;
      if (mention.probability) outcomes.push_back({{1, log_odds(*mention.probability)}, is_right});
    }
  }
}

/// A mention is rightly named when the key has it with the shortest key mention that holds the name.
void add_name_outcomes(const Document& document, const Entities& response, const Entities& key,
                       const std::vector<NameCalibration::Sample>& samples, std::span<std::vector<Outcome>> outcomes) {
  std::vector<std::vector<std::pair<TokenRange, int>>> spans_over(document.size());
  for (int chain = 0; chain < count(key); ++chain) {
    for (const Mention& mention : key[chain]) {
      for (int token = mention.range.begin; token < mention.range.end; ++token)
        spans_over[token].emplace_back(mention.range, chain);
    }
  }
  const auto chain_round = [&](TokenRange words, int longest) {
    std::pair best(longest + 1, nothing);
    for (const auto& [span, chain] : spans_over[words.begin]) {
      if (span.contains(words)) best = std::min(best, {span.size(), chain});
    }
    return best.second;
  };
  std::map<TokenRange, std::pair<bool, bool>> is_right;  // By the name, and by the anchor.
  for (const Entity& entity : response) {
    if (best_name(document, entity).type == MentionType::pronoun) continue;
    const WordId name = word_id(entity_name(document, entity));
    std::set<int> named;
    for (const Mention& mention : entity) {
      if (word_id(on_one_line(document.phrase(mention.label))) == name)
        named.insert(chain_round(mention.label, document.size()));
    }
    for (const Mention& mention : entity) {
      const bool is_pronoun = mention.type == MentionType::pronoun;
      const int chain = is_pronoun ? chain_round(mention.range, 1) : chain_round(mention.label, document.size());
      const int of_anchor = mention.anchor.size() > 0 ? chain_round(mention.anchor, document.size()) : nothing;
      is_right[mention.range] = {chain != nothing && named.contains(chain), chain != nothing && of_anchor == chain};
    }
  }
  for (const auto& [mention, sort, signs] : samples) {
    if (const auto found = is_right.find(mention); found != is_right.end())
      outcomes[sort].push_back(
          {signs, sort == NameCalibration::of_anchor ? found->second.second : found->second.first});
  }
}

/// Logistic regression by Newton's method, one weight at a time. A prior on leaving the odds as they are rules when
/// there are few outcomes.
NameCalibration::Signs fit(const std::vector<Outcome>& outcomes, double prior) {
  constexpr NameCalibration::Signs unchanged{0, 1};
  constexpr int sweeps = 150;
  NameCalibration::Signs weights{};
  std::vector<double> scores(outcomes.size());
  for (std::size_t step = 0; step < sweeps * weights.size(); ++step) {
    const std::size_t w = step % weights.size();
    double slope = prior * (weights.at(w) - unchanged.at(w));
    double curvature = prior;
    for (int i = 0; i < count(outcomes); ++i) {
      const double sign = outcomes[i].signs.at(w);
      if (sign == 0) continue;
      const double predicted = logistic(scores[i]);
      slope += (predicted - (outcomes[i].is_right ? 1 : 0)) * sign;
      curvature += predicted * (1 - predicted) * sign * sign;
    }
    const double change = std::clamp(-slope / curvature, -1.0, 1.0);
    weights.at(w) += change;
    for (int i = 0; i < count(outcomes); ++i) scores[i] += change * outcomes[i].signs.at(w);
  }
  return weights;
}

}  // namespace

DevSet::DevSet(const TrainingData& data, const std::vector<Document>& reannotated, const Lexicon& lexicon,
               const Weights& weights, const Decoding& decoding, MentionSource source) {
  for (int i = 0; i < count(data.dev); ++i) {
    for (const Document* original : {&data.dev[i].document, &reannotated[i]}) {
      Document& document = documents_.emplace_back(*original);
      const Context& context = contexts_.emplace_back(document, lexicon);
      if (source == MentionSource::candidates)
        document.given_mentions = candidate_spans(context, weights.chooser, nullptr);
      described_.emplace_back(context, weights.chooser, *weights.vectors, source);
      casts_.emplace_back(described_.back(), decoding);
      keys_.push_back(&data.dev[i].key);
    }
  }
}

void DevSet::rank(const Rank& rank_one) {
  rankings_.resize(described_.size());
  parallel_for(count(described_), [&](int i) { rankings_[i] = rank_one(described_[i], i / 2); });
}

Tally DevSet::score(const Calibration& calibration, Singletons singletons) const {
  Tally total;
  for (int i = 0; i < count(described_); ++i) {
    Entities key = *keys_[i];
    if (singletons == Singletons::drop) drop_singletons(key);
    total += score_entities(
        key, decode(described_[i], rankings_[i], casts_[i], calibration, {.singletons = singletons}).entities);
  }
  return total;
}

Calibration DevSet::calibrate(const ThresholdSearch& search, Singletons singletons) const {
  constexpr Calibration raw{.threshold = 0.25};
  std::vector<Outcome> outcomes;
  for (int i = 0; i < count(described_); ++i)
    add_outcomes(decode(described_[i], rankings_[i], casts_[i], raw, {}).entities, *keys_[i], outcomes);
  const NameCalibration::Signs fitted = fit(outcomes, 10);
  Calibration calibration{fitted[1], fitted[0]};
  // Outside this range the score is flat on a large dev set and noise on a small one.
  calibration.threshold = search.maximise(calibration(0.1), calibration(0.55), [&](double threshold) {
    return score({calibration.slope, calibration.shift, threshold}, singletons).score(search.metric).f1;
  });
  return calibration;
}

NameCalibration DevSet::calibrate_names(Calibration calibration) const {
  NameCalibration fitted;
  calibration.of_names = &fitted;
  std::vector<std::vector<Outcome>> outcomes(fitted.weights.size());
  for (int i = 0; i < count(described_); ++i) {
    std::vector<NameCalibration::Sample> samples;
    calibration.name_samples = &samples;
    const Resolution found = decode(described_[i], rankings_[i], casts_[i], calibration, {});
    add_name_outcomes(described_[i].context.document, found.entities, *keys_[i], samples, outcomes);
  }
  std::ranges::transform(outcomes, fitted.weights.begin(), [](const auto& of_sort) { return fit(of_sort, 4); });
  return fitted;
}

void calibrate(Weights& weights, const TrainingData& data, const Lexicon& lexicon, const ThresholdSearch& search,
               const Decoding& decoding, const DevSet::Rank& rank) {
  const std::vector<Document> reannotated = data.reannotate(data.dev, {});
  for (const MentionSource source : {MentionSource::predicted, MentionSource::given, MentionSource::candidates}) {
    DevSet dev(data, reannotated, lexicon, weights, decoding, source);
    dev.rank(rank);
    const Calibration& fitted = weights.calibrations[static_cast<int>(source)] =
        dev.calibrate(search, decoding.singletons);
    if (source == MentionSource::predicted) weights.name_calibration = dev.calibrate_names(fitted);
    log::info("threshold for {} mentions: {:.3f}", mention_source_names[source], fitted.threshold);
  }
}

}  // namespace reconcile::ranker
