#include "reconcile/resolver/threshold.h"

#include "reconcile/core/parallel.h"

namespace reconcile {

ThresholdSearch ThresholdSearch::from(const Options& options) {
  return {options.choice("metric", metric_names, Metric::conll), options.integer("steps", 25, 1, 10000),
          options.integer("fine_steps", 60, 1, 10000)};
}

double ThresholdSearch::maximise(double lowest, double highest, const std::function<double(double)>& objective) const {
  double best = lowest;
  double best_value = -1;
  const auto scan = [&](double from, double to, int intervals) {
    const auto point = [&](int i) { return from + (to - from) * i / intervals; };
    std::vector<double> values(intervals + 1);
    parallel_for(count(values), [&](int i) { values[i] = objective(point(i)); });
    for (int i = 0; i < count(values); ++i) {
      if (values[i] <= best_value) continue;
      best = point(i);
      best_value = values[i];
    }
  };
  scan(lowest, highest, steps);
  const double step = (highest - lowest) / steps;
  scan(std::max(lowest, best - step), std::min(highest, best + step), fine_steps);
  return best;
}

}  // namespace reconcile
