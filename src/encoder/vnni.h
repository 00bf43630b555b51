#pragma once

#include <cstdint>

#include "reconcile/learn/matrix.h"

// The encoder's products for AVX-512 VNNI. oneDNN's own would pack the weights again for every window.
namespace reconcile::encoder::vnni {

/// The outputs of a product come in panels of this many, and an attention head must be this wide.
constexpr int panel = 64;

/// Whether this processor has these instructions and no quicker ones, such as AMX.
bool is_quickest();

/// Reorders weights that have a row for each output: by panel, then by four inputs, then by output.
AlignedVector<std::int8_t> pack(std::span<const std::int8_t> weights, int inputs);

/// A byte `b` stands for `lowest + b * step`.
struct ByteRange {
  float lowest;
  float step;
};

/// One value for each output.
struct Restoring {
  const float* scales;
  const float* sums;  ///< Of its weights.
  const float* bias;
};

/// `bytes` has a row of `depth` for each row of `outputs`, and room for five more.
void multiply(const std::uint8_t* bytes, const ByteRange* ranges, int depth, const std::int8_t* packed,
              Restoring restoring, Matrix& outputs);

/// One head of attention, in 16-bit integers, on the columns from `column`.
void attend(const Matrix& queries, const Matrix& keys, const Matrix& values, int column, Matrix& attended);

}  // namespace reconcile::encoder::vnni
