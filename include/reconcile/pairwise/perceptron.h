#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "reconcile/pairwise/classifier.h"

namespace reconcile {

/// The averaged perceptron, which walks the documents in order.
class Perceptron : public Classifier {
 public:
  void read_training_settings(const Options& options) override;
  void train(const std::vector<std::vector<Row>>& documents) override;
  /// A logistic function of the cosine between the weights and the row.
  [[nodiscard]] float confidence(const Row& row, const PairId& id) const override;
  [[nodiscard]] std::span<const float> column_weights() const override { return weights; }
  void fields(ByteWriter& archive) override { archive(weights); }
  void fields(ByteReader& archive) override { archive(weights); }

  std::array<float, Row::columns> weights{};  ///< Of unit length.

 private:
  int epochs_ = 0;
  double margin_ = 0;
};

}  // namespace reconcile
