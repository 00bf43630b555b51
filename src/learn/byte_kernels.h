#pragma once

#include "reconcile/learn/packed_matrix.h"

// The loops behind `PackedMatrix`, one for each set of instructions.
namespace reconcile::bytes {

constexpr int tile_rows = 6;
/// One instruction adds this many products to a sum.
constexpr int step = 4;

constexpr int panel_width(Instructions instructions) { return instructions == Instructions::avx2 ? 16 : 64; }

/// `size` is a multiple of `matrix_alignment`.
ByteRows::Range quantise(const float* values, int size, std::uint8_t* bytes, Instructions instructions);

struct Product {
  const std::uint8_t* left;
  const ByteRows::Range* ranges;
  int rows;
  int depth;
  int columns;  ///< A multiple of `matrix_alignment`.
  const std::int8_t* panels;
  const float* scales;
  const float* sums;
  const float* addend;
  int addend_stride;
  float* result;
};

void multiply(const Product& product, Instructions instructions);

}  // namespace reconcile::bytes
