#include "reconcile/pairwise/perceptron.h"

#include <Eigen/Core>
#include <bit>
#include <cmath>

#include "reconcile/core/log.h"
#include "reconcile/core/names.h"

namespace reconcile {
namespace {

using Weights = Eigen::Array<double, Row::columns, 1>;
using Numbers = Eigen::Array4d;

constexpr float sharpness = 10;

template <class Visit>
void for_each_flag(const Row& row, Visit visit) {
  for (std::uint64_t bits = row.flags[0]; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
  for (std::uint64_t bits = row.flags[1] << 1 >> 1; bits != 0; bits &= bits - 1) visit(64 + std::countr_zero(bits));
}

Numbers numbers_of(const Row& row) { return Eigen::Map<const Eigen::Array4f>(row.numbers.data()).cast<double>(); }

Numbers largest_numbers(const std::vector<std::vector<Row>>& documents) {
  Numbers largest = Numbers::Zero();
  for (const std::vector<Row>& rows : documents) {
    for (const Row& row : rows) largest = largest.max(numbers_of(row).abs());
  }
  return (largest == 0).select(1, largest);
}

}  // namespace

Perceptron Perceptron::train(const std::vector<std::vector<Row>>& documents, const PerceptronSettings& settings) {
  const Numbers scale = largest_numbers(documents).inverse();
  Weights current = Weights::Zero();
  // Each update times the steps before it: the mean of the weights follows from this without a sum at every step.
  Weights lateness = Weights::Zero();
  double steps = 0;
  for (int epoch = 0; epoch < settings.epochs; ++epoch) {
    for (const std::vector<Row>& rows : documents) {
      for (const Row& row : rows) {
        const Numbers numbers = numbers_of(row) * scale;
        const double label = row.is_positive() ? 1 : -1;
        double score = (current.tail<4>() * numbers).sum();
        for_each_flag(row, [&](int column) { score += current[column]; });
        if (label * score <= settings.margin) {
          for_each_flag(row, [&](int column) {
            current[column] += label;
            lateness[column] += label * steps;
          });
          current.tail<4>() += label * numbers;
          lateness.tail<4>() += label * steps * numbers;
        }
        ++steps;
      }
    }
    log::progress("training", epoch + 1, settings.epochs);
  }
  Weights mean = current - lateness / std::max(steps, 1.0);
  mean.tail<4>() *= scale;
  Perceptron trained;
  Eigen::Map<Eigen::Vector<float, Row::columns>>(trained.weights.data()) = mean.matrix().normalized().cast<float>();
  return trained;
}

float Perceptron::confidence(const Row& row) const {
  float score = 0;
  float squared_length = 0;
  for_each_flag(row, [&](int column) {
    score += weights[column];
    ++squared_length;
  });
  for (int i = 0; i < count(row.numbers); ++i) {
    score += weights[Row::flag_columns + i] * row.numbers[i];
    squared_length += row.numbers[i] * row.numbers[i];
  }
  return 1 / (1 + std::exp(-sharpness * score / std::sqrt(squared_length)));
}

}  // namespace reconcile
