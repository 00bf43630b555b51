#include "reconcile/learn/optimiser.h"

#include <algorithm>
#include <cmath>

#include "reconcile/core/names.h"

namespace reconcile {
namespace {

constexpr float mean_memory = 0.9F;
constexpr float variance_memory = 0.99F;

RECONCILE_VECTORISED void adam_step(float* __restrict weights, float* __restrict mean, float* __restrict variance,
                                    const float* __restrict gradient, int size, float rate, float kept) {
  // The tiny terms keep the moments of an unused weight from sinking into slow denormal numbers.
  for (int i = 0; i < size; ++i) {
    mean[i] = mean_memory * mean[i] + (1 - mean_memory) * gradient[i] + 1e-25F;
    variance[i] = variance_memory * variance[i] + (1 - variance_memory) * gradient[i] * gradient[i] + 1e-25F;
    weights[i] = kept * weights[i] - rate * mean[i] / (std::sqrt(variance[i]) + 1e-4F);
  }
}

RECONCILE_VECTORISED void multiply_each(float* __restrict values, const float* __restrict factors, int size) {
  for (int i = 0; i < size; ++i) values[i] *= factors[i];
}

}  // namespace

Adam::Adam(Matrix& weights, bool is_anchored)
    : weights_(&weights), mean_(weights.values.size()), variance_(weights.values.size()) {
  if (is_anchored) anchor_ = weights.values;
}

void Adam::apply(std::size_t offset, const float* gradient, int size, const Step& step) {
  adam_step(weights_->values.data() + offset, mean_.data() + offset, variance_.data() + offset, gradient, size,
            step.rate, 1 - step.rate * step.decay);
  if (!anchor_.empty())
    add_scaled(weights_->values.data() + offset, anchor_.data() + offset, step.rate * step.decay, size);
}

void Adam::update(const std::vector<Matrix*>& gradients, const Step& step) {
  Matrix& total = *gradients[0];
  for (int shard = 1; shard < count(gradients); ++shard)
    add_scaled(total[0], (*gradients[shard])[0], 1, count(total.values));
  apply(0, total[0], count(total.values), step);
  for (Matrix* gradient : gradients) std::ranges::fill(gradient->values, 0);
}

void Adam::update_rows(const std::vector<const SparseGradient*>& gradients, const Step& step) {
  const int columns = weights_->columns;
  slot_of_row_.resize(weights_->rows, -1);
  std::vector<int> rows;
  totals_.clear();
  for (const SparseGradient* gradient : gradients) {
    for (const auto& [row, vector] : gradient->uses) {
      if (slot_of_row_[row] < 0) {
        slot_of_row_[row] = count(rows);
        rows.push_back(row);
        totals_.resize(totals_.size() + columns);
      }
      add_scaled(&totals_[slot_of_row_[row] * columns], gradient->vectors[vector], 1, columns);
    }
  }
  for (const int row : rows) {
    apply(static_cast<std::size_t>(row) * columns, &totals_[slot_of_row_[row] * columns], columns, step);
    slot_of_row_[row] = -1;
  }
}

int layer_width(const Options& options, std::string_view key, int fallback) {
  const int width = options.integer(key, fallback, matrix_alignment, 1024);
  if (width % matrix_alignment != 0) options.fail(key, "must be a multiple of 16", "round it up or down");
  return width;
}

float scheduled_rate(float peak, double progress) {
  constexpr double warm_up = 0.02;
  return peak * static_cast<float>(std::min(progress / warm_up, (1 - progress) / (1 - warm_up)));
}

Dropout::Dropout(float rate, std::uint64_t seed) : sequence_(2 * period) {
  Random random(seed);
  for (float& factor : sequence_) factor = random.chance(rate) ? 0 : 1 / (1 - rate);
}

void Dropout::apply(float* values, int size, int mask) const { multiply_each(values, &sequence_[mask], size); }

}  // namespace reconcile
