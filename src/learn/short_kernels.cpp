#include <algorithm>

#include "byte_kernels.h"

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
  const std::uint32_t* zeros;  ///< For each row, the byte that stands for zero, in both halves.
  const void* before;          ///< The totals of the runs before.
  void* totals;
  const std::int8_t* later;  ///< What to bring into the cache meanwhile, at `fetched` bytes a turn.
  std::ptrdiff_t fetched;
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
    "vpmaddwd " V "6," V sum "," V "8\n"                                                                              \
    "vpaddd " place "(%[before])," V "8," V "8\n vmovups " V "8," place "(%[totals])\n"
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
      [later] "+&r"(run.later)                                                                                        \
    : [depth] "r"(run.depth), [offsets] "r"(run.offsets), [zeros] "r"(run.zeros), [before] "r"(run.before),           \
      [totals] "r"(run.totals), [fetched] "r"(run.fetched), [ones] "m"(ones), [height] "i"(height),                   \
      [size] "i"(4 * lanes), [stride] "i"(step * panel_width(instructions))                                           \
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

const Words* words_at(const std::uint32_t* place) { return reinterpret_cast<const Words*>(place); }

/// Two vectors' width of a panel, and what its tiles share.
struct Strip {
  int column;
  const std::int8_t* weights;
  const std::int16_t* offsets;
  const std::int8_t* later;
  int fetched;
  const std::uint32_t* zeros;
  Words* checksums;  ///< For each row, its results so far times their marks.
};

/// Writes sixteen columns of a tile. Its `totals` are `parts` vectors a row, and lack what the offsets took away.
template <int height, int parts>
[[gnu::always_inline]] RECONCILE_AVX2 inline void write_columns(const Product& p, const Strip& strip, int first,
                                                                int column, const Words* totals) {
  const std::uint32_t* all_marks = p.short_sums->marks.data();
  const std::uint32_t* all_sums = p.short_sums->column_sums.data();
  const Words marks[2]{*words_at(all_marks + column), *words_at(all_marks + column + 8)};
  const Words column_sums[2]{*words_at(all_sums + column), *words_at(all_sums + column + 8)};
  const __m256 sums[2]{_mm256_loadu_ps(p.sums + column), _mm256_loadu_ps(p.sums + column + 8)};
  const __m256 scales[2]{_mm256_loadu_ps(p.scales + column), _mm256_loadu_ps(p.scales + column + 8)};
  const float* addend = p.addend + first * p.addend_stride + column;
  float* result = p.result + first * p.columns + column;
#pragma GCC unroll 6
  for (int row = 0; row < height; ++row, addend += p.addend_stride, result += p.columns) {
    const ByteRows::Range range = p.ranges[first + row];
    const Words zero = (Words{} + strip.zeros[first + row]) >> 16;
    Words checksum = strip.checksums[first + row];
#pragma GCC unroll 2
    for (int i = 0; i < 2; ++i) {
      const Words total = totals[row * parts + i] + column_sums[i] * zero;
      checksum += total * marks[i];
      _mm256_storeu_ps(result + i * 8, restored(reinterpret_cast<__m256i>(total), range, scales[i], sums[i],
                                                _mm256_loadu_ps(addend + i * 8)));
    }
    strip.checksums[first + row] = checksum;
  }
}

template <Instructions instructions, int height>
[[gnu::always_inline]] RECONCILE_AVX2 inline void multiply_tile(const Product& p, Strip& strip, int first) {
  constexpr int parts = 2 * lanes_of(instructions) / 8;
  alignas(64) static constexpr Words nothing[height * parts]{};
  alignas(64) Words totals[height * parts];
  const std::ptrdiff_t columns = p.columns;
  const float* result = p.result + first * columns + strip.column;
#pragma GCC unroll 12
  for (int i = 0; i < height * parts; i += 2) __builtin_prefetch(result + i / parts * columns + i % parts * 8);
  Run run{.left = p.left + first * p.depth,
          .depth = p.depth,
          .inputs = 0,
          .weights = strip.weights,
          .offsets = strip.offsets,
          .zeros = strip.zeros + first,
          .before = nothing,
          .totals = totals,
          .later = strip.later,
          .fetched = strip.fetched};
  const int run_inputs = p.short_sums->run * step;
  for (int inputs = p.depth; inputs > 0; inputs -= run_inputs, run.offsets += 2 * panel_width(instructions)) {
    run.inputs = std::min(run_inputs, inputs);
    add_run<instructions, height>(run);
    run.before = totals;
  }
  strip.later = run.later;
  for (int part = 0; part < parts && strip.column + part * 8 < columns; part += 2)
    write_columns<height, parts>(p, strip, first, strip.column + part * 8, totals + part);
}

