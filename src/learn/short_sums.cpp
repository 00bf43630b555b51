#include "reconcile/learn/short_sums.h"

#include <algorithm>
#include <cstring>

#include "byte_kernels.h"
#include "reconcile/core/names.h"
#include "reconcile/learn/wide_tile.h"

namespace reconcile {
namespace {

using bytes::step;

/// A run is a multiple of this many steps, as is every depth.
constexpr int unrolled = matrix_alignment / step;

/// The longest run whose sums stay seven standard deviations within 16 bits, on inputs that spread as is usual.
RECONCILE_VECTORISED int run_for(std::span<const std::int8_t> weights, int steps) {
  constexpr double usual_deviation = 40;
  constexpr double room = INT16_MAX / (7 * usual_deviation);
  std::int64_t squares = 1;
  for (const int weight : weights) squares += weight * weight;
  const double products = room * room * static_cast<double>(weights.size()) / static_cast<double>(squares);
  return std::max(1, static_cast<int>(std::min<double>(products / 2, steps)) / unrolled) * unrolled;
}

RECONCILE_VECTORISED void add_step(const std::int8_t* __restrict weights, int columns,
                                   const std::uint32_t* __restrict marks, std::int16_t* __restrict offsets,
                                   std::uint32_t* __restrict column_sums, std::uint32_t* __restrict marked) {
  for (int i = 0; i < 2 * columns; ++i)
    offsets[i] = static_cast<std::int16_t>(offsets[i] - weights[2 * i] - weights[2 * i + 1]);
  for (int column = 0; column < columns; ++column) {
    for (int i = 0; i < step; ++i) {
      column_sums[column] += weights[column * step + i];
      marked[i] += marks[column] * weights[column * step + i];
    }
  }
}

}  // namespace

ShortSums::ShortSums(std::span<const std::int8_t> panels, int depth, int panel_width)
    : run(run_for(panels, depth / step)), column_sums(panels.size() / depth), marked_weights(depth) {
  Random random(1);
  const int columns = count(column_sums);
  for (int column = 0; column < columns; ++column) marks.push_back(2 * random.below(1 << 15) + 1);
  const std::int8_t* weights = panels.data();
  for (int column = 0; column < columns; column += panel_width) {
    for (int input = 0; input < depth; input += step, weights += step * panel_width) {
      if (input / step % run == 0) offsets.resize(offsets.size() + 2 * panel_width);
      add_step(weights, panel_width, &marks[column], &offsets[offsets.size() - 2 * panel_width], &column_sums[column],
               &marked_weights[input]);
    }
  }
}

}  // namespace reconcile

#ifdef __x86_64__

