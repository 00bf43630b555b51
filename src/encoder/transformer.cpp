#include <cmath>

#include "attention.h"
#include "products.h"
#include "workspace.h"

namespace reconcile::encoder {
namespace {

/// With the error function by Abramowitz and Stegun 7.1.28, which is good to 3e-7 and vectorises.
RECONCILE_VECTORISED void gelu(float* values, int size) {
  for (int i = 0; i < size; ++i) {
    const float x = std::min(std::abs(values[i]) * 0.70710678F, 6.0F);
    float power = 0.0000430638F;
    for (const float coefficient : {0.0002765672F, 0.0001520143F, 0.0092705272F, 0.0422820123F, 0.0705230784F, 1.0F})
      power = power * x + coefficient;
    for (int squaring = 0; squaring < 4; ++squaring) power *= power;
    values[i] = 0.5F * (values[i] + std::abs(values[i]) * (1 - 1 / power));
  }
}

/// Good to 8e-4, which is far less than a step of the bytes that it is rounded to.
RECONCILE_VECTORISED void rough_gelu(float* values, int size) {
  for (int i = 0; i < size; ++i) {
    const float x = std::min(std::abs(values[i]), 4.0F);
    const float root = ((0.0116646F * x - 0.0497010F) * x - 0.1746934F) * x + 0.8435135F;
    values[i] = std::max(values[i], 0.0F) - x * (root * root) * (root * root);
  }
}

/// The softmax of `scale` times the scores, without its division; returns the divisor.
RECONCILE_VECTORISED float exponentiate(float* scores, int size, float scale) {
  const float highest = scores[best_of(scores, size)];
  float total = 0;
  for (int i = 0; i < size; ++i) {
    // Two to a whole power, times a Taylor series for the rest. The floor keeps slow denormal numbers out.
    const float exponent = std::max((scores[i] - highest) * scale * 1.44269504F, -60.0F);
    const int whole = static_cast<int>(exponent - 0.5F);
    const float rest = (exponent - static_cast<float>(whole)) * 0.69314718F;
    float series = 1.0F / 720;
    for (const float coefficient : {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F})
      series = series * rest + coefficient;
    total += scores[i] = series * __builtin_bit_cast(float, (whole + 127) << 23);
  }
  return total;
}

RECONCILE_VECTORISED void normalise_row(float* __restrict row, const float* __restrict addend,
                                        const float* __restrict scale, const float* __restrict shift, int size,
                                        float epsilon) {
  float mean = 0;
  for (int i = 0; i < size; ++i) mean += row[i] += addend[i];
  mean /= static_cast<float>(size);
  float variance = 0;
  for (int i = 0; i < size; ++i) variance += (row[i] - mean) * (row[i] - mean);
  const float inverse = 1 / std::sqrt(variance / static_cast<float>(size) + epsilon);
  for (int i = 0; i < size; ++i) row[i] = (row[i] - mean) * inverse * scale[i] + shift[i];
}

}  // namespace

Precision settled(Precision precision) {
  return precision != Precision::fastest             ? precision
         : best_instructions() != Instructions::none ? Precision::int8
                                                     : Precision::fp32;
}

void Transformer::pack() {
  for (Layer& layer : layers_) {
    for (Linear& product : layer.products) product.pack();
  }
}

Matrix Transformer::run(std::span<const int> ids, int tapped, TokenRange wanted) const {
  thread_local Workspace space;
  Matrix states = embed(ids);
  Matrix both(wanted.size(), 2 * width());
  const auto keep = [&](int column) {
    const int first = states.rows > both.rows ? wanted.begin : 0;
    for (int row = 0; row < both.rows; ++row) std::copy_n(states[first + row], width(), both[row] + column);
  };
  for (int layer = 0; layer < count(layers_); ++layer) {
    if (layer == tapped) keep(0);
    run_layer(layers_[layer], states, layer + 1 < count(layers_) ? TokenRange{0, states.rows} : wanted, space);
  }
  if (tapped == count(layers_)) keep(0);
  keep(width());
  return both;
}

Matrix Transformer::embed(std::span<const int> ids) const {
  Matrix states(count(ids), width());
  for (int row = 0; row < states.rows; ++row) {
    words_.rows > 0 ? add_scaled(states[row], words_[ids[row]], 1, width())
                    : word_bytes_.add_row_to(states[row], ids[row]);
  }
  normalise(norm_, states, positions_);
  return states;
}

void Transformer::run_layer(const Layer& layer, Matrix& states, TokenRange wanted, Workspace& space) const {
  layer.products[to_key].apply(states, space.keys);
  layer.products[to_value].apply(states, space.values);
  states.values.erase(states.values.begin(), states.values.begin() + wanted.begin * width());
  states.reshape(wanted.size(), width());
  layer.products[to_query].apply(states, space.queries);
  attend(space);
  layer.products[from_attention].apply(space.attended, space.halfway);
  normalise(layer.norms[0], space.halfway, states);
  layer.products[to_inner].apply(space.halfway, space.inner);
  const Linear& last = layer.products[from_inner];
  last.apply_after(last.is_quantised() ? rough_gelu : gelu, space.inner, states);
  normalise(layer.norms[1], states, space.halfway);
}

void Transformer::attend(Workspace& space) const {
  const int rows = space.queries.rows;
  const int size = space.keys.rows;
  const int head_width = width() / heads_;
  space.attended.reshape(rows, width());
  if (layers_[0].products[to_query].is_packed() && head_width == integer_head_width) {
    for (int column = 0; column < width(); column += head_width)
      attend_in_integers(space.queries, space.keys, space.values, column, space.attended);
    return;
  }
  space.scores.reshape(rows, size);
  std::array<float, longest_window> totals{};
  for (int column = 0; column < width(); column += head_width) {
    multiply_floats({rows, size, head_width}, {space.queries[0] + column, width()}, {space.keys[0] + column, width()},
                    space.scores[0], size);
    for (int row = 0; row < rows; ++row)
      totals[row] = exponentiate(space.scores[row], size, 1 / std::sqrt(static_cast<float>(head_width)));
    multiply_floats({.rows = rows, .columns = head_width, .depth = size, .transposes_right = false},
                    {space.scores[0], size}, {space.values[0] + column, width()}, space.attended[0] + column, width());
    for (int row = 0; row < rows; ++row) {
      for (float& value : std::span(space.attended[row] + column, head_width)) value /= totals[row];
    }
  }
}

void Transformer::normalise(const Norm& norm, Matrix& states, const Matrix& addend) const {
  for (int row = 0; row < states.rows; ++row)
    normalise_row(states[row], addend[row], norm.scale[0], norm.shift[0], width(), epsilon_);
}

}  // namespace reconcile::encoder
