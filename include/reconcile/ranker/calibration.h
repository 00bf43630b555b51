#pragma once

#include <deque>
#include <vector>

#include "reconcile/ranker/decoder.h"
#include "reconcile/resolver/threshold.h"

namespace reconcile::ranker {

/// Dev documents featurised once, for one source of mentions.
class DevSet {
 public:
  void add(const Document& document, const Entities& key, const Lexicon& lexicon, const SpanChooser& chooser,
           const WordVectors& vectors, MentionSource source);
  void rank(const Network& network, const FeatureIndex& features);

  [[nodiscard]] Tally score(const Calibration& calibration, Singletons singletons) const;
  /// Fits the probabilities by logistic regression on whether each link is right, and then searches for the threshold.
  [[nodiscard]] Calibration calibrate(const ThresholdSearch& search, Singletons singletons) const;

 private:
  std::deque<Document> documents_;
  std::deque<Context> contexts_;
  std::deque<Sheet> sheets_;
  std::vector<const Entities*> keys_;
  std::vector<Ranking> rankings_;
};

}  // namespace reconcile::ranker
