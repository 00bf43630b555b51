#include <numeric>
#include <optional>

#include "catch.h"
#include "documents.h"
#include "reconcile/learn/recurrent_block.h"
#include "reconcile/recall/embedding_ranker.h"
#include "reconcile/recall/feature_lr.h"

using namespace reconcile;

namespace {

Matrix noise(int rows, int columns, Random& random, float deviation = 1) {
  Matrix matrix(rows, columns);
  matrix.randomise(random, deviation);
  return matrix;
}

template <class Loss>
double numeric_slope(float& weight, Loss loss) {
  constexpr float step = 2e-3F;
  const float saved = weight;
  weight = saved + step;
  const double above = loss();
  weight = saved - step;
  const double below = loss();
  weight = saved;
  return (above - below) / (2 * step);
}

template <class Loss>
void check_gradient(Matrix& weights, const Matrix& gradient, Loss loss) {
  for (int i = 0; i < count(weights.values); i += 7) {
    CHECK(gradient.values[i] == Approx(numeric_slope(weights.values[i], loss)).epsilon(0.03).margin(0.01));
  }
}

float relative_error(Matrix found, const Matrix& expected) {
  const int size = count(expected.values);
  add_scaled(found[0], expected[0], -1, size);
  return std::sqrt(dot(found[0], found[0], size) / dot(expected[0], expected[0], size));
}

}  // namespace

TEST_CASE("matrix products agree with their definition at any number of rows") {
  Random random(1);
  const int rows = GENERATE(1, 6, 71);
  const Matrix left = noise(rows, 7, random);
  const Matrix right = noise(7, 32, random);
  Matrix product(rows, 32);
  Matrix from_transposed(rows, 32);
  multiply_add(product, left, right);
  multiply_add_transposed(from_transposed, left.transposed(), right);
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < 32; column += 5) {
      float expected = 0;
      for (int k = 0; k < 7; ++k) expected += left[row][k] * right[k][column];
      CHECK(product[row][column] == Approx(expected).margin(1e-4));
      CHECK(from_transposed[row][column] == Approx(expected).margin(1e-4));
    }
  }
}

TEST_CASE("products in bytes are close to those in floats, and the same with every set of instructions") {
  Random random(3);
  const auto [rows, depth, columns] = GENERATE(table<int, int, int>({{1, 7, 16}, {13, 80, 208}, {150, 3072, 64}}));
  const Matrix left = noise(rows, depth, random);
  const Matrix right = noise(depth, columns, random);
  const Matrix bias = noise(1, columns, random);
  Matrix expected;
  PackedMatrix().multiply(left, right, bias, expected);
  std::optional<Matrix> first;
  for (const Instructions instructions : {Instructions::avx2, Instructions::avx512, Instructions::avx512_vnni}) {
    if (instructions > best_instructions()) break;
    ByteRows bytes(instructions);
    bytes.assign(left);
    Matrix found(rows, columns);
    PackedMatrix(right, instructions).multiply(bytes, 0, bias, found);
    CHECK(relative_error(found, expected) < 0.02);
    if (!first) first = found;
    CHECK(found.values == first->values);
    Matrix added;
    added.repeat(bias, rows);
    PackedMatrix(right, instructions).multiply(bytes, 0, added, added);
    CHECK(added.values == found.values);
  }
}

TEST_CASE("sums in 16 bits give exact products, and only the rows that overflow are done again") {
  const Instructions instructions = GENERATE(Instructions::avx2, Instructions::avx512);
  if (instructions > best_instructions()) {
    WARN("skipped: this processor lacks the instructions");
    return;
  }
  const int rows = GENERATE(range(1, 14));
  const bool adds_in_place = GENERATE(false, true);
  constexpr int depth = 784;
  constexpr int columns = 80;
  constexpr int extremes = 16;
  Random random(6);
  // Two columns begin with the largest weights, and every third row with the largest inputs. Their errors are opposite.
  std::vector<std::int8_t> weights(depth * columns);
  for (std::int8_t& weight : weights) weight = static_cast<std::int8_t>(random.below(31) - 15);
  std::fill_n(&weights[3 * depth], extremes, 63);
  std::fill_n(&weights[77 * depth], extremes, -63);
  Matrix left(rows, depth);
  for (int row = 0; row < rows; ++row) {
    std::generate_n(left[row], depth, [&] { return random.below(41) - 20; });
    if (row % 3 == 1) std::fill_n(left[row], extremes, 200);
    left[row][depth - 2] = -55;
    left[row][depth - 1] = 200;
  }
  Matrix addend(rows, columns);
  std::ranges::generate(addend.values, [&] { return random.below(1000); });
  Matrix expected = addend;
  for (int i = 0; i < rows * columns; ++i) {
    expected.values[i] = std::inner_product(left[i / columns], left[i / columns] + depth, &weights[i % columns * depth],
                                            addend.values[i]);
  }

  ByteRows bytes(instructions);
  bytes.assign(left);
  Matrix found = adds_in_place ? addend : Matrix(rows, columns);
  const PackedMatrix packed(weights, std::vector<float>(columns, 1), instructions);
  CHECK(packed.multiply(bytes, 0, adds_in_place ? found : addend, found) == (rows + 1) / 3);
  CHECK(found.values == expected.values);
}

TEST_CASE("a row in bytes is within half a step of its floats") {
  Random random(5);
  const Matrix row = noise(1, 40, random);
  ByteRows bytes(GENERATE(Instructions::none, best_instructions()));
  bytes.assign(row);
  const auto [lowest, step] = bytes.range(0);
  CHECK(step < 0.014);
  for (int i = 0; i < row.columns; ++i)
    CHECK(lowest + step * static_cast<float>(bytes[0][i]) == Approx(row[0][i]).margin(0.501 * step));
}

