#include "reconcile/ranker/calibration.h"

#include <cmath>
#include <set>

#include "reconcile/core/log.h"
#include "reconcile/core/parallel.h"
#include "reconcile/metrics/entity_scores.h"
#include "reconcile/ranker/training_views.h"

namespace reconcile::ranker {
namespace {

struct Outcome {
  double odds;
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
      if (mention.probability)
        outcomes.push_back({std::log(*mention.probability / (1 - *mention.probability)), is_right});
    }
  }
}

/// A mention is rightly named when the key has it with the shortest key mention that holds the name.
void add_name_outcomes(const DocumentFeatures& described, const Entities& response, const Entities& key,
                       std::span<std::vector<Outcome>> outcomes) {
  const Document& document = described.context.document;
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
  const std::vector<TokenRange> ranges = ranges_of(described.mentions);
  for (const Entity& entity : response) {
    if (best_name(document, entity).type == MentionType::pronoun) continue;
    const WordId name = word_id(entity_name(document, entity));
    std::set<int> named;
    for (const Mention& mention : entity) {
      if (word_id(on_one_line(document.phrase(mention.label))) == name) named.insert(chain_round(mention.label, document.size()));
    }
    for (const Mention& mention : entity) {
      const float confidence = mention.confidence.value_or(1);
      const bool is_pronoun = mention.type == MentionType::pronoun;
      const int chain = is_pronoun ? chain_round(mention.range, 1) : chain_round(mention.label, document.size());
      const Kind kind = described.facts[std::ranges::lower_bound(ranges, mention.range, std::less()) - ranges.begin()].kind;
      const auto note = [&](bool is_anchor, float chance, bool is_right) {
        outcomes[NameCalibration::sort_of(kind, is_anchor)].push_back({std::log(chance / (1 - chance)), chain != nothing && is_right});
      };
      if (confidence < 1) note(false, confidence, named.contains(chain));
      if (mention.anchor.size() > 0) note(true, mention.anchor_confidence, chain_round(mention.anchor, document.size()) == chain);
    }
  }
}

/// Newton's method, with a prior on the identity map that rules when there are few links.
Scaling fit(const std::vector<Outcome>& outcomes) {
  constexpr double prior = 10;
  double slope = 0;
  double shift = 0;
  for (int step = 0; step < 25; ++step) {
    double by_slope = prior * (slope - 1);
    double by_shift = prior * shift;
    // The curvature, a symmetric matrix of two rows.
    double of_slope = prior;
    double of_shift = prior;
    double of_both = 0;
    for (const auto [odds, is_right] : outcomes) {
      const double predicted = logistic(slope * odds + shift);
      const double error = predicted - (is_right ? 1 : 0);
      const double variance = predicted * (1 - predicted);
      by_slope += error * odds;
      by_shift += error;
      of_slope += variance * odds * odds;
      of_both += variance * odds;
      of_shift += variance;
    }
    const double determinant = of_slope * of_shift - of_both * of_both;
    slope -= (of_shift * by_slope - of_both * by_shift) / determinant;
    shift -= (of_slope * by_shift - of_both * by_slope) / determinant;
  }
  return {slope, shift};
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
  for (int i = 0; i < count(described_); ++i)
    total += score_entities(
        *keys_[i], decode(described_[i], rankings_[i], casts_[i], calibration, {.singletons = singletons}).entities);
  return total;
}

Calibration DevSet::calibrate(const ThresholdSearch& search, Singletons singletons) const {
  constexpr Calibration raw{.threshold = 0.25};
  std::vector<Outcome> outcomes;
  for (int i = 0; i < count(described_); ++i)
    add_outcomes(decode(described_[i], rankings_[i], casts_[i], raw, {}).entities, *keys_[i], outcomes);
  const auto [slope, shift] = fit(outcomes);
  Calibration calibration{slope, shift};
  // Outside this range the score is flat on a large dev set and noise on a small one.
  calibration.threshold = search.maximise(calibration(0.1), calibration(0.55), [&](double threshold) {
    return score({calibration.slope, calibration.shift, threshold}, singletons).score(search.metric).f1;
  });
  return calibration;
}

NameCalibration DevSet::calibrate_names(Calibration calibration) const {
  NameCalibration fitted;
  calibration.of_names = &fitted;
  std::vector<std::vector<Outcome>> outcomes(fitted.scalings.size());
  for (int i = 0; i < count(described_); ++i)
    add_name_outcomes(described_[i], decode(described_[i], rankings_[i], casts_[i], calibration, {}).entities, *keys_[i], outcomes);
  std::ranges::transform(outcomes, fitted.scalings.begin(), fit);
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