namespace reconcile::bytes {
namespace {

/// A run of steps on a tile that is two vectors wide.
struct Run {
  const std::uint8_t* left;
  std::ptrdiff_t depth;
  std::ptrdiff_t inputs;
  const std::int8_t* weights;
  const std::int16_t* offsets;
  const std::uint32_t* zeros;  ///< Each row's, in both halves.
  const void* before;  ///< The totals of the runs before.
  void* totals;
  wide::Fetch later;
};

// In assembly, since it takes every register, and compilers spill some. Row n has its sums in registers n and 1n.
// clang-format off
#define ROW(n, code) ".if " #n " < %c[height]\n .irp n," #n "\n" code "\n.endr\n.endif\n"
#define EACH_ROW(code) ROW(0, code) ROW(1, code) ROW(2, code) ROW(3, code) ROW(4, code) ROW(5, code)
#define STEP(V, n, address) ROW(n,                                                                                    \
    "vpbroadcastd 4*\\turn" address "," V "8\n"                                                                       \
    "vpmaddubsw " V "6," V "8," V "9\n vpmaddubsw " V "7," V "8," V "8\n"                                             \
    "vpaddw " V "9," V "\\n," V "\\n\n vpaddw " V "8," V "1\\n," V "1\\n")
#define WIDEN(V, sum, place)                                                                                          \
    "vpmaddwd " V "6," V sum "," V "8\n vpaddd " place "(%[before])," V "8," V "8\n vmovups " V "8," place "(%[totals])\n"
#define ADD_RUN(V)                                                                                                    \
    "vmovups (%[offsets])," V "6\n vmovups %c[size](%[offsets])," V "7\n"                                             \
    EACH_ROW("vpbroadcastd 4*\\n(%[zeros])," V "8\n vpmullw " V "6," V "8," V "\\n\n vpmullw " V "7," V "8," V "1\\n") \
    "1:\n prefetcht1 (%[later])\n add %[fetched],%[later]\n"                                                          \
    ".irp turn,0,1,2,3\n"                                                                                             \
    "vmovups \\turn*%c[stride](%[weights])," V "6\n vmovups \\turn*%c[stride]+%c[size](%[weights])," V "7\n"          \
    STEP(V, 0, "(%[upper])") STEP(V, 1, "(%[upper],%[depth])") STEP(V, 2, "(%[upper],%[depth],2)")                    \
    STEP(V, 3, "(%[lower])") STEP(V, 4, "(%[lower],%[depth])") STEP(V, 5, "(%[lower],%[depth],2)")                    \
    ".endr\n"                                                                                                         \
    "add $4*%c[stride],%[weights]\n add $16,%[upper]\n add $16,%[lower]\n sub $16,%[inputs]\n jg 1b\n"                \
    "vpbroadcastd %[ones]," V "6\n"                                                                                   \
    EACH_ROW(WIDEN(V, "\\n", "2*\\n*%c[size]") WIDEN(V, "1\\n", "(2*\\n+1)*%c[size]"))                                \
    : [upper] "+&r"(run.left), [lower] "+&r"(lower), [weights] "+&r"(run.weights), [inputs] "+&r"(run.inputs),        \
      [later] "+&r"(run.later.from)                                                                                   \
    : [depth] "r"(run.depth), [offsets] "r"(run.offsets), [zeros] "r"(run.zeros), [before] "r"(run.before), [totals] "r"(run.totals),           \
      [fetched] "r"(run.later.bytes_a_step), [ones] "m"(ones), [height] "i"(height), [size] "i"(4 * lanes),           \
      [stride] "i"(step * panel_width(instructions))                                                                  \
    : RECONCILE_CLOBBERS_VECTORS
// clang-format on

constexpr int lanes_of(Instructions instructions) { return instructions == Instructions::avx2 ? 8 : 16; }

/// Leaves `run` at the next one's inputs and weights.
template <Instructions instructions, int height>
[[gnu::always_inline]] RECONCILE_AVX2 inline void add_run(Run& run) {
  static constexpr std::uint32_t ones = 0x00010001;
  constexpr int lanes = lanes_of(instructions);
  const std::uint8_t* lower = run.left + 3 * run.depth;
  if constexpr (instructions == Instructions::avx2) {
    asm volatile(ADD_RUN("%%ymm"));
  } else {
    asm volatile(ADD_RUN("%%zmm"));
  }
}

using Words __attribute__((vector_size(32), aligned(4), may_alias)) = std::uint32_t;

Words* words_at(std::uint32_t* place) { return reinterpret_cast<Words*>(place); }
const Words* words_at(const std::uint32_t* place) { return reinterpret_cast<const Words*>(place); }

/// Two vectors' width of a panel, and of its tables.
struct Strip {
  int column;
  const std::int8_t* weights;
  const std::int16_t* offsets;
};

/// Adds each row's results, times their marks, to its eight `checksums`.
template <Instructions instructions, int height>
[[gnu::always_inline]] RECONCILE_AVX2 inline void multiply_tile(const Product& p, const ShortSums& tables, Strip strip, int first,
                                                                const std::uint32_t* zeros, Words* checksums, wide::Fetch& later) {
  constexpr int parts = 2 * lanes_of(instructions) / 8;
  alignas(64) static constexpr Words nothing[height * parts]{};
  alignas(64) Words totals[height * parts];
  Run run{p.left + first * p.depth, p.depth, 0, strip.weights, strip.offsets, zeros, nothing, totals, later};
  const std::ptrdiff_t columns = p.columns;
  float* result = p.result + first * columns + strip.column;
#pragma GCC unroll 12
  for (int i = 0; i < height * parts; i += 2) __builtin_prefetch(result + i / parts * columns + i % parts * 8);
  const int run_inputs = tables.run * step;
  for (int inputs = p.depth; inputs > 0; inputs -= run_inputs, run.offsets += 2 * panel_width(instructions)) {
    run.inputs = std::min(run_inputs, inputs);
    add_run<instructions, height>(run);
    run.before = totals;
  }
  later = run.later;
  for (int part = 0; part < parts && strip.column + part * 8 < columns; part += 2) {
    const int column = strip.column + part * 8;
    const Words* m = words_at(tables.marks.data() + column); const Words marks[2]{m[0], m[1]};
    const Words* c = words_at(tables.column_sums.data() + column); const Words column_sums[2]{c[0], c[1]};
    const __m256 sums[2]{_mm256_loadu_ps(p.sums + column), _mm256_loadu_ps(p.sums + column + 8)};
    const __m256 scales[2]{_mm256_loadu_ps(p.scales + column), _mm256_loadu_ps(p.scales + column + 8)};
    const float* addend = p.addend + first * p.addend_stride + column;
    float* written = result + part * 8;
#pragma GCC unroll 6
    for (int row = 0; row < height; ++row, addend += p.addend_stride, written += columns) {
      const ByteRows::Range range = p.ranges[first + row];
      const Words zero = (Words{} + zeros[row]) >> 16;
      Words checksum = checksums[row];
#pragma GCC unroll 2
      for (int i = 0; i < 2; ++i) {
        const Words total = totals[row * parts + part + i] + column_sums[i] * zero;
        checksum += total * marks[i];
        _mm256_storeu_ps(written + i * 8, restored(reinterpret_cast<__m256i>(total), range, scales[i], sums[i], _mm256_loadu_ps(addend + i * 8)));
      }
      checksums[row] = checksum;
    }
  }
}

/// Does the rows from `first`, which are `height` or fewer.
template <Instructions instructions, int height>
[[gnu::always_inline]] RECONCILE_AVX2 inline void multiply_rest(const Product& p, const ShortSums& tables, Strip strip, int first,
                                  const std::uint32_t* zeros, Words* checksums, wide::Fetch& later) {
  if (p.rows - first == height) return multiply_tile<instructions, height>(p, tables, strip, first, zeros, checksums, later);
  if constexpr (height > 1) multiply_rest<instructions, height - 1>(p, tables, strip, first, zeros, checksums, later);
}

RECONCILE_AVX2 bool is_sound(const std::uint8_t* row, const ShortSums& tables, const Words& checksums) {
  Words left = checksums;
  const std::uint32_t* end = tables.marked_weights.data() + tables.marked_weights.size();
  for (const std::uint32_t* weights = tables.marked_weights.data(); weights < end; weights += 16, row += 16) {
    left -= reinterpret_cast<Words>(_mm256_cvtepu8_epi32(_mm_loadu_si64(row))) * words_at(weights)[0] +
            reinterpret_cast<Words>(_mm256_cvtepu8_epi32(_mm_loadu_si64(row + 8))) * words_at(weights)[1];
  }
  left += Words{left[4], left[5], left[6], left[7], left[0], left[1], left[2], left[3]};
  left += Words{left[2], left[3], left[0], left[1], left[6], left[7], left[4], left[5]};
  return left[0] + left[1] == 0;
}

/// `p` is a copy, so that the compiler knows that writing a result leaves it as it was.
template <Instructions instructions>
RECONCILE_AVX2 void multiply_rows(const Product p) {
  const ShortSums& tables = *p.short_sums;
  constexpr int panel = panel_width(instructions);
  constexpr int width = 2 * lanes_of(instructions);
  // For each row, its eight checksums, and after them all the byte that stands for each row's zero.
  thread_local AlignedVector<std::uint32_t> scratch;
  scratch.assign(p.rows * 9, 0);
  Words* checksums = words_at(scratch.data());
  std::uint32_t* zeros = scratch.data() + p.rows * 8;
  for (int row = 0; row < p.rows; ++row) {
    const float zero = -p.ranges[row].lowest / p.ranges[row].step;
    zeros[row] = (zero < 255 ? static_cast<int>(zero) : 255) * 0x00010001;
  }
  const int runs = (p.depth / step + tables.run - 1) / tables.run;
  // The tiles share out the fetching of the next panel, which may come from main memory.
  const int fetched = std::min(unrolled * step * width / ((p.rows + tile_rows - 1) / tile_rows) + 1, 64);
  for (int column = 0; column < p.columns; column += width) {
    const int within = column % panel;
    const Strip strip{column, p.panels + (column - within) * p.depth + within * step,
                      &tables.offsets[2 * ((column - within) * runs + within)]};
    wide::Fetch later{p.panels + std::min(column + panel, p.columns) * p.depth, fetched};
    int first = 0;
    for (; first + tile_rows <= p.rows; first += tile_rows)
      multiply_tile<instructions, tile_rows>(p, tables, strip, first, zeros + first, checksums + first, later);
    multiply_rest<instructions, tile_rows - 1>(p, tables, strip, first, zeros + first, checksums + first, later);
  }
  for (int row = 0; row < p.rows; ++row) {
    if (is_sound(p.left + row * p.depth, tables, checksums[row])) continue;
    Product again = p;
    again.rows = 1;
    again.left += row * p.depth;
    again.ranges += row;
    again.addend += row * p.addend_stride;
    again.result += row * p.columns;
    multiply(again, instructions);
  }
}

}  // namespace

void multiply_in_shorts(const Product& product, Instructions instructions) {
  Product p = product;
  // A row that is done again needs its addend as it was.
  thread_local std::vector<float> addend;
  if (p.addend == p.result) {
    addend.assign(p.addend, p.addend + p.rows * p.columns);
    p.addend = addend.data();
  }
  (instructions == Instructions::avx2 ? multiply_rows<Instructions::avx2> : multiply_rows<Instructions::avx512>)(p);
}

}  // namespace reconcile::bytes

#else

// Nothing is packed, so this is never called.
void reconcile::bytes::multiply_in_shorts(const Product&, Instructions) {}

#endif
