#include <cstring>
#include <memory>

#include "attention_kernels.h"

namespace reconcile::encoder {

#ifdef __x86_64__

namespace {

struct HeadSpace {
  static constexpr int longest = AttentionKernels::longest;
  static constexpr int tile_rows = AttentionKernels::tile_rows;
  using Shorts = std::array<std::int16_t, (longest + tile_rows) * integer_head_width>;
  alignas(64) Shorts queries;
  alignas(64) Shorts rows;
  alignas(64) Shorts keys;
  alignas(64) Shorts values;
  alignas(64) std::array<float, tile_rows * longest> scores;
  alignas(64) std::array<std::int16_t, tile_rows * longest> weights;
};

void lay_out_keys(const std::int16_t* rows, int size, int panel, std::int16_t* keys) {
  for (int first = 0; first < size; first += panel, keys += panel * integer_head_width) {
    for (int key = 0; key < std::min(panel, size - first); ++key, rows += integer_head_width) {
      for (int i = 0; i < integer_head_width; i += 2) std::memcpy(keys + i * panel + 2 * key, rows + i, 4);
    }
  }
}

RECONCILE_VECTORISED void lay_out_values(const std::int16_t* __restrict rows, int size, int panel,
                                         std::int16_t* __restrict values) {
  for (int key = 0; key < size; key += 2, rows += 2 * integer_head_width) {
    for (int column = 0; column < integer_head_width; column += panel) {
      std::int16_t* pairs = values + column * HeadSpace::longest + key * panel;
      for (int i = 0; i < panel; ++i) {
        pairs[2 * i] = rows[column + i];
        pairs[2 * i + 1] = rows[integer_head_width + column + i];
      }
    }
  }
}

}  // namespace

void attend_in_integers(const Matrix& queries, const Matrix& keys, const Matrix& values, int column, Matrix& attended,
                        Instructions instructions) {
  constexpr int longest = HeadSpace::longest;
  thread_local const auto space = std::make_unique<HeadSpace>();
  const AttentionKernels kernels = instructions == Instructions::avx2
                                       ? narrow_attention()
                                       : wide_attention(instructions == Instructions::avx512_vnni);
  const int size = keys.rows;
  float scale = kernels.to_shorts(queries, column, space->queries.data()) * 1.44269504F / 8;
  scale *= kernels.to_shorts(keys, column, space->rows.data());
  lay_out_keys(space->rows.data(), size, kernels.panel, space->keys.data());
  const float value_step = kernels.to_shorts(values, column, space->rows.data());
  lay_out_values(space->rows.data(), size, kernels.panel, space->values.data());

  std::array<float, HeadSpace::tile_rows> factors{};
  for (int first = 0; first < queries.rows; first += HeadSpace::tile_rows) {
    kernels.score(&space->queries[first * integer_head_width], space->keys.data(), size, space->scores.data());
    const int rows = std::min(HeadSpace::tile_rows, queries.rows - first);
    for (int row = 0; row < rows; ++row) {
      factors[row] =
          value_step / kernels.exponentiate(&space->scores[row * longest], size, scale, &space->weights[row * longest]);
    }
    for (int part = 0; part < integer_head_width; part += kernels.panel) {
      kernels.mix(space->weights.data(), &space->values[part * longest], size, std::span(factors).first(rows),
                  attended[first] + column + part, attended.columns);
    }
  }
}

#else

// Nothing is packed, so this is never called.
void attend_in_integers(const Matrix&, const Matrix&, const Matrix&, int, Matrix&, Instructions) {}

#endif

}  // namespace reconcile::encoder
