#include <cmath>

#include "../../src/accurate/reading.h"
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
  const auto [rows, size] = GENERATE(table<int, int>({{512, 512}, {1, 1}, {5, 5}, {67, 67}, {20, 83}}));
  const Matrix queries = random_matrix(rows, 2 * width, random);
  const Matrix keys = random_matrix(size, 2 * width, random);
  const Matrix values = random_matrix(size, 2 * width, random);
  Matrix expected(rows, 2 * width);
  Matrix attended(rows, 2 * width);
  std::vector<float> weights(size);
  for (const int head : {width, 0}) {
    for (int row = 0; row < rows; ++row) {
      for (int key = 0; key < size; ++key) weights[key] = dot(queries[row] + head, keys[key] + head, width) / 8;
      softmax(weights.data(), size);
      for (int key = 0; key < size; ++key) add_scaled(expected[row] + head, values[key] + head, weights[key], width);
    }
    encoder::attend_in_integers(queries, keys, values, head, attended, instructions);
  }
  CHECK(largest_difference(expected, attended) < 0.002);
}

TEST_CASE("a text takes the fewest windows that the encoder can hold") {
  constexpr int room = encoder::Transformer::longest_window - 2;
  CHECK(accurate::core_edges(0) == std::vector{0});
  CHECK(accurate::core_edges(1) == std::vector{0, 1});
  CHECK(accurate::core_edges(room) == std::vector{0, room});
  CHECK(accurate::core_edges(956) == std::vector{0, 478, 956});
  CHECK(accurate::core_edges(957) == std::vector{0, 329, 627, 957});
  int longest = 0;
  for (int size = 1; size < 5000; ++size) {
    const std::vector<int> edges = accurate::core_edges(size);
    for (int i = 1; i < count(edges); ++i)
      longest =
          std::max(longest, std::min(size, edges[i] + accurate::margin) - std::max(0, edges[i - 1] - accurate::margin));
  }
  CHECK(longest == room);
}
