#pragma once

#include <cstdint>

// Matrix products through oneDNN, each on the calling thread alone. Matrices are row-major.
namespace reconcile::encoder {

struct Shape {
  int rows;
  int columns;
  int depth;
  bool adds = false;  ///< To what the result already holds.
  bool transposes_right = true;
};

struct Operand {
  const float* values;
  int stride;
};

void multiply_floats(Shape shape, Operand left, Operand right, float* result, int result_stride);
void multiply_bytes(Shape shape, const std::uint8_t* left, const std::int8_t* right, std::int32_t* result);

/// Whether this processor has Intel's matrix unit, which oneDNN uses and our own products do not.
bool has_amx();

}  // namespace reconcile::encoder
