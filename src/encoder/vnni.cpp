#include "vnni.h"

#include <cstring>

#include "reconcile/encoder/transformer.h"

#if defined(__x86_64__) && defined(RECONCILE_HAS_ENCODER)
#include <immintrin.h>
#include <oneapi/dnnl/dnnl.h>
#endif

namespace reconcile::encoder::vnni {

AlignedVector<std::int8_t> pack(std::span<const std::int8_t> weights, int inputs) {
  AlignedVector<std::int8_t> packed(weights.size());
  for (int output = 0; output < count(weights) / inputs; ++output) {
    std::int8_t* column = &packed[(output - output % panel) * inputs + 4 * (output % panel)];
    for (int input = 0; input < inputs; input += 4)
      std::memcpy(column + input * panel, &weights[output * inputs + input], 4);
  }
  return packed;
}

#if defined(__x86_64__) && defined(RECONCILE_HAS_ENCODER)

#define RECONCILE_VNNI __attribute__((target("avx512f,avx512bw,avx512vl,avx512dq,avx512vnni")))

namespace {

constexpr int lanes = 16;
constexpr int vectors = panel / lanes;
/// With four vectors a row, these fill 24 of the 32 registers.
constexpr int tile_rows = 6;
constexpr int longest = Transformer::longest_window;

// GCC's vectors, whose operators spare most intrinsics.
using Floats __attribute__((vector_size(64), aligned(4), may_alias)) = float;
using Integers __attribute__((vector_size(64), aligned(4), may_alias)) = std::int32_t;
using Shorts __attribute__((vector_size(32), aligned(2), may_alias)) = std::int16_t;

struct Tile {
  Integers sums[tile_rows][vectors];
};

Floats* floats_at(float* values) { return reinterpret_cast<Floats*>(values); }
const Floats* floats_at(const float* values) { return reinterpret_cast<const Floats*>(values); }

/// Named, since GCC keeps an array of vectors in memory.
struct Four {
  __m512i a, b, c, d;
};

template <class Left>
[[gnu::always_inline]] RECONCILE_VNNI inline __m512i add_products(__m512i sum, __m512i left, __m512i right) {
  // With the intrinsics, GCC 12 copies each sum to another register and back.
  if constexpr (sizeof(Left) == 1) {
    asm("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(left), "v"(right));
  } else {
    asm("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(left), "v"(right));
  }
  return sum;
}

template <class Left>
[[gnu::always_inline]] RECONCILE_VNNI inline void add_row(Four& sums, const Left* left, const Four& right) {
  std::int32_t bits = 0;
  std::memcpy(&bits, left, sizeof bits);
  const __m512i spread = _mm512_set1_epi32(bits);
  sums.a = add_products<Left>(sums.a, spread, right.a);
  sums.b = add_products<Left>(sums.b, spread, right.b);
  sums.c = add_products<Left>(sums.c, spread, right.c);
  sums.d = add_products<Left>(sums.d, spread, right.d);
}

[[gnu::always_inline]] RECONCILE_VNNI inline void store(Integers* row, const Four& sums) {
  _mm512_storeu_si512(row, sums.a);
  _mm512_storeu_si512(row + 1, sums.b);
  _mm512_storeu_si512(row + 2, sums.c);
  _mm512_storeu_si512(row + 3, sums.d);
}

/// Each of the `steps` takes 32 bits of each row, which are four bytes or two shorts. `later` is fetched meanwhile, a
/// cache line a step.
template <class Left>
RECONCILE_VNNI void multiply_tile(const Left* left, std::ptrdiff_t stride, const void* right, int steps, Tile& tile,
                                  const void* later) {
  Four first{};
  Four second{};
  Four third{};
  Four fourth{};
  Four fifth{};
  Four sixth{};
  const auto* weights = static_cast<const __m512i*>(right);
  for (int step = 0; step < steps; ++step, weights += vectors, left += 4 / sizeof(Left)) {
    __builtin_prefetch(static_cast<const __m512i*>(later) + step, 0, 2);
    const Four loaded{weights[0], weights[1], weights[2], weights[3]};
    add_row(first, left, loaded);
    add_row(second, left + stride, loaded);
    add_row(third, left + 2 * stride, loaded);
    add_row(fourth, left + 3 * stride, loaded);
    add_row(fifth, left + 4 * stride, loaded);
    add_row(sixth, left + 5 * stride, loaded);
  }
  store(tile.sums[0], first);
  store(tile.sums[1], second);
  store(tile.sums[2], third);
  store(tile.sums[3], fourth);
  store(tile.sums[4], fifth);
  store(tile.sums[5], sixth);
}

/// Rounds one head's columns to whole numbers up to `largest`, and returns what one of them is worth.
RECONCILE_VNNI float to_shorts(const Matrix& matrix, int column, float largest, std::int16_t* shorts) {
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
RECONCILE_VNNI float exponentiate(std::int32_t* scores, int size, float scale, float largest_sum,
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

RECONCILE_VNNI void attend_head(const Matrix& queries, const Matrix& keys, const Matrix& values, int column,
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
      multiply_tile(&space.queries[first * panel], panel, &space.keys[key * panel], panel / 2, tile, &space);
      for (int row = 0; row < tile_rows; ++row)
        std::memcpy(&space.scores[row][key], tile.sums[row], sizeof tile.sums[row]);
    }
    const int rows = std::min(tile_rows, size - first);
    for (int row = 0; row < rows; ++row)
      totals[row] = exponentiate(space.scores[row].data(), size, scale, sum_of_weights, &space.weights[row * longest]);
    multiply_tile(space.weights.data(), longest, space.values.data(), (size + 1) / 2, tile, &space);
    for (int row = 0; row < rows; ++row) {
      for (int i = 0; i < vectors; ++i)
        floats_at(attended[first + row] + column)[i] =
            __builtin_convertvector(tile.sums[row][i], Floats) * (value_step / totals[row]);
    }
  }
}

RECONCILE_VNNI void multiply_rows(const std::uint8_t* bytes, const ByteRange* ranges, int depth,
                                  const std::int8_t* packed, Restoring restoring, Matrix& outputs, int begin, int end) {
  Tile tile;
  for (int column = 0; column < outputs.columns; column += panel, packed += depth * panel) {
    for (int first = begin; first < end; first += tile_rows) {
      // The first four tiles each fetch a quarter of the next panel, which comes from main memory.
      const int quarter = (first - begin) / tile_rows;
      const bool fetches = quarter < vectors && column + panel < outputs.columns;
      multiply_tile(bytes + first * depth, depth, packed, depth / 4, tile,
                    fetches ? packed + depth * (panel + quarter * lanes) : packed);
      for (int row = first; row < std::min(first + tile_rows, end); ++row) {
        for (int i = 0; i < vectors; ++i) {
          const Floats sums = __builtin_convertvector(tile.sums[row - first][i], Floats);
          floats_at(outputs[row] + column)[i] = sums * ranges[row].step * floats_at(restoring.scales + column)[i] +
                                                ranges[row].lowest * floats_at(restoring.sums + column)[i] +
                                                floats_at(restoring.bias + column)[i];
        }
      }
    }
  }
}

}  // namespace

bool is_quickest() {
  static const dnnl_cpu_isa_t best = dnnl_get_effective_cpu_isa();
  return best == dnnl_cpu_isa_avx512_core_vnni || best == dnnl_cpu_isa_avx512_core_bf16;
}

void multiply(const std::uint8_t* bytes, const ByteRange* ranges, int depth, const std::int8_t* packed,
              Restoring restoring, Matrix& outputs) {
  // The rows that are multiplied together must stay in the second-level cache.
  constexpr int cached_bytes = 400'000;
  const int block = std::max(1, cached_bytes / depth / tile_rows) * tile_rows;
  for (int begin = 0; begin < outputs.rows; begin += block)
    multiply_rows(bytes, ranges, depth, packed, restoring, outputs, begin, std::min(begin + block, outputs.rows));
}

void attend(const Matrix& queries, const Matrix& keys, const Matrix& values, int column, Matrix& attended) {
  thread_local const auto space = std::make_unique<HeadSpace>();
  attend_head(queries, keys, values, column, attended, *space);
}

#else

bool is_quickest() { return false; }
void multiply(const std::uint8_t*, const ByteRange*, int, const std::int8_t*, Restoring, Matrix&) {}
void attend(const Matrix&, const Matrix&, const Matrix&, int, Matrix&) {}

#endif

}  // namespace reconcile::encoder::vnni
