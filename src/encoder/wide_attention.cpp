#include "attention_kernels.h"
#include "reconcile/learn/wide_tile.h"

#ifdef __x86_64__

namespace reconcile::wide {
namespace {

using Kernels = encoder::AttentionKernels;

static_assert(encoder::integer_head_width == panel && Kernels::tile_rows == tile_rows);

using Shorts __attribute__((vector_size(32), aligned(2), may_alias)) = std::int16_t;

constexpr __mmask16 all_lanes = 0xFFFF;
constexpr Integers places{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

[[gnu::always_inline]] RECONCILE_AVX512 inline Floats swapped(Floats values, int distance) {
  return _mm512_maskz_permutexvar_ps(all_lanes, reinterpret_cast<__m512i>(places ^ distance), values);
}

[[gnu::always_inline]] RECONCILE_AVX512 inline float highest_of(Floats values) {
  for (const int distance : {8, 4, 2, 1}) values = _mm512_maskz_max_ps(all_lanes, values, swapped(values, distance));
  return values[0];
}

[[gnu::always_inline]] RECONCILE_AVX512 inline float sum_of(Floats values) {
  for (const int distance : {8, 4, 2, 1}) values += swapped(values, distance);
  return values[0];
}

[[gnu::always_inline]] RECONCILE_AVX512 inline Shorts rounded(Floats values) {
  return __builtin_convertvector(reinterpret_cast<Integers>(_mm512_maskz_cvtps_epi32(all_lanes, values)), Shorts);
}

RECONCILE_AVX512 float to_shorts(const Matrix& matrix, int column, std::int16_t* shorts) {
  Floats highs{};
  for (int row = 0; row < matrix.rows; ++row) {
    // The rows are too far apart for the processor to see the pattern.
    const float* later = matrix[std::min(row + 8, matrix.rows - 1)] + column;
    for (int i = 0; i < vectors; ++i) {
      __builtin_prefetch(later + i * lanes);
      highs = _mm512_maskz_max_ps(all_lanes, highs, _mm512_abs_ps(floats_at(matrix[row] + column)[i]));
    }
  }
  const float highest = std::max(highest_of(highs), 1e-12F);
  const float gain = Kernels::largest_short / highest;
  auto* next = reinterpret_cast<Shorts*>(shorts);
  for (int row = 0; row < matrix.rows; ++row) {
    const Floats* values = floats_at(matrix[row] + column);
    for (int i = 0; i < vectors; ++i) *next++ = rounded(values[i] * gain);
  }
  return highest / Kernels::largest_short;
}

RECONCILE_AVX512 float exponentiate(float* scores, int size, float scale, std::int16_t* weights) {
  const int padded = (size + lanes - 1) / lanes;
  Floats* powers = floats_at(scores);
  powers[padded - 1] = places < size - (padded - 1) * lanes ? powers[padded - 1] : Floats{} - 1e30F;
  Floats highs = powers[0];
  for (int i = 1; i < padded; ++i) highs = _mm512_maskz_max_ps(all_lanes, highs, powers[i]);
  const float shift = highest_of(highs) * scale;
  Floats totals{};
  for (int i = 0; i < padded; ++i) {
    const Floats exponent =
        _mm512_maskz_max_ps(all_lanes, powers[i] * scale - shift, _mm512_set1_ps(Kernels::lowest_exponent));
    const Floats rest = _mm512_reduce_ps(exponent, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
    const Floats series =
        ((Kernels::power[0] * rest + Kernels::power[1]) * rest + Kernels::power[2]) * rest + Kernels::power[3];
    totals += powers[i] = _mm512_maskz_scalef_ps(all_lanes, series, exponent);
  }
  const float total = sum_of(totals);
  const float gain = std::min(Kernels::largest_weight, Kernels::largest_sum_of_weights / total);
  for (int i = 0; i < padded; ++i) reinterpret_cast<Shorts*>(weights)[i] = rounded(powers[i] * gain);
  return total * gain;
}

template <bool has_vnni>
RECONCILE_AVX512 void score(const std::int16_t* queries, const std::int16_t* keys, int size, float* scores) {
  Tile tile;
  for (int key = 0; key < size; key += panel) {
    multiply_tile<std::int16_t, has_vnni>(queries, panel, keys + key * panel, panel / 2, tile, {queries, 0});
#pragma GCC unroll 24
    for (int i = 0; i < tile_rows * vectors; ++i)
      floats_at(scores + i / vectors * Kernels::longest + key)[i % vectors] =
          __builtin_convertvector(tile.sums[i / vectors][i % vectors], Floats);
  }
}

template <bool has_vnni>
RECONCILE_AVX512 void mix(const std::int16_t* weights, const std::int16_t* values, int size,
                          std::span<const float> factors, float* result, std::ptrdiff_t stride) {
  Tile tile;
  multiply_tile<std::int16_t, has_vnni>(weights, Kernels::longest, values, (size + 1) / 2, tile, {weights, 0});
  for (int row = 0; row < count(factors); ++row) {
    for (int i = 0; i < vectors; ++i)
      floats_at(result + row * stride)[i] = __builtin_convertvector(tile.sums[row][i], Floats) * factors[row];
  }
}

}  // namespace
}  // namespace reconcile::wide

reconcile::encoder::AttentionKernels reconcile::encoder::wide_attention(bool has_vnni) {
  return {wide::panel, wide::to_shorts, has_vnni ? wide::score<true> : wide::score<false>, wide::exponentiate,
          has_vnni ? wide::mix<true> : wide::mix<false>};
}

#endif
