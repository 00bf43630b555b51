#pragma once

#include <deque>
#include <vector>

#include "reconcile/ranker/decoder.h"
#include "reconcile/resolver/threshold.h"

namespace reconcile::ranker {

/// Dev documents featurised once, for one source of mentions, each with its own layers and with predicted ones.
class DevSet {
 public:
  DevSet(const TrainingData& data, const std::vector<Document>& reannotated, const Lexicon& lexicon,
         const Weights& weights, const Decoding& decoding, MentionSource source);

  /// Ranks the mentions of the dev document with this number.
  using Rank = std::function<Ranking(const DocumentFeatures&, int document)>;
  void rank(const Rank& rank_one);

  [[nodiscard]] Tally score(const Calibration& calibration, Singletons singletons) const;
  /// Fits the probabilities by logistic regression on whether each link is right, and then searches for the threshold.
  [[nodiscard]] Calibration calibrate(const ThresholdSearch& search, Singletons singletons) const;
  [[nodiscard]] NameCalibration calibrate_names(Calibration calibration) const;

 private:
  std::deque<Document> documents_;
  std::deque<Context> contexts_;
  std::deque<DocumentFeatures> described_;
  std::vector<const Entities*> keys_;
  std::deque<Characters> casts_;
  std::vector<Ranking> rankings_;
};

/// Sets the weights' calibration for every source of mentions.
void calibrate(Weights& weights, const TrainingData& data, const Lexicon& lexicon, const ThresholdSearch& search,
               const Decoding& decoding, const DevSet::Rank& rank);

}  // namespace reconcile::ranker
