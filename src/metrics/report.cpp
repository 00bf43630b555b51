#include "reconcile/metrics/report.h"

#include <fmt/format.h>

#include <cmath>

#include "reconcile/core/json.h"

namespace reconcile {
namespace {

Json tally_json(const Tally& tally) {
  Json json{{"conll", 100 * tally.score(Metric::conll).f1}};
  for (const Metric metric : measured_metrics) {
    const Score score = tally.score(metric);
    json["metrics"][std::string(metric_names[metric])] = {
        {"recall", 100 * score.recall}, {"precision", 100 * score.precision}, {"f1", 100 * score.f1}};
  }
  return json;
}

}  // namespace

double truncated_percent(double fraction) { return std::trunc(fraction * 10000) / 100; }

std::string f1_table(std::string_view heading, const std::vector<NamedTally>& rows) {
  std::size_t width = heading.size();
  for (const NamedTally& row : rows) width = std::max(width, row.name.size());
  std::string table = fmt::format("{:<{}}", heading, width);
  for (const std::string_view title : metric_titles.names) table += fmt::format("{:>9}", title);
  for (const auto& [name, tally] : rows) {
    table += fmt::format("\n{:<{}}", name, width);
    for (int metric = 0; metric < count(metric_titles.names); ++metric) {
      table += fmt::format("{:9.2f}", truncated_percent(tally.score(static_cast<Metric>(metric)).f1));
    }
  }
  return table + "\n";
}

std::string folds_table(const std::vector<Tally>& folds) {
  const auto size = static_cast<double>(folds.size());
  std::vector<NamedTally> rows(folds.size());
  for (int i = 0; i < count(folds); ++i) rows[i] = {std::to_string(i + 1), folds[i]};
  std::string means = "Mean     ";
  std::string spreads = "Spread   ";
  for (int metric = 0; metric < count(metric_titles.names); ++metric) {
    const auto f1 = [&](const Tally& fold) { return fold.score(static_cast<Metric>(metric)).f1; };
    double mean = 0;
    double variance = 0;
    for (const Tally& fold : folds) mean += f1(fold) / size;
    for (const Tally& fold : folds) variance += std::pow(f1(fold) - mean, 2) / (size - 1);
    means += fmt::format("{:9.2f}", truncated_percent(mean));
    spreads += fmt::format("{:9.2f}", truncated_percent(std::sqrt(variance)));
  }
  return fmt::format("{}{}\n{}\n", f1_table("Fold (F1)", rows), means, spreads);
}

std::string score_table(const Tally& total, const std::vector<NamedTally>& documents) {
  std::string table = documents.empty() ? "" : f1_table("Document (F1)", documents) + "\n";
  table += fmt::format("{:<9}{:>8}{:>11}{:>8}\n", "Metric", "Recall", "Precision", "F1");
  for (const Metric metric : measured_metrics) {
    const Score score = total.score(metric);
    table += fmt::format("{:<9}{:8.2f}{:11.2f}{:8.2f}\n", metric_titles[metric], truncated_percent(score.recall),
                         truncated_percent(score.precision), truncated_percent(score.f1));
  }
  return table + fmt::format("{:<28}{:8.2f}\n", "CoNLL", truncated_percent(total.score(Metric::conll).f1));
}

std::string score_json(const Tally& total, const std::vector<NamedTally>& documents) {
  Json json = tally_json(total);
  for (const auto& [name, tally] : documents) {
    Json row{{"name", name}};
    row.update(tally_json(tally));
    json["documents"].push_back(std::move(row));
  }
  return as_line(json);
}

}  // namespace reconcile
