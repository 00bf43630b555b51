#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "reconcile/learn/matrix.h"
#include "reconcile/learn/short_sums.h"

// Products in bytes, for finished weights. They take a quarter of the time of floats with VNNI, and a third to a half
// with AVX2.
namespace reconcile {

/// Each has those before it. All but `none` give the same sums.
enum class Instructions : std::uint8_t { none, avx2, avx512, avx512_vnni };
Instructions best_instructions();

/// Seven bits, since without VNNI two products of bytes are added in 16 bits, and would saturate with eight.
constexpr float largest_packed_weight = 63;

/// The left side of a product.
class ByteRows {
 public:
  /// A byte `b` stands for `lowest + b * step`.
  struct Range {
    float lowest;
    float step;
  };

  explicit ByteRows(Instructions instructions = best_instructions()) : instructions_(instructions) {}

  void reshape(int rows, int columns);
  void set(int row, const float* values);
  void assign(const Matrix& matrix);

  const std::uint8_t* operator[](int row) const { return &bytes_[static_cast<std::size_t>(row) * stride_]; }
  [[nodiscard]] const Range& range(int row) const { return ranges_[row]; }

 private:
  Instructions instructions_;
  int columns_ = 0;
  int stride_ = 0;
  AlignedVector<std::uint8_t> bytes_;
  std::vector<Range> ranges_;
  std::vector<float> padded_;
};

/// The right side, laid out for this processor. Without AVX2 it stays empty.
class PackedMatrix {
 public:
  PackedMatrix() = default;
  explicit PackedMatrix(const Matrix& weights, Instructions instructions = best_instructions());
  /// From bytes that have a row and a scale for each column of the product.
  PackedMatrix(std::span<const std::int8_t> bytes, std::span<const float> scales,
               Instructions instructions = best_instructions());

  [[nodiscard]] bool empty() const { return panels_.empty(); }

  /// Rows of `left` from `first`, one for each row of `result`: result = left * weights + addend. The addend is a bias
  /// of one row, or has as many as `result`, which it may be. Returns how many rows `ShortSums` got wrong at first.
  int multiply(const ByteRows& left, int first, const Matrix& addend, Matrix& result) const;
  /// From floats, with a bias or `result` itself as the addend. `weights` is the matrix that was packed, if any was.
  void multiply(const Matrix& left, const Matrix& weights, const Matrix& addend, Matrix& result) const;

 private:
  /// Whole lines, since a build with less optimising steps through an `AlignedVector`'s bytes to destroy them.
  struct alignas(64) CacheLine {
    std::array<std::int8_t, 64> bytes;
  };

  Instructions instructions_ = Instructions::none;
  int depth_ = 0;
  std::vector<CacheLine> panels_;  ///< By panel of columns, then by four rows, then by column.
  AlignedVector<float> scales_;
  AlignedVector<float> sums_;  ///< Of each column's weights.
  ShortSums short_sums_;
};

}  // namespace reconcile