TEST_CASE("a packed recurrent block gives what it gave while it learnt") {
  Random random(4);
  const int width = GENERATE(16, 128);
  RecurrentBlock block(width, random);
  const std::vector<TokenRange> sentences{{0, 1}, {1, 60}, {60, 65}};
  const Matrix inputs = noise(65, width, random, 0.01F);
  Matrix expected = inputs;
  block.apply(expected, sentences);
  block.pack();
  Matrix found = inputs;
  block.apply(found, sentences);
  CHECK(relative_error(found, expected) < 0.04);
}

TEST_CASE("the best score is the first of the highest, whatever the signs") {
  const std::vector<float> scores{-3, -0.5F, -2, -0.5F, 4, 0, 4};
  CHECK(best_of(scores.data(), 4) == 1);
  CHECK(best_of(scores.data(), 7) == 4);
}

TEST_CASE("the embedding ranker's gradients are right") {
  using namespace recall;
  const WeightShape shape = GENERATE(WeightShape::diagonal, WeightShape::full);
  const RankingLoss kind = GENERATE(RankingLoss::margin, RankingLoss::cross_entropy);
  Random random(2);
  const Matrix to_positive = noise(5, 16, random, 0.4F);
  const Matrix to_negative = noise(5, 16, random, 0.4F);
  EmbeddingRanker ranker(16, shape);
  add_scaled(ranker.weights[0], noise(ranker.weights.rows, 16, random, 0.1F)[0], 1, count(ranker.weights.values));
  EmbeddingRanker gradient = ranker;
  gradient.weights.reset(ranker.weights.rows, 16);
  EmbeddingRanker unused = gradient;
  REQUIRE(ranker.loss(to_positive, to_negative, kind, gradient) > 0);
  const auto loss = [&] { return ranker.loss(to_positive, to_negative, kind, unused); };
  check_gradient(ranker.weights, gradient.weights, loss);
  CHECK(gradient.bias == Approx(numeric_slope(ranker.bias, loss)).margin(0.01));
}

TEST_CASE("the linear learner finds each option's share, and leaves alone a feature that all have") {
  std::vector<LinearExample> examples;
  for (const int right : {0, 0, 0, 1, 1, 2}) examples.push_back({{{0, 3}, {1, 3}, {2, 3}}, right});
  for (const bool is_yes : {true, true, true, false}) examples.push_back(LinearExample::yes_or_no({4}, is_yes));
  LinearModel model(5);
  model.train(examples, {.epochs = 500, .rate = 0.2F}, 1);
  CHECK(model.probabilities(examples[0].options)[0] == Approx(0.5).margin(0.02));
  CHECK(model.probabilities(examples[0].options)[2] == Approx(1.0 / 6).margin(0.02));
  CHECK(model.weights[3] == Approx(0).margin(1e-3));
  CHECK(logistic(model.weights[4]) == Approx(0.75).margin(0.02));
  LinearModel held(5);
  held.train(examples, {.epochs = 500, .rate = 0.2F, .l2 = 0.5F}, 1);
  CHECK(held.weights[4] < model.weights[4] / 2);
}

TEST_CASE("FeatureLR cannot tell a far pair from one inside its training window") {
  const auto features_at = [](int distance) {
    std::string trees = "(S (NP the/DT ferry/NN) (VP sank/VBD)) ";
    for (int i = 1; i < distance; ++i) trees += "(S (NP a/DT gull/NN) (VP flew/VBD)) ";
    const test::Described text(trees + "(S (NP the/DT vessel/NN) (VP rose/VBD))");
    FeatureIds features;
    recall::pair_features(text.context, text.mentions, 0, distance, features);
    return features;
  };
  CHECK(features_at(2) == features_at(9));
}

TEST_CASE("the best cut-off maximises F1") {
  CHECK(recall::best_cutoff({{5, true}, {4, false}, {3, true}, {1, false}, {0, false}}) == 2);
}

TEST_CASE("the recurrent block's gradients are right") {
  Random random(3);
  RecurrentBlock block(16, random);
  // Away from the output gate's corner, where a numeric slope means nothing.
  for (int i = 32; i < 48; ++i) block.bias[0][i] = i % 2 == 0 ? 5 : -5;
  Matrix input = noise(5, 16, random);
  const Matrix direction = noise(5, 16, random, 0.3F);
  const std::vector<TokenRange> sentences{{0, 3}, {3, 5}};
  RecurrentBlock::Trace trace;
  const auto loss = [&] {
    Matrix states = input;
    block.forward(states, sentences, trace, nullptr);
    return dot(states[0], direction[0], count(states.values));
  };
  loss();
  RecurrentBlock gradient = block;
  for (Matrix* matrix : {&gradient.window, &gradient.expand, &gradient.bias, &gradient.project})
    matrix->reset(matrix->rows, matrix->columns);
  Matrix of_input = direction;
  block.backward(of_input, sentences, trace, Dropout(0, 1), {block.expand.transposed(), block.project.transposed()},
                 gradient);
  check_gradient(input, of_input, loss);
  for (Matrix RecurrentBlock::*part :
       {&RecurrentBlock::window, &RecurrentBlock::expand, &RecurrentBlock::bias, &RecurrentBlock::project}) {
    check_gradient(block.*part, gradient.*part, loss);
  }
}
