#include "attention_kernels.h"
#include "reconcile/learn/x86.h"

#ifdef __x86_64__

namespace reconcile::encoder {
namespace narrow {
namespace {

using Kernels = AttentionKernels;

constexpr int lanes = 8;
constexpr int panel = 2 * lanes;

[[gnu::always_inline]] RECONCILE_AVX2 inline float highest_of(__m256 values) {
  values = _mm256_max_ps(values, _mm256_permute2f128_ps(values, values, 1));
  return std::max({values[0], values[1], values[2], values[3]});
}

/// Rounds sixteen floats.
[[gnu::always_inline]] RECONCILE_AVX2 inline void round_to(std::int16_t* shorts, const float* floats, float gain) {
  const __m256i packed = _mm256_packs_epi32(_mm256_cvtps_epi32(_mm256_loadu_ps(floats) * gain),
                                            _mm256_cvtps_epi32(_mm256_loadu_ps(floats + lanes) * gain));
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(shorts), _mm256_permute4x64_epi64(packed, 0b11011000));
}

RECONCILE_AVX2 float to_shorts(const Matrix& matrix, int column, std::int16_t* shorts) {
  __m256 highs = _mm256_set1_ps(1e-12F);
  for (int row = 0; row < matrix.rows; ++row) {
    // The rows are too far apart for the processor to see the pattern.
    const float* later = matrix[std::min(row + 8, matrix.rows - 1)] + column;
    for (int i = 0; i < integer_head_width; i += panel) {
      __builtin_prefetch(later + i);
      const __m256 low = _mm256_loadu_ps(matrix[row] + column + i);
      const __m256 high = _mm256_loadu_ps(matrix[row] + column + i + lanes);
      highs = _mm256_max_ps(highs, _mm256_max_ps(_mm256_max_ps(low, high), -_mm256_min_ps(low, high)));
    }
  }
  const float highest = highest_of(highs);
  for (int row = 0; row < matrix.rows; ++row) {
    for (int i = 0; i < integer_head_width; i += panel, shorts += panel)
      round_to(shorts, matrix[row] + column + i, Kernels::largest_short / highest);
  }
  return highest / Kernels::largest_short;
}

struct Tile {
  __m256i sums[Kernels::tile_rows][2];
};

/// In assembly, since it takes every register, and compilers spill some. Row n has its sums in registers n and 1n.
template <int stride>
[[gnu::always_inline]] RECONCILE_AVX2 inline void multiply_tile(const std::int16_t* left, const std::int16_t* right,
                                                                int depth, Tile& tile) {
  asm volatile(R"(
    .irp n,0,1,2,3,4,5
      vpxor %%ymm\n, %%ymm\n, %%ymm\n
      vpxor %%ymm1\n, %%ymm1\n, %%ymm1\n
    .endr
    1:
    vmovups (%[right]), %%ymm6
    vmovups 32(%[right]), %%ymm7
    .irp n,0,1,2,3,4,5
      vpbroadcastd 2*\n*%c[stride](%[left]), %%ymm8
      vpmaddwd %%ymm6, %%ymm8, %%ymm9
      vpmaddwd %%ymm7, %%ymm8, %%ymm8
      vpaddd %%ymm9, %%ymm\n, %%ymm\n
      vpaddd %%ymm8, %%ymm1\n, %%ymm1\n
    .endr
    add $64, %[right]
    add $4, %[left]
    sub $2, %[depth]
    jg 1b
    .irp n,0,1,2,3,4,5
      vmovups %%ymm\n, 64*\n(%[tile])
      vmovups %%ymm1\n, 64*\n+32(%[tile])
    .endr)"
               : [left] "+&r"(left), [right] "+&r"(right), [depth] "+&r"(depth)
               : [tile] "r"(&tile), [stride] "i"(stride)
               : RECONCILE_CLOBBERS_VECTORS);
}

RECONCILE_AVX2 void score(const std::int16_t* queries, const std::int16_t* keys, int size, float* scores) {
  Tile tile;
  for (int key = 0; key < size; key += panel) {
    multiply_tile<integer_head_width>(queries, keys + key * integer_head_width, integer_head_width, tile);
#pragma GCC unroll 12
    for (int i = 0; i < 2 * Kernels::tile_rows; ++i)
      _mm256_storeu_ps(scores + i / 2 * Kernels::longest + key + i % 2 * lanes,
                       _mm256_cvtepi32_ps(tile.sums[i / 2][i % 2]));
  }
}

[[gnu::always_inline]] RECONCILE_AVX2 inline __m256 two_to(__m256 exponent) {
  const __m256 whole = _mm256_floor_ps(exponent);
  const __m256 rest = exponent - whole;
  __m256 series = _mm256_set1_ps(Kernels::power[0]);
  for (int i = 1; i < 4; ++i) series = _mm256_fmadd_ps(series, rest, _mm256_set1_ps(Kernels::power[i]));
  return _mm256_castsi256_ps(
      _mm256_add_epi32(_mm256_castps_si256(series), _mm256_slli_epi32(_mm256_cvtps_epi32(whole), 23)));
}

RECONCILE_AVX2 float exponentiate(float* scores, int size, float scale, std::int16_t* weights) {
  const int padded = round_up(size, panel);
  std::fill(scores + size, scores + padded, -1e30F);
  __m256 highs = _mm256_loadu_ps(scores);
  for (int i = 0; i < padded; i += panel)
    highs = _mm256_max_ps(highs, _mm256_max_ps(_mm256_loadu_ps(scores + i), _mm256_loadu_ps(scores + i + lanes)));
  const float shift = highest_of(highs) * scale;
  __m256 totals = _mm256_setzero_ps();
  for (int i = 0; i < padded; i += lanes) {
    const __m256 powers =
        two_to(_mm256_max_ps(_mm256_loadu_ps(scores + i) * scale - shift, _mm256_set1_ps(Kernels::lowest_exponent)));
    _mm256_storeu_ps(scores + i, powers);
    totals += powers;
  }
  totals += _mm256_permute2f128_ps(totals, totals, 1);
  const float total = totals[0] + totals[1] + totals[2] + totals[3];
  const float gain = std::min(Kernels::largest_weight, Kernels::largest_sum_of_weights / total);
  for (int i = 0; i < padded; i += panel) round_to(weights + i, scores + i, gain);
  return total * gain;
}

RECONCILE_AVX2 void mix(const std::int16_t* weights, const std::int16_t* values, int size,
                        std::span<const float> factors, float* result, std::ptrdiff_t stride) {
  Tile tile;
  multiply_tile<Kernels::longest>(weights, values, size, tile);
  for (int row = 0; row < count(factors); ++row) {
    for (int i = 0; i < 2; ++i)
      _mm256_storeu_ps(result + row * stride + i * lanes, _mm256_cvtepi32_ps(tile.sums[row][i]) * factors[row]);
  }
}

}  // namespace
}  // namespace narrow

AttentionKernels narrow_attention() {
  return {narrow::panel, narrow::to_shorts, narrow::score, narrow::exponentiate, narrow::mix};
}

}  // namespace reconcile::encoder

#endif
