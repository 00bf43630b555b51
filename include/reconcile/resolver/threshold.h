#pragma once

#include <functional>

#include "reconcile/core/options.h"
#include "reconcile/metrics/metrics.h"

namespace reconcile {

struct ThresholdSearch {
  Metric metric = Metric::conll;
  int steps = 25;
  int fine_steps = 60;

  static ThresholdSearch from(const Options& options);

  /// Steps across the range, then more finely round the best point. The first best wins.
  [[nodiscard]] double maximise(double lowest, double highest, const std::function<double(double)>& objective) const;
};

}  // namespace reconcile