/// Does the rows from `first`, which are `height` or fewer.
template <Instructions instructions, int height>
[[gnu::always_inline]] RECONCILE_AVX2 inline void multiply_rest(const Product& p, Strip& strip, int first) {
  if (p.rows - first == height) return multiply_tile<instructions, height>(p, strip, first);
  if constexpr (height > 1) multiply_rest<instructions, height - 1>(p, strip, first);
}

RECONCILE_AVX2 bool is_sound(const Product& p, int row, const Words& checksums) {
  const std::uint8_t* inputs = p.left + row * p.depth;
  const Words* weights = words_at(p.short_sums->marked_weights.data());
  Words rest = checksums;
  for (const std::uint8_t* end = inputs + p.depth; inputs < end; inputs += 16, weights += 2) {
    rest -= reinterpret_cast<Words>(_mm256_cvtepu8_epi32(_mm_loadu_si64(inputs))) * weights[0] +
            reinterpret_cast<Words>(_mm256_cvtepu8_epi32(_mm_loadu_si64(inputs + 8))) * weights[1];
  }
  rest += Words{rest[4], rest[5], rest[6], rest[7], rest[0], rest[1], rest[2], rest[3]};
  rest += Words{rest[2], rest[3], rest[0], rest[1], rest[6], rest[7], rest[4], rest[5]};
  return rest[0] + rest[1] == 0;
}

Product one_row_of(Product p, int row) {
  p.rows = 1;
  p.left += row * p.depth;
  p.ranges += row;
  p.addend += row * p.addend_stride;
  p.result += row * p.columns;
  return p;
}

/// `p` is a copy, so that the compiler knows that writing a result leaves it as it was.
template <Instructions instructions>
RECONCILE_AVX2 int multiply_rows(const Product p) {
  constexpr int panel = panel_width(instructions);
  constexpr int width = 2 * lanes_of(instructions);
  thread_local AlignedVector<std::uint32_t> scratch;
  scratch.assign(p.rows * 9, 0);
  auto* checksums = reinterpret_cast<Words*>(scratch.data());
  std::uint32_t* zeros = scratch.data() + p.rows * 8;
  for (int row = 0; row < p.rows; ++row) {
    const float zero = -p.ranges[row].lowest / p.ranges[row].step;
    if (zero > 0) zeros[row] = static_cast<int>(std::min(zero, 255.0F)) * 0x00010001;
  }
  const int runs = (p.depth / step + p.short_sums->run - 1) / p.short_sums->run;
  // The tiles share out the fetching of the next panel, which may come from main memory.
  const int fetched = std::min(steps_a_turn * step * width / ((p.rows + tile_rows - 1) / tile_rows) + 1, 64);
  for (int column = 0; column < p.columns; column += width) {
    const int within = column % panel;
    Strip strip{.column = column,
                .weights = p.panels + (column - within) * p.depth + within * step,
                .offsets = &p.short_sums->offsets[2 * ((column - within) * runs + within)],
                .later = p.panels + std::min(column + panel, p.columns) * p.depth,
                .fetched = fetched,
                .zeros = zeros,
                .checksums = checksums};
    int first = 0;
    for (; first + tile_rows <= p.rows; first += tile_rows) multiply_tile<instructions, tile_rows>(p, strip, first);
    multiply_rest<instructions, tile_rows - 1>(p, strip, first);
  }
  int overflowed = 0;
  for (int row = 0; row < p.rows; ++row) {
    if (is_sound(p, row, checksums[row])) continue;
    multiply(one_row_of(p, row), instructions);
    ++overflowed;
  }
  return overflowed;
}

}  // namespace

int multiply_in_shorts(const Product& product, Instructions instructions) {
  Product p = product;
  // A row that is done again needs its addend as it was.
  thread_local std::vector<float> addend;
  if (p.addend == p.result) {
    addend.assign(p.addend, p.addend + p.rows * p.columns);
    p.addend = addend.data();
  }
  return (instructions == Instructions::avx2 ? multiply_rows<Instructions::avx2>
                                             : multiply_rows<Instructions::avx512>)(p);
}

}  // namespace reconcile::bytes

#else

// Nothing is packed, so this is never called.
int reconcile::bytes::multiply_in_shorts(const Product&, Instructions) { return 0; }

#endif
