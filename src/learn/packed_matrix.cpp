#include "reconcile/learn/packed_matrix.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "byte_kernels.h"
#include "reconcile/core/names.h"

namespace reconcile {

void ByteRows::reshape(int rows, int columns) {
  columns_ = columns;
  stride_ = round_up(columns, matrix_alignment);
  ranges_.resize(rows);
  // A kernel reads whole tiles.
  bytes_.resize(std::max(bytes_.size(), static_cast<std::size_t>(rows + bytes::tile_rows) * stride_));
}

void ByteRows::set(int row, const float* values) {
  if (columns_ < stride_) {
    padded_.assign(values, values + columns_);
    padded_.resize(stride_);
    values = padded_.data();
  }
  ranges_[row] = bytes::quantise(values, stride_, &bytes_[static_cast<std::size_t>(row) * stride_], instructions_);
}

void ByteRows::assign(const Matrix& matrix) {
  reshape(matrix.rows, matrix.columns);
  for (int row = 0; row < matrix.rows; ++row) set(row, matrix[row]);
}

PackedMatrix::PackedMatrix(const Matrix& weights, Instructions instructions) {
  const ByteMatrix rounded(weights.transposed(), largest_packed_weight);
  *this = PackedMatrix(rounded.values, rounded.scales, instructions);
}

PackedMatrix::PackedMatrix(std::span<const std::int8_t> bytes, std::span<const float> scales, Instructions instructions)
    : instructions_(instructions), scales_(scales.begin(), scales.end()) {
  if (instructions == Instructions::none || bytes.empty()) return;
  const std::size_t inputs = bytes.size() / scales.size();
  const int panel = bytes::panel_width(instructions);
  depth_ = round_up(static_cast<int>(inputs), matrix_alignment);
  panels_.resize(static_cast<std::size_t>(depth_) * round_up(count(scales), panel) / sizeof(CacheLine));
  for (std::size_t column = 0; column < scales.size(); ++column) {
    const std::span own = bytes.subspan(column * inputs, inputs);
    std::int8_t* place = reinterpret_cast<std::int8_t*>(panels_.data()) + (column - column % panel) * depth_ +
                         bytes::step * (column % panel);
    const std::size_t whole = inputs - inputs % bytes::step;
    for (std::size_t input = 0; input < whole; input += bytes::step)
      std::memcpy(place + input * panel, &own[input], bytes::step);
    if (whole < inputs) std::ranges::copy(own.subspan(whole), place + whole * panel);
    sums_.push_back(static_cast<float>(std::accumulate(own.begin(), own.end(), 0)) * scales[column]);
  }
  // With AVX-512, a shallow product would not repay the checking.
  if (instructions == Instructions::avx2 || (instructions == Instructions::avx512 && depth_ >= 512))
    short_sums_ = ShortSums({reinterpret_cast<const std::int8_t*>(panels_.data()), panels_.size() * sizeof(CacheLine)},
                            depth_, panel);
}

int PackedMatrix::multiply(const ByteRows& left, int first, const Matrix& addend, Matrix& result) const {
  // The rows that are multiplied together must stay in the second-level cache.
  const int cached_bytes = instructions_ == Instructions::avx2 ? 150'000 : 400'000;
  const int block = std::max(1, cached_bytes / depth_ / bytes::tile_rows) * bytes::tile_rows;
  const bool is_bias = addend.rows == 1;
  int overflowed = 0;
  for (int row = 0; row < result.rows; row += block) {
    const bytes::Product product{.left = left[first + row],
                                 .ranges = &left.range(first + row),
                                 .rows = std::min(block, result.rows - row),
                                 .depth = depth_,
                                 .columns = result.columns,
                                 .panels = reinterpret_cast<const std::int8_t*>(panels_.data()),
                                 .scales = scales_.data(),
                                 .sums = sums_.data(),
                                 .short_sums = &short_sums_,
                                 .addend = addend[is_bias ? 0 : row],
                                 .addend_stride = is_bias ? 0 : result.columns,
                                 .result = result[row]};
    if (short_sums_.run > 0) {
      overflowed += bytes::multiply_in_shorts(product, instructions_);
    } else {
      bytes::multiply(product, instructions_);
    }
  }
  return overflowed;
}

void PackedMatrix::multiply(const Matrix& left, const Matrix& weights, const Matrix& addend, Matrix& result) const {
  if (empty()) {
    if (&addend != &result) result.repeat(addend, left.rows);
    return multiply_add(result, left, weights);
  }
  thread_local ByteRows rows;
  rows.assign(left);
  result.reshape(left.rows, weights.columns);
  multiply(rows, 0, addend, result);
}

}  // namespace reconcile
