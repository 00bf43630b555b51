#pragma once

#include "reconcile/learn/packed_matrix.h"
#include "reconcile/learn/x86.h"

// The loops behind `PackedMatrix`, one for each set of instructions.
namespace reconcile::bytes {

constexpr int tile_rows = 6;
/// One instruction adds this many products to a sum.
constexpr int step = 4;
/// Every depth is a multiple of this many steps, as is every run of `ShortSums`.
constexpr int steps_a_turn = matrix_alignment / step;

constexpr int panel_width(Instructions instructions) { return instructions == Instructions::avx2 ? 16 : 64; }

/// `size` is a multiple of `matrix_alignment`.
ByteRows::Range quantise(const float* values, int size, std::uint8_t* bytes, Instructions instructions);

struct Product {
  const std::uint8_t* left;
  const ByteRows::Range* ranges;
  int rows;
  int depth;
  int columns;  ///< A multiple of `matrix_alignment`.
  const std::int8_t* panels;
  const float* scales;
  const float* sums;
  const ShortSums* short_sums;
  const float* addend;
  int addend_stride;
  float* result;
};

void multiply(const Product& product, Instructions instructions);
/// The same results through `ShortSums`. Returns how many rows it had to do again.
int multiply_in_shorts(const Product& product, Instructions instructions);

#ifdef __x86_64__
/// Eight results, from their sums in integers.
[[gnu::always_inline]] RECONCILE_AVX2 inline __m256 restored(__m256i totals, ByteRows::Range range, __m256 scales,
                                                             __m256 sums, __m256 addend) {
  return _mm256_fmadd_ps(_mm256_cvtepi32_ps(totals), scales * range.step,
                         _mm256_fmadd_ps(_mm256_set1_ps(range.lowest), sums, addend));
}
#endif

}  // namespace reconcile::bytes
