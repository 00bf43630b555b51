#pragma once

#include "reconcile/ranker/weights.h"

// What keeps training from a finished model from making it worse.
namespace reconcile::ranker {

/// The weights with the best dev score so far, the starting ones among them.
class BestEpoch {
 public:
  BestEpoch(Weights start, double score, const std::vector<Record>& dev);

  void consider(const Weights& weights, int epoch, double score);
  /// A gain that may be chance is taken only in part.
  Weights take();

 private:
  Weights start_;
  Weights weights_;
  double sure_score_;  ///< The least that chance would seldom give.
  double score_;
  int epoch_ = 0;
};

bool is_too_small_to_calibrate(const std::vector<Record>& dev);

/// Logs how many of the key's links no weights could make, and why.
void report_unlearnable_links(const TrainingData& data, const Lexicon& lexicon, const Weights& weights);

}  // namespace reconcile::ranker
