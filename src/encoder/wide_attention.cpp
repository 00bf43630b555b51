#include "wide_attention.h"

#include <cstring>

#include "reconcile/encoder/transformer.h"
#include "reconcile/learn/wide_tile.h"

namespace reconcile::encoder {

#ifdef __x86_64__

namespace {

using namespace wide;

static_assert(wide_head_width == panel);
constexpr int longest = Transformer::longest_window;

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

/// Rounds one head's columns to whole numbers up to `largest`, and returns what one of them is worth.
RECONCILE_AVX512 float to_shorts(const Matrix& matrix, int column, float largest, std::int16_t* shorts) {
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
  const float gain = largest / highest;
  auto* next = reinterpret_cast<Shorts*>(shorts);
  for (int row = 0; row < matrix.rows; ++row) {
    const Floats* values = floats_at(matrix[row] + column);
    for (int i = 0; i < vectors; ++i) *next++ = rounded(values[i] * gain);
  }
  return highest / largest;
}

/// Writes two to the power of each score, scaled so that their sum is at most `largest_sum`, and returns that sum.
[[gnu::always_inline]] RECONCILE_AVX512 inline float exponentiate(float* scores, int size, float scale,
                                                                  float largest_sum, std::int16_t* weights) {
  const int padded = (size + lanes - 1) / lanes;
  Floats* powers = floats_at(scores);
  powers[padded - 1] = places < size - (padded - 1) * lanes ? powers[padded - 1] : Floats{} - 1e30F;
  Floats highs = powers[0];
  for (int i = 1; i < padded; ++i) highs = _mm512_maskz_max_ps(all_lanes, highs, powers[i]);
  const float shift = highest_of(highs) * scale;
  Floats totals{};
  for (int i = 0; i < padded; ++i) {
    // The floor keeps slow denormal numbers out.
    const Floats exponent = _mm512_maskz_max_ps(all_lanes, powers[i] * scale - shift, _mm512_set1_ps(-40));
    const Floats rest = _mm512_reduce_ps(exponent, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
    // A cubic that is within a ten-thousandth of two to that fraction.
    const Floats series = ((0.0780246F * rest + 0.2260672F) * rest + 0.6958335F) * rest + 0.9999252F;
    totals += powers[i] = _mm512_maskz_scalef_ps(all_lanes, series, exponent);
  }
  const float total = sum_of(totals);
  // As large as will fit, since many heads put nearly all their weight on one word and a little on each other.
  const float gain = std::min<float>(INT16_MAX - 16, largest_sum / total);
  for (int i = 0; i < padded; ++i) reinterpret_cast<Shorts*>(weights)[i] = rounded(powers[i] * gain);
  return total * gain;
}

struct HeadSpace {
  using Shorts = std::array<std::int16_t, (longest + tile_rows) * panel>;
  alignas(64) Shorts queries;
  alignas(64) Shorts rows;
  alignas(64) Shorts keys;
  alignas(64) Shorts values;
  alignas(64) std::array<std::array<float, longest>, tile_rows> scores;
  alignas(64) std::array<std::int16_t, tile_rows * longest> weights;
};

template <bool has_vnni>
RECONCILE_AVX512 void attend_head(const Matrix& queries, const Matrix& keys, const Matrix& values, int column,
                                  Matrix& attended, HeadSpace& space) {
  // The sums must fit in 31 bits: 64 products of a query and a key, and all the weights times a value.
  constexpr float twelve_bits = 4095;
  constexpr float sum_of_weights = 500'000;
  const int size = queries.rows;
  float scale = to_shorts(queries, column, twelve_bits, space.queries.data()) * 1.44269504F / 8;
  scale *= to_shorts(keys, column, twelve_bits, space.rows.data());
  for (int key = 0; key < size; ++key) {
    std::int16_t* place = &space.keys[(key - key % panel) * panel + 2 * (key % panel)];
    for (int i = 0; i < panel; i += 2) std::memcpy(place + i * panel, &space.rows[key * panel + i], 4);
  }
  const float value_step = to_shorts(values, column, twelve_bits, space.rows.data());
  for (int first = 0; first < size * panel; first += 2 * panel) {
    for (int i = 0; i < panel; ++i) {
      space.values[first + 2 * i] = space.rows[first + i];
      space.values[first + 2 * i + 1] = space.rows[first + panel + i];
    }
  }
  Tile tile;
  std::array<float, tile_rows> totals{};
  for (int first = 0; first < size; first += tile_rows) {
    for (int key = 0; key < size; key += panel) {
      multiply_tile<std::int16_t, has_vnni>(&space.queries[first * panel], panel, &space.keys[key * panel], panel / 2,
                                            tile, {&space, 0});
#pragma GCC unroll 24
      for (int i = 0; i < tile_rows * vectors; ++i)
        floats_at(&space.scores[i / vectors][key])[i % vectors] =
            __builtin_convertvector(tile.sums[i / vectors][i % vectors], Floats);
    }
    const int rows = std::min(tile_rows, size - first);
    for (int row = 0; row < rows; ++row)
      totals[row] = exponentiate(space.scores[row].data(), size, scale, sum_of_weights, &space.weights[row * longest]);
    multiply_tile<std::int16_t, has_vnni>(space.weights.data(), longest, space.values.data(), (size + 1) / 2, tile,
                                          {&space, 0});
    for (int row = 0; row < rows; ++row) {
      for (int i = 0; i < vectors; ++i)
        floats_at(attended[first + row] + column)[i] =
            __builtin_convertvector(tile.sums[row][i], Floats) * (value_step / totals[row]);
    }
  }
}

}  // namespace

void attend_wide(const Matrix& queries, const Matrix& keys, const Matrix& values, int column, Matrix& attended,
                 Instructions instructions) {
  thread_local const auto space = std::make_unique<HeadSpace>();
  (instructions == Instructions::avx512_vnni ? attend_head<true> : attend_head<false>)(queries, keys, values, column,
                                                                                       attended, *space);
}

#else

void attend_wide(const Matrix&, const Matrix&, const Matrix&, int, Matrix&, Instructions) {}

#endif

}  // namespace reconcile::encoder
