#include "reconcile/learn/packed_matrix.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace reconcile {
namespace {

/// The largest value for which a sum of `depth` products fits in 32 bits.
float limit_for(int depth) { return std::floor(std::sqrt(2e9F / static_cast<float>(depth + 2))); }

#ifdef __x86_64__

constexpr int tile_rows = 6;

bool is_supported() { return __builtin_cpu_supports("avx2") != 0 && __builtin_cpu_supports("fma") != 0; }

/// Returns the row's scale.
[[gnu::target("avx2,fma")]] float quantise(const float* __restrict row, int size, std::int16_t* __restrict out) {
  // The bits of a magnitude order as its value does, and integers vectorise.
  std::int32_t largest_bits = 0;
  for (int i = 0; i < size; ++i)
    largest_bits = std::max(largest_bits, __builtin_bit_cast(std::int32_t, row[i]) & 0x7FFFFFFF);
  const float scale = std::max(__builtin_bit_cast(float, largest_bits), 1e-12F) / limit_for(size);
  const float inverse = 1 / scale;
  if (!std::isfinite(scale)) return scale;
  for (int i = 0; i < size; ++i) out[i] = static_cast<std::int16_t>(static_cast<std::int32_t>(row[i] * inverse));
  return scale;
}

[[gnu::target("avx2,fma")]] void multiply_narrow_tile(const std::int16_t* left, int pairs, const std::int16_t* panel,
                                                      const float* row_scales, const float* column_scales, float* sum,
                                                      int stride, int rows) {
  using Integers = std::int32_t __attribute__((vector_size(32)));
  Integers low[tile_rows]{};
  Integers high[tile_rows]{};
  for (std::ptrdiff_t k = 0; k < pairs; ++k) {
    const __m256i right_low = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(panel + 32 * k));
    const __m256i right_high = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(panel + 32 * k + 16));
#pragma GCC unroll 6
    for (int i = 0; i < tile_rows; ++i) {
      std::int32_t pair = 0;
      std::memcpy(&pair, left + 2 * (i * pairs + k), sizeof pair);
      const __m256i factors = _mm256_set1_epi32(pair);
      low[i] += reinterpret_cast<Integers>(_mm256_madd_epi16(factors, right_low));
      high[i] += reinterpret_cast<Integers>(_mm256_madd_epi16(factors, right_high));
      // Keeps the compiler from doing all the products before the sums, for which there are not registers enough.
      asm volatile("" : "+x"(low[i]), "+x"(high[i]));
    }
  }
  const Lanes* scales = lanes_at(column_scales);
#pragma GCC unroll 6
  for (int i = 0; i < tile_rows; ++i) {
    if (i >= rows) break;
    Lanes* out = lanes_at(sum + i * stride);
    out[0] += __builtin_convertvector(low[i], Lanes) * (scales[0] * row_scales[i]);
    out[1] += __builtin_convertvector(high[i], Lanes) * (scales[1] * row_scales[i]);
  }
}

/// The same sums for several panels at once, with a panel's 16 columns in one register.
template <int panels>
[[gnu::target("avx512f,avx512vnni")]] void multiply_wide_tile(const std::int16_t* left, int pairs,
                                                              const std::int16_t* panel, const float* row_scales,
                                                              const float* column_scales, float* sum, int stride,
                                                              int rows) {
  __m512i totals[tile_rows * panels]{};
  for (std::ptrdiff_t k = 0; k < pairs; ++k) {
    __m512i right[panels];
#pragma GCC unroll 4
    for (int j = 0; j < panels; ++j) right[j] = _mm512_loadu_si512(panel + 32 * (j * pairs + k));
#pragma GCC unroll 6
    for (int i = 0; i < tile_rows; ++i) {
      std::int32_t pair = 0;
      std::memcpy(&pair, left + 2 * (i * pairs + k), sizeof pair);
      const __m512i factors = _mm512_set1_epi32(pair);
#pragma GCC unroll 4
      for (int j = 0; j < panels; ++j) {
        // In assembly, since GCC 12 copies every sum to another register and back around the intrinsic.
        asm("vpdpwssd %2, %1, %0" : "+v"(totals[i * panels + j]) : "v"(right[j]), "v"(factors));
      }
    }
  }
#pragma GCC unroll 24
  for (int tile = 0; tile < tile_rows * panels; ++tile) {
    const int i = tile / panels;
    const int column = tile % panels * matrix_alignment;
    if (i >= rows) break;
    const __m512 scales = _mm512_mul_ps(_mm512_loadu_ps(column_scales + column), _mm512_set1_ps(row_scales[i]));
    float* out = sum + i * stride + column;
    _mm512_storeu_ps(out,
                     _mm512_fmadd_ps(_mm512_maskz_cvtepi32_ps(0xFFFF, totals[tile]), scales, _mm512_loadu_ps(out)));
  }
}

void multiply_packed(Matrix& sum, const Matrix& left, const std::int16_t* panels, const float* column_scales) {
  constexpr std::array wide_tiles{multiply_wide_tile<1>, multiply_wide_tile<2>, multiply_wide_tile<3>,
                                  multiply_wide_tile<4>};
  const bool is_wide = __builtin_cpu_supports("avx512vnni") != 0;
  const int pairs = (left.columns + 1) / 2;
  std::vector<std::int16_t> tile(tile_rows * 2 * pairs);
  float row_scales[tile_rows]{};
  for (int row = 0; row < left.rows; row += tile_rows) {
    const int rows = std::min(tile_rows, left.rows - row);
    for (int i = 0; i < rows; ++i) row_scales[i] = quantise(left[row + i], left.columns, &tile[i * 2 * pairs]);
    for (int column = 0, taken = 1; column < sum.columns; column += taken * matrix_alignment) {
      if (is_wide) taken = std::min<int>(wide_tiles.size(), (sum.columns - column) / matrix_alignment);
      (is_wide ? wide_tiles[taken - 1] : multiply_narrow_tile)(tile.data(), pairs, panels + column * 2 * pairs,
                                                               row_scales, column_scales + column, sum[row] + column,
                                                               sum.columns, rows);
    }
  }
}

#else

bool is_supported() { return false; }
void multiply_packed(Matrix&, const Matrix&, const std::int16_t*, const float*) {}

#endif

}  // namespace

PackedMatrix::PackedMatrix(const Matrix& weights) {
  if (!is_supported()) return;
  const int pairs = (weights.rows + 1) / 2;
  panels_.resize(static_cast<std::size_t>(2) * pairs * weights.columns);
  for (int column = 0; column < weights.columns; ++column) {
    float largest = 1e-12F;
    for (int row = 0; row < weights.rows; ++row) largest = std::max(largest, std::abs(weights[row][column]));
    scales_.push_back(largest / limit_for(weights.rows));
    std::int16_t* panel = &panels_[(column - column % matrix_alignment) * 2 * pairs + 2 * (column % matrix_alignment)];
    for (int row = 0; row < weights.rows; ++row) {
      panel[row / 2 * 2 * matrix_alignment + row % 2] =
          static_cast<std::int16_t>(std::lrint(weights[row][column] / scales_.back()));
    }
  }
}

void PackedMatrix::multiply_add(Matrix& sum, const Matrix& left, const Matrix& weights) const {
  if (panels_.empty()) return reconcile::multiply_add(sum, left, weights);
  multiply_packed(sum, left, panels_.data(), scales_.data());
}

}  // namespace reconcile
