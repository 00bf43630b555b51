#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reconcile/metrics/metrics.h"

namespace reconcile {

/// One metric's F1 for two systems, in percent.
struct Difference {
  std::string_view key;
  std::string_view title;
  double a = 0;
  double b = 0;
  double low = 0;  ///< The 95% bootstrap interval of a - b.
  double high = 0;
  double p = 1;  ///< Two-sided, by paired randomisation.
};

struct Comparison {
  int documents = 0;
  int trials = 0;
  std::vector<Difference> differences;  ///< Each metric, the CoNLL score, and Yang and Cardie's mean of four metrics.

  [[nodiscard]] std::string table() const;
  [[nodiscard]] std::string json() const;
};

/// `a` and `b` hold a tally for each document of one key. Documents are the unit that is resampled and swapped.
Comparison compare_systems(const std::vector<Tally>& a, const std::vector<Tally>& b, int trials, std::uint64_t seed);

}  // namespace reconcile
