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

/// Rounds one head's columns to whole numbers up to `largest`, and returns what one of them is worth.
RECONCILE_AVX512 float to_shorts(const Matrix& matrix, int column, float largest, std::int16_t* shorts) {
  Floats highs{};
  for (int row = 0; row < matrix.rows; ++row) {
    for (int i = 0; i < vectors; ++i) {
      const Floats size = _mm512_abs_ps(floats_at(matrix[row] + column)[i]);
      highs = size > highs ? size : highs;
    }
  }
  float highest = 1e-12F;
  for (int lane = 0; lane < lanes; ++lane) highest = std::max<float>(highest, +highs[lane]);
  auto* next = reinterpret_cast<Shorts*>(shorts);
  for (int row = 0; row < matrix.rows; ++row) {
    for (int i = 0; i < vectors; ++i) {
      // Shifted above zero, since converting cuts towards zero.
      const Floats shifted = floats_at(matrix[row] + column)[i] * (largest / highest) + (largest + 0.5F);
      *next++ = __builtin_convertvector(__builtin_convertvector(shifted, Integers) - static_cast<int>(largest), Shorts);
    }
  }
  return highest / largest;
}

/// Writes two to the power of each score, scaled so that their sum is at most `largest_sum`, and returns that sum.
RECONCILE_AVX512 float exponentiate(std::int32_t* scores, int size, float scale, float largest_sum,
                                  std::int16_t* weights) {
  const int padded = (size + lanes - 1) / lanes;
  std::fill(scores + size, scores + padded * lanes, scores[0]);
  const auto* all = reinterpret_cast<const Integers*>(scores);
  Integers highs = all[0];
  for (int i = 1; i < padded; ++i) highs = all[i] > highs ? all[i] : highs;
  int highest = highs[0];
  for (int lane = 1; lane < lanes; ++lane) highest = std::max<int>(highest, +highs[lane]);
  auto* powers = reinterpret_cast<Floats*>(scores);
  for (int i = 0; i < padded; ++i) {
    Floats exponent = (__builtin_convertvector(all[i], Floats) - static_cast<float>(highest)) * scale;
    exponent = exponent < -30 ? Floats{} - 30 : exponent;
    const Integers whole = __builtin_convertvector(exponent - 0.5F, Integers);
    const Floats rest = exponent - __builtin_convertvector(whole, Floats);
    const Floats series = (((0.0096181F * rest + 0.0555041F) * rest + 0.2402265F) * rest + 0.6931472F) * rest + 1;
    powers[i] = series * reinterpret_cast<Floats>((whole + 127) << 23);
  }
  constexpr Integers places{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  powers[padded - 1] = places < size - (padded - 1) * lanes ? powers[padded - 1] : Floats{};
  Floats totals{};
  for (int i = 0; i < padded; ++i) totals += powers[i];
  float total = 0;
  for (int lane = 0; lane < lanes; ++lane) total += totals[lane];
  // As large as will fit, since many heads put nearly all their weight on one word and a little on each other.
  const float gain = std::min<float>(INT16_MAX - 1, largest_sum / total);
  for (int i = 0; i < padded; ++i) {
    reinterpret_cast<Shorts*>(weights)[i] =
        __builtin_convertvector(__builtin_convertvector(powers[i] * gain + 0.5F, Integers), Shorts);
  }
  return total * gain;
}

struct HeadSpace {
  using Shorts = std::array<std::int16_t, (longest + tile_rows) * panel>;
  alignas(64) Shorts queries;
  alignas(64) Shorts rows;
  alignas(64) Shorts keys;
  alignas(64) Shorts values;
  alignas(64) std::array<std::array<std::int32_t, longest>, tile_rows> scores;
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
      multiply_tile<std::int16_t, has_vnni>(&space.queries[first * panel], panel, &space.keys[key * panel], panel / 2, tile, &space);
      for (int row = 0; row < tile_rows; ++row)
        std::memcpy(&space.scores[row][key], tile.sums[row], sizeof tile.sums[row]);
    }
    const int rows = std::min(tile_rows, size - first);
    for (int row = 0; row < rows; ++row)
      totals[row] = exponentiate(space.scores[row].data(), size, scale, sum_of_weights, &space.weights[row * longest]);
    multiply_tile<std::int16_t, has_vnni>(space.weights.data(), longest, space.values.data(), (size + 1) / 2, tile, &space);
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
  (instructions == Instructions::avx512_vnni ? attend_head<true> : attend_head<false>)(queries, keys, values, column, attended, *space);
}

#else

void attend_wide(const Matrix&, const Matrix&, const Matrix&, int, Matrix&, Instructions) {}

#endif

}  // namespace reconcile::encoder
