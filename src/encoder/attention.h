#pragma once

#include "reconcile/learn/packed_matrix.h"

// Attention in 16-bit integers, for AVX2 and AVX-512.
namespace reconcile::encoder {

constexpr int integer_head_width = 64;

/// One head, on the columns from `column`. There may be fewer queries than keys.
void attend_in_integers(const Matrix& queries, const Matrix& keys, const Matrix& values, int column, Matrix& attended,
                        Instructions instructions = best_instructions());

}  // namespace reconcile::encoder
