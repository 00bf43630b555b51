#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "reconcile/pairwise/row.h"

namespace reconcile {

struct PerceptronSettings {
  int epochs = 15;
  double margin = 5;
};

struct Perceptron {
  std::array<float, Row::columns> weights{};  ///< Of unit length.

  /// `documents` holds each document's labelled rows, and is walked in order.
  static Perceptron train(const std::vector<std::vector<Row>>& documents, const PerceptronSettings& settings);

  /// A logistic function of the cosine between the weights and the row.
  [[nodiscard]] float confidence(const Row& row) const;
};

}  // namespace reconcile
