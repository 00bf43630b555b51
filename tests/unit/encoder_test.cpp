#include <cmath>

#include "../../src/encoder/attention.h"
#include "catch.h"
#include "reconcile/encoder/linear.h"

using namespace reconcile;

namespace {

Matrix random_matrix(int rows, int columns, Random& random) {
  Matrix matrix(rows, columns);
  matrix.randomise(random, 1);
  return matrix;
}

float largest_difference(const Matrix& left, const Matrix& right) {
  float largest = 0;
  for (int i = 0; i < count(left.values); ++i) largest = std::max(largest, std::abs(left.values[i] - right.values[i]));
  return largest;
}

}  // namespace

TEST_CASE("packed weights give the products that oneDNN does") {
  Random random(1);
  const auto [rows, depth] = GENERATE(table<int, int>({{1, 16}, {7, 48}, {150, 3072}}));
  encoder::Linear linear(random_matrix(128, depth, random), random_matrix(1, 128, random));
  linear.quantise(nullptr);
  const Matrix inputs = random_matrix(rows, depth, random);
  encoder::Linear unpacked = linear;
  Matrix plain;
  Matrix packed;
  linear.pack();
  if (!linear.is_packed()) {
    WARN("skipped: this processor does not use the packed weights");
    return;
  }
  unpacked.apply(inputs, plain);
  linear.apply(inputs, packed);
  CHECK(largest_difference(plain, packed) < 0.001);
}

TEST_CASE("attention in integers is that in floats") {
  const Instructions instructions = GENERATE(Instructions::avx2, Instructions::avx512, Instructions::avx512_vnni);
  if (instructions > best_instructions()) {
    WARN("skipped: this processor does not attend in integers");
    return;
  }
  constexpr int width = encoder::integer_head_width;
  Random random(2);
  const int size = GENERATE(512, 1, 5, 67);
  const Matrix queries = random_matrix(size, width, random);
  const Matrix keys = random_matrix(size, width, random);
  const Matrix values = random_matrix(size, width, random);
  Matrix expected(size, width);
  std::vector<float> weights(size);
  for (int row = 0; row < size; ++row) {
    for (int key = 0; key < size; ++key) weights[key] = dot(queries[row], keys[key], width) / 8;
    softmax(weights.data(), size);
    for (int key = 0; key < size; ++key) add_scaled(expected[row], values[key], weights[key], width);
  }
  Matrix attended(size, width);
  encoder::attend_in_integers(queries, keys, values, 0, attended, instructions);
  CHECK(largest_difference(expected, attended) < 0.002);
}
