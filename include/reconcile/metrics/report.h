#pragma once

#include <string>
#include <vector>

#include "reconcile/metrics/metrics.h"

namespace reconcile {

/// A percentage cut, not rounded, to two decimals, as the reference scorer prints it.
double truncated_percent(double fraction);

struct NamedTally {
  std::string name;
  Tally tally;
};

/// `documents` may be empty, for totals only.
std::string score_table(const Tally& total, const std::vector<NamedTally>& documents = {});
std::string score_json(const Tally& total, const std::vector<NamedTally>& documents = {});

/// A row for each fold, and then their mean and standard deviation.
std::string folds_table(const std::vector<Tally>& folds);

/// One row of F1 scores for each name, under a heading.
std::string f1_table(std::string_view heading, const std::vector<NamedTally>& rows);

}  // namespace reconcile
