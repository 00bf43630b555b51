#include "logistic_regression.h"

#include <numeric>

#include "reconcile/core/log.h"
#include "reconcile/core/random.h"
#include "reconcile/learn/linear_model.h"

namespace reconcile {

void LogisticRegression::read_training_settings(const Options& options) {
  epochs_ = options.integer("epochs", 15, 1, 10000);
  rate_ = static_cast<float>(options.number("rate", 0.05, 1e-6, 10));
  l2_ = static_cast<float>(options.number("l2", 1e-6, 0, 10));
  // So that --set can choose this classifier in a config that was written for the perceptron.
  std::ignore = options.has("margin");
}

void LogisticRegression::train(const std::vector<std::vector<Row>>& documents) {
  std::array<float, Row::columns> squares{};
  squares.fill(1);
  std::vector<int> order(documents.size());
  std::iota(order.begin(), order.end(), 0);
  Random random(1);
  for (int epoch = 0; epoch < epochs_; ++epoch) {
    random.shuffle(order);
    for (const int document : order) {
      for (const Row& row : documents[document]) {
        const float error = confidence(row, {}) - (row.is_positive() ? 1.0F : 0.0F);
        const auto step = [&](int column) {
          adagrad_step(weights_[column], squares[column], error * row[column] + l2_ * weights_[column], rate_);
        };
        row.for_each_flag(step);
        for (int column = Row::flag_columns; column < Row::columns; ++column) step(column);
      }
    }
    log::progress("training", epoch + 1, epochs_);
  }
}

float LogisticRegression::confidence(const Row& row, const PairId& /*id*/) const {
  float score = std::inner_product(row.numbers.begin(), row.numbers.end(), &weights_[Row::flag_columns], 0.0F);
  row.for_each_flag([&](int column) { score += weights_[column]; });
  return logistic(score);
}

}  // namespace reconcile
