#include "reconcile/pairwise/perceptron.h"

#include <Eigen/Core>
#include <cmath>

#include "reconcile/core/log.h"
#include "reconcile/core/names.h"
#include "reconcile/learn/linear_model.h"

namespace reconcile {
namespace {

using Weights = Eigen::Array<double, Row::columns, 1>;
using Numbers = Eigen::Array4d;

constexpr float sharpness = 10;

Numbers numbers_of(const Row& row) { return Eigen::Map<const Eigen::Array4f>(row.numbers.data()).cast<double>(); }

Numbers largest_numbers(const std::vector<std::vector<Row>>& documents) {
  Numbers largest = Numbers::Zero();
  for (const std::vector<Row>& rows : documents) {
    for (const Row& row : rows) largest = largest.max(numbers_of(row).abs());
  }
  return (largest == 0).select(1, largest);
}

}  // namespace

void Perceptron::read_training_settings(const Options& options) {
  epochs_ = options.integer("epochs", 15, 1, 10000);
  margin_ = options.number("margin", 5, 0, 1e6);
}

void Perceptron::train(const std::vector<std::vector<Row>>& documents) {
  const Numbers scale = largest_numbers(documents).inverse();
  Weights current = Weights::Zero();
  // Each update times the steps before it: the mean of the weights follows from this without a sum at every step.
  Weights lateness = Weights::Zero();
  double steps = 0;
  for (int epoch = 0; epoch < epochs_; ++epoch) {
    for (const std::vector<Row>& rows : documents) {
      for (const Row& row : rows) {
        const Numbers numbers = numbers_of(row) * scale;
        const double label = row.is_positive() ? 1 : -1;
        double score = (current.tail<4>() * numbers).sum();
        row.for_each_flag([&](int column) { score += current[column]; });
        if (label * score <= margin_) {
          row.for_each_flag([&](int column) {
            current[column] += label;
            lateness[column] += label * steps;
          });
          current.tail<4>() += label * numbers;
          lateness.tail<4>() += label * steps * numbers;
        }
        ++steps;
      }
    }
    log::progress("training", epoch + 1, epochs_);
  }
  Weights mean = current - lateness / std::max(steps, 1.0);
  mean.tail<4>() *= scale;
  Eigen::Map<Eigen::Vector<float, Row::columns>>(weights.data()) = mean.matrix().normalized().cast<float>();
}

float Perceptron::confidence(const Row& row, const PairId& /*id*/) const {
  float score = 0;
  float squared_length = 0;
  row.for_each_flag([&](int column) {
    score += weights[column];
    ++squared_length;
  });
  for (int i = 0; i < count(row.numbers); ++i) {
    score += weights[Row::flag_columns + i] * row.numbers[i];
    squared_length += row.numbers[i] * row.numbers[i];
  }
  return logistic(sharpness * score / std::sqrt(squared_length));
}

}  // namespace reconcile
