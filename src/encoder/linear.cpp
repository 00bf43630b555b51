#include "reconcile/encoder/linear.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "products.h"
#include "reconcile/core/names.h"

namespace reconcile::encoder {
namespace {

RECONCILE_VECTORISED void level_row(const float* __restrict row, const float* __restrict centres,
                                    const float* __restrict gains, int size, float* __restrict levelled) {
  for (int i = 0; i < size; ++i) levelled[i] = (row[i] - centres[i]) * gains[i];
}

RECONCILE_VECTORISED void restore_row(const std::int32_t* __restrict products, ByteRows::Range range,
                                      const float* __restrict scales, const float* __restrict sums,
                                      const float* __restrict bias, int size, float* __restrict row) {
  for (int i = 0; i < size; ++i)
    row[i] = static_cast<float>(products[i]) * range.step * scales[i] + range.lowest * sums[i] + bias[i];
}

/// The mean of each column, and its standard deviation.
std::pair<std::vector<float>, std::vector<float>> column_moments(const Matrix& matrix) {
  std::vector<float> means(matrix.columns);
  std::vector<float> deviations(matrix.columns);
  const float share = 1 / static_cast<float>(matrix.rows);
  for (int row = 0; row < matrix.rows; ++row) add_scaled(means.data(), matrix[row], share, matrix.columns);
  for (int row = 0; row < matrix.rows; ++row) {
    for (int i = 0; i < matrix.columns; ++i)
      deviations[i] += share * (matrix[row][i] - means[i]) * (matrix[row][i] - means[i]);
  }
  for (float& deviation : deviations) deviation = std::sqrt(deviation + 1e-8F);
  return {means, deviations};
}

}  // namespace

Linear::Linear(Matrix weights, const Matrix& bias) : weights_(std::move(weights)), bias_(bias) {}

void Linear::apply(const Matrix& inputs, Matrix& outputs) const {
  if (is_quantised()) return apply_quantised(inputs, outputs, [](int) {});
  outputs.repeat(bias_, inputs.rows);
  multiply_floats({.rows = inputs.rows, .columns = outputs.columns, .depth = inputs.columns, .adds = true},
                  {inputs[0], inputs.columns}, {weights_[0], weights_.columns}, outputs[0], outputs.columns);
}

void Linear::apply_after(void (*activate)(float*, int), Matrix& inputs, Matrix& outputs) const {
  if (is_quantised()) return apply_quantised(inputs, outputs, [&](int row) { activate(inputs[row], inputs.columns); });
  activate(inputs[0], count(inputs.values));
  apply(inputs, outputs);
}

template <class Prepare>
void Linear::apply_quantised(const Matrix& inputs, Matrix& outputs, Prepare prepare) const {
  thread_local ByteRows bytes;
  AlignedVector<float> levelled(inputs.columns);
  bytes.reshape(inputs.rows, inputs.columns);
  for (int row = 0; row < inputs.rows; ++row) {
    prepare(row);
    if (levels_) level_row(inputs[row], centres_.data(), gains_.data(), inputs.columns, levelled.data());
    bytes.set(row, levels_ ? levelled.data() : inputs[row]);
  }
  outputs.reshape(inputs.rows, bias_.columns);
  if (is_packed()) {
    packed_.multiply(bytes, 0, bias_, outputs);
    return;
  }

  thread_local AlignedVector<std::int32_t> products;
  products.resize(std::max(products.size(), outputs.values.size()));
  multiply_bytes({inputs.rows, outputs.columns, inputs.columns}, bytes[0], bytes_.data(), products.data());
  for (int row = 0; row < inputs.rows; ++row) {
    restore_row(&products[row * outputs.columns], bytes.range(row), scales_.data(), sums_.data(), bias_[0],
                outputs.columns, outputs[row]);
  }
}

void Linear::quantise(const Matrix* typical_inputs) {
  const int inputs = weights_.columns;
  centres_.assign(inputs, 0);
  gains_.assign(inputs, 1);
  if (typical_inputs != nullptr) {
    std::vector<float> spreads;
    std::tie(centres_, spreads) = column_moments(*typical_inputs);
    std::ranges::transform(column_moments(weights_).second, spreads, gains_.begin(),
                           [](float of_weights, float of_inputs) { return std::sqrt(of_weights / of_inputs); });
  }
  bytes_.reserve(weights_.values.size());
  for (int output = 0; output < weights_.rows; ++output) {
    float* row = weights_[output];
    bias_[0][output] += dot(row, centres_.data(), inputs);
    float largest = 1e-12F;
    for (int i = 0; i < inputs; ++i) largest = std::max(largest, std::abs(row[i] /= gains_[i]));
    const float scale = scales_.emplace_back(largest / largest_packed_weight);
    int sum = 0;
    for (int i = 0; i < inputs; ++i) sum += bytes_.emplace_back(static_cast<std::int8_t>(std::lrint(row[i] / scale)));
    sums_.push_back(static_cast<float>(sum) * scale);
  }
  weights_ = {};
}

void Linear::pack() {
  if (bytes_.empty() || bias_.columns % matrix_alignment != 0 || has_amx()) return;
  packed_ = PackedMatrix(bytes_, scales_);
  levels_ = std::ranges::count(centres_, 0.0F) + std::ranges::count(gains_, 1.0F) < 2 * count(gains_);
  if (is_packed()) bytes_ = std::vector<std::int8_t>();
}

bool Linear::has_shape(int inputs, int outputs) const {
  if (inputs <= 0 || inputs % matrix_alignment != 0 || !bias_.has_shape(1, outputs)) return false;
  if (bytes_.empty()) return weights_.has_shape(outputs, inputs);
  return bytes_.size() == static_cast<std::size_t>(inputs) * outputs && count(scales_) == outputs &&
         count(sums_) == outputs && count(centres_) == inputs && count(gains_) == inputs;
}

}  // namespace reconcile::encoder
