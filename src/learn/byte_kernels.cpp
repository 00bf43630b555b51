#include "byte_kernels.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "reconcile/learn/wide_tile.h"

namespace reconcile::bytes {
namespace {

constexpr float least_spread = 1e-6F;

ByteRows::Range quantise_plainly(const float* values, int size, std::uint8_t* bytes) {
  const float lowest = std::min(*std::min_element(values, values + size), 0.0F);
  const float unit = (std::max(*std::max_element(values, values + size), least_spread) - lowest) / 255;
  for (int i = 0; i < size; ++i) bytes[i] = static_cast<std::uint8_t>(std::lrint((values[i] - lowest) / unit));
  return {lowest, unit};
}

}  // namespace
}  // namespace reconcile::bytes

#ifdef __x86_64__

reconcile::Instructions reconcile::best_instructions() {
  if (__builtin_cpu_supports("avx512vnni") != 0) return Instructions::avx512_vnni;
  if (__builtin_cpu_supports("avx512bw") != 0) return Instructions::avx512;
  return __builtin_cpu_supports("avx2") != 0 && __builtin_cpu_supports("fma") != 0 ? Instructions::avx2
                                                                                   : Instructions::none;
}

// The floats go through intrinsics, which no compiler reorders. A last bit that differed could round to another byte.
namespace reconcile::bytes {
namespace {

static_assert(tile_rows == wide::tile_rows && panel_width(Instructions::avx512) == wide::panel);

[[gnu::always_inline]] RECONCILE_AVX2 inline float lowest_of(__m256 values) {
  __m128 half = _mm_min_ps(_mm256_castps256_ps128(values), _mm256_extractf128_ps(values, 1));
  half = _mm_min_ps(half, _mm_movehl_ps(half, half));
  return _mm_cvtss_f32(_mm_min_ss(half, _mm_movehdup_ps(half)));
}

/// Sixteen values as shorts, in the shuffled order that packing leaves.
[[gnu::always_inline]] RECONCILE_AVX2 inline __m256i rounded(const float* values, __m256 gain, __m256 offset) {
  return _mm256_packs_epi32(_mm256_cvtps_epi32(_mm256_fmadd_ps(_mm256_loadu_ps(values), gain, offset)),
                            _mm256_cvtps_epi32(_mm256_fmadd_ps(_mm256_loadu_ps(values + 8), gain, offset)));
}

/// The bytes of two of those.
[[gnu::always_inline]] RECONCILE_AVX2 inline __m256i in_order(__m256i first, __m256i second) {
  return _mm256_permutevar8x32_epi32(_mm256_packus_epi16(first, second), _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

[[gnu::always_inline]] RECONCILE_AVX512 inline void write_tile(const Product& p, const wide::Tile& tile, int first,
                                                               std::ptrdiff_t column, int rows, int parts) {
  using namespace wide;
  const float* addend = p.addend + first * p.addend_stride + column;
  float* result = p.result + first * p.columns + column;
#pragma GCC unroll 6
  for (int row = 0; row < tile_rows; ++row, addend += p.addend_stride, result += p.columns) {
    if (row == rows) break;
    const ByteRows::Range range = p.ranges[first + row];
#pragma GCC unroll 4
    for (int i = 0; i < vectors; ++i) {
      if (i == parts) break;
      const __m512 base =
          _mm512_fmadd_ps(_mm512_set1_ps(range.lowest), floats_at(p.sums + column)[i], floats_at(addend)[i]);
      floats_at(result)[i] = _mm512_fmadd_ps(__builtin_convertvector(tile.sums[row][i], Floats),
                                             floats_at(p.scales + column)[i] * range.step, base);
    }
  }
}

/// `p` is a copy, so that the compiler knows that writing a result leaves it as it was.
template <bool has_vnni>
RECONCILE_AVX512 void multiply_wide(const Product p) {
  using namespace wide;
  Tile tile;
  const std::int8_t* weights = p.panels;
  const int steps = p.depth / step;
  // The tiles share out the fetching of the next panel, which may come from main memory.
  const int fetched_a_step = std::min(step * panel / ((p.rows + tile_rows - 1) / tile_rows), 64);
  for (int column = 0; column < p.columns; column += panel, weights += p.depth * panel) {
    const int end = std::min(p.columns, column + panel);
    for (int first = 0; first < p.rows; first += tile_rows) {
      const std::int8_t* later = weights + p.depth * panel + first / tile_rows * steps * fetched_a_step;
      multiply_tile<std::uint8_t, has_vnni>(p.left + first * p.depth, p.depth, weights, steps, tile,
                                            end < p.columns ? Fetch{later, fetched_a_step} : Fetch{weights, 0});
      const int rows = std::min(tile_rows, p.rows - first);
      // With constants for a whole tile, the compiler leaves the sums in registers and drops the tests.
      if (rows == tile_rows && end - column == panel) {
        write_tile(p, tile, first, column, tile_rows, vectors);
      } else {
        write_tile(p, tile, first, column, rows, (end - column) / lanes);
      }
    }
  }
}

/// A row at a time, since with AVX2 only the rows that overflow in `ShortSums` come here.
RECONCILE_AVX2 void multiply_narrow_row(const Product& p, int row) {
  constexpr int halves = 2;
  const __m256i ones = _mm256_set1_epi16(1);
  const auto* weights = reinterpret_cast<const __m256i*>(p.panels);
  const std::uint8_t* left = p.left + row * p.depth;
  for (int column = 0; column < p.columns; column += panel_width(Instructions::avx2)) {
    __m256i totals[halves]{};
    for (int input = 0; input < p.depth; input += step, weights += halves) {
      std::int32_t bits = 0;
      std::memcpy(&bits, left + input, sizeof bits);
      const __m256i spread = _mm256_set1_epi32(bits);
      for (int half = 0; half < halves; ++half)
        totals[half] =
            _mm256_add_epi32(totals[half], _mm256_madd_epi16(_mm256_maddubs_epi16(spread, weights[half]), ones));
    }
    for (int half = 0; half < halves; ++half) {
      const int at = column + half * 8;
      _mm256_storeu_ps(p.result + row * p.columns + at,
                       restored(totals[half], p.ranges[row], _mm256_loadu_ps(p.scales + at),
                                _mm256_loadu_ps(p.sums + at), _mm256_loadu_ps(p.addend + row * p.addend_stride + at)));
    }
  }
}

/// What takes a value to its byte.
struct Rounding {
  float gain;
  float offset;
  ByteRows::Range range;
};

[[gnu::always_inline]] RECONCILE_AVX2 inline Rounding rounding_for(__m256 lows, __m256 highs) {
  const float lowest = lowest_of(lows);
  const float spread = -lowest_of(-highs) - lowest;
  const float gain = 255 / spread;
  return {gain, gain * -lowest, {lowest, spread * (1.0F / 255)}};
}

RECONCILE_AVX2 ByteRows::Range quantise_narrow(const float* values, int size, std::uint8_t* bytes) {
  __m256 lows = _mm256_setzero_ps();
  __m256 highs = _mm256_set1_ps(least_spread);
  for (int i = 0; i < size; i += matrix_alignment) {
    const __m256 first = _mm256_loadu_ps(values + i);
    const __m256 second = _mm256_loadu_ps(values + i + 8);
    lows = _mm256_min_ps(lows, _mm256_min_ps(first, second));
    highs = _mm256_max_ps(highs, _mm256_max_ps(first, second));
  }
  const Rounding rounding = rounding_for(lows, highs);
  const __m256 gain = _mm256_set1_ps(rounding.gain);
  const __m256 offset = _mm256_set1_ps(rounding.offset);
  int done = 0;
  for (; done + 32 <= size; done += 32) {
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(bytes + done),
                        in_order(rounded(values + done, gain, offset), rounded(values + done + 16, gain, offset)));
  }
  if (done < size) {
    const __m256i last = rounded(values + done, gain, offset);
    _mm_storeu_si128(reinterpret_cast<__m128i*>(bytes + done), _mm256_castsi256_si128(in_order(last, last)));
  }
  return rounding.range;
}

// With masks that keep every lane, since GCC 12 warns of its own headers' plain forms.
RECONCILE_AVX512 ByteRows::Range quantise_wide(const float* values, int size, std::uint8_t* bytes) {
  constexpr __mmask16 all = 0xFFFF;
  __m512 lows = _mm512_setzero_ps();
  __m512 highs = _mm512_set1_ps(least_spread);
  for (int i = 0; i < size; i += wide::lanes) {
    lows = _mm512_maskz_min_ps(all, lows, _mm512_loadu_ps(values + i));
    highs = _mm512_maskz_max_ps(all, highs, _mm512_loadu_ps(values + i));
  }
  const Rounding rounding =
      rounding_for(_mm256_min_ps(_mm512_extractf32x8_ps(lows, 0), _mm512_extractf32x8_ps(lows, 1)),
                   _mm256_max_ps(_mm512_extractf32x8_ps(highs, 0), _mm512_extractf32x8_ps(highs, 1)));
  for (int i = 0; i < size; i += wide::lanes) {
    const __m512 scaled =
        _mm512_fmadd_ps(_mm512_loadu_ps(values + i), _mm512_set1_ps(rounding.gain), _mm512_set1_ps(rounding.offset));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(bytes + i),
                     _mm512_maskz_cvtepi32_epi8(all, _mm512_maskz_cvtps_epi32(all, scaled)));
  }
  return rounding.range;
}

}  // namespace

ByteRows::Range quantise(const float* values, int size, std::uint8_t* bytes, Instructions instructions) {
  if (instructions == Instructions::none) return quantise_plainly(values, size, bytes);
  return (instructions == Instructions::avx2 ? quantise_narrow : quantise_wide)(values, size, bytes);
}

void multiply(const Product& product, Instructions instructions) {
  if (instructions == Instructions::avx512_vnni) return multiply_wide<true>(product);
  if (instructions == Instructions::avx512) return multiply_wide<false>(product);
  for (int row = 0; row < product.rows; ++row) multiply_narrow_row(product, row);
}

}  // namespace reconcile::bytes

#else

namespace reconcile {

Instructions best_instructions() { return Instructions::none; }
ByteRows::Range bytes::quantise(const float* values, int size, std::uint8_t* bytes, Instructions) {
  return quantise_plainly(values, size, bytes);
}
// Nothing is packed, so this is never called.
void bytes::multiply(const Product&, Instructions) {}

}  // namespace reconcile

#endif
