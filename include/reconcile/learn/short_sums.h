#pragma once

#include <cstdint>
#include <span>

#include "reconcile/learn/matrix.h"

namespace reconcile {

/// Without VNNI, a third of the instructions in a product of bytes only widen 16 bits to 32. So we add a run of steps
/// in 16 bits, and widen once. Such a sum seldom overflows. A checksum tells in which rows one did, and those are done
/// again the slow way (after Huang and Abraham 1984). These are the tables for it.
struct ShortSums {
  ShortSums() = default;
  /// `panels` is as `PackedMatrix` lays it out.
  ShortSums(std::span<const std::int8_t> panels, int depth, int panel_width);

  int run = 0;  ///< In steps. Zero if there are no tables.
  /// By panel, run and 16-bit sum: minus its weights. Starting from that times a row's zero keeps the sum small.
  AlignedVector<std::int16_t> offsets;
  AlignedVector<std::uint32_t> column_sums;
  /// An odd number for each column. One overflow always changes the sum of marks times results. Several in one row
  /// hide each other with odds of 1 in 32,768.
  AlignedVector<std::uint32_t> marks;
  AlignedVector<std::uint32_t> marked_weights;  ///< For each input, the sum of marks times its weights.
};

}  // namespace reconcile
