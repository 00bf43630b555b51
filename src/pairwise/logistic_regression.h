#pragma once

#include "reconcile/pairwise/classifier.h"

namespace reconcile {

/// Learnt by Adagrad, over the documents in a new order each epoch.
class LogisticRegression : public Classifier {
 public:
  void read_training_settings(const Options& options) override;
  void train(const std::vector<std::vector<Row>>& documents) override;
  [[nodiscard]] float confidence(const Row& row, const PairId& id) const override;
  [[nodiscard]] std::span<const float> column_weights() const override { return weights_; }
  void fields(ByteWriter& archive) override { archive(weights_); }
  void fields(ByteReader& archive) override { archive(weights_); }

 private:
  std::array<float, Row::columns> weights_{};
  int epochs_ = 0;
  float rate_ = 0;
  float l2_ = 0;
};

}  // namespace reconcile
