#pragma once

#include <array>

#include "attention.h"
#include "reconcile/encoder/transformer.h"

// The loops of attention, for one set of instructions.
namespace reconcile::encoder {

struct AttentionKernels {
  static constexpr int tile_rows = 6;
  /// The distance between a tile's rows of scores, and of weights.
  static constexpr int longest = Transformer::longest_window;
  // The sums must fit in 31 bits: 64 products of a query and a key, and all the weights times a value.
  static constexpr float largest_short = 4095;
  static constexpr float largest_sum_of_weights = 500'000;
  static constexpr float largest_weight = INT16_MAX - 16;
  /// Keeps slow denormal numbers out.
  static constexpr float lowest_exponent = -40;
  /// A cubic that is within a ten-thousandth of two to the power of a fraction.
  static constexpr std::array<float, 4> power{0.0780246F, 0.2260672F, 0.6958335F, 0.9999252F};

  /// How many keys, or columns of values, a tile takes. They lie by pairs of the other dimension.
  int panel;
  /// Rounds one head's columns to whole numbers, and returns what one of them is worth.
  float (*to_shorts)(const Matrix& matrix, int column, std::int16_t* shorts);
  /// Scores a tile's queries against whole panels of keys.
  void (*score)(const std::int16_t* queries, const std::int16_t* keys, int size, float* scores);
  /// Writes two to the power of `scale` times each score, and returns their sum. They are as large as will fit, since
  /// many heads put nearly all their weight on one word and a little on each other.
  float (*exponentiate)(float* scores, int size, float scale, std::int16_t* weights);
  /// Sums a panel of values by a tile's weights, and writes a row for each of `factors`, times that.
  void (*mix)(const std::int16_t* weights, const std::int16_t* values, int size, std::span<const float> factors,
              float* result, std::ptrdiff_t stride);
};

AttentionKernels narrow_attention();
AttentionKernels wide_attention(bool has_vnni);

}  // namespace reconcile::encoder
