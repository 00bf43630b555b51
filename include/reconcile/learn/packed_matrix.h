#pragma once

#include <cstdint>
#include <vector>

#include "reconcile/learn/matrix.h"

namespace reconcile {

/// Finished weights in 16-bit integers, whose products take half the time with AVX2. Without it this stays empty.
class PackedMatrix {
 public:
  PackedMatrix() = default;
  explicit PackedMatrix(const Matrix& weights);

  /// sum += left * weights, where `weights` is the matrix that was packed, if any was.
  void multiply_add(Matrix& sum, const Matrix& left, const Matrix& weights) const;

 private:
  AlignedVector<std::int16_t> panels_;  ///< For each 16 columns, for each two rows, those columns' pairs of values.
  std::vector<float> scales_;
};

}  // namespace reconcile
