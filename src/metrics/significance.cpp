#include "reconcile/metrics/significance.h"

#include <fmt/format.h>

#include "reconcile/core/json.h"
#include "reconcile/core/parallel.h"
#include "reconcile/core/random.h"
#include "reconcile/metrics/entity_scores.h"
#include "reconcile/metrics/report.h"

namespace reconcile {
namespace {

constexpr int metrics = count(metric_names.names);
using Figures = std::array<double, metrics + 1>;

Figures figures_of(const Tally& tally) {
  Figures figures{};
  for (int i = 0; i < metrics; ++i) figures[i] = 100 * tally.score(static_cast<Metric>(i)).f1;
  figures.back() = (3 * figures[static_cast<int>(Metric::conll)] + figures[static_cast<int>(Metric::ceafm)]) / 4;
  return figures;
}

Figures gaps(const Tally& a, const Tally& b) {
  Figures figures = figures_of(a);
  std::ranges::transform(figures, figures_of(b), figures.begin(), std::minus());
  return figures;
}

}  // namespace

Comparison compare_systems(const std::vector<Tally>& a, const std::vector<Tally>& b, int trials, std::uint64_t seed) {
  std::vector<Figures> resampled(trials);
  std::vector<Figures> swapped(trials);
  parallel_for(trials, [&](int trial) {
    Random random(mix(seed, trial));
    std::array<Tally, 2> drawn;
    std::array<Tally, 2> sides;
    for (int document = 0; document < count(a); ++document) {
      const int draw = random.below(count(a));
      drawn[0] += a[draw];
      drawn[1] += b[draw];
      const int side = random.below(2);
      sides[side] += a[document];
      sides[1 - side] += b[document];
    }
    resampled[trial] = gaps(drawn[0], drawn[1]);
    swapped[trial] = gaps(sides[0], sides[1]);
  });

  Comparison comparison{count(a), trials};
  const Figures of_a = figures_of(sum(a));
  const Figures of_b = figures_of(sum(b));
  for (int i = 0; i < count(of_a); ++i) {
    std::ranges::sort(resampled, {}, [&](const Figures& figures) { return figures[i]; });
    constexpr double rounding = 1e-9;
    const double observed = std::abs(of_a[i] - of_b[i]) - rounding;
    const auto as_large =
        std::ranges::count_if(swapped, [&](const Figures& figures) { return std::abs(figures[i]) >= observed; });
    const int tail = trials / 40;
    comparison.differences.push_back({i < metrics ? metric_names.names[i] : "average4",
                                      i < metrics ? metric_titles.names[i] : "Mean of 4", of_a[i], of_b[i],
                                      resampled[tail][i], resampled[trials - 1 - tail][i],
                                      static_cast<double>(as_large + 1) / (trials + 1)});
  }
  return comparison;
}

std::string Comparison::table() const {
  std::string text = fmt::format("{:<10}{:>7}{:>8}{:>8}{:>19}{:>9}\n", "F1", "A", "B", "A - B", "95% interval", "p");
  for (const Difference& d : differences) {
    text += fmt::format("{:<10}{:7.2f}{:8.2f}{:+8.2f}{:>19}{:9.4f}\n", d.title, truncated_percent(d.a / 100),
                        truncated_percent(d.b / 100), d.a - d.b, fmt::format("{:+.2f} to {:+.2f}", d.low, d.high), d.p);
  }
  const Difference& conll = differences[static_cast<int>(Metric::conll)];
  const std::string_view verdict = conll.p >= 0.05     ? "the difference is not significant"
                                   : conll.a > conll.b ? "A is better"
                                                       : "B is better";
  return text +
         fmt::format("\nBy the CoNLL score, {} at p < 0.05 ({} documents, {} trials).\n", verdict, documents, trials);
}

std::string Comparison::json() const {
  Json json{{"documents", documents}, {"trials", trials}};
  for (const Difference& d : differences) {
    Json& place = is_any(d.key, "conll", "average4") ? json[std::string(d.key)] : json["metrics"][std::string(d.key)];
    place = {{"a", d.a}, {"b", d.b}, {"difference", d.a - d.b}, {"interval", {d.low, d.high}}, {"p", d.p}};
  }
  return json.dump() + "\n";
}

}  // namespace reconcile
