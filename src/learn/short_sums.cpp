#include "reconcile/learn/short_sums.h"

#include <algorithm>

#include "byte_kernels.h"
#include "reconcile/core/names.h"

namespace reconcile {
namespace {

using bytes::step;
using bytes::steps_a_turn;

/// The longest run whose sums stay seven standard deviations within 16 bits, on inputs that spread as is usual.
RECONCILE_VECTORISED int run_for(std::span<const std::int8_t> weights, int steps) {
  constexpr double usual_deviation = 40;
  constexpr double room = INT16_MAX / (7 * usual_deviation);
  std::int64_t squares = 1;
  for (const std::int8_t weight : weights) squares += weight * weight;
  const double products = room * room * static_cast<double>(weights.size()) / static_cast<double>(squares);
  return std::max(1, static_cast<int>(std::min<double>(products / 2, steps)) / steps_a_turn) * steps_a_turn;
}

RECONCILE_VECTORISED void add_step(const std::int8_t* __restrict weights, int columns,
                                   const std::uint32_t* __restrict marks, std::int16_t* __restrict offsets,
                                   std::uint32_t* __restrict column_sums, std::uint32_t* __restrict marked) {
  for (int i = 0; i < 2 * columns; ++i)
    offsets[i] = static_cast<std::int16_t>(offsets[i] - weights[2 * i] - weights[2 * i + 1]);
  for (int column = 0; column < columns; ++column) {
    for (int i = 0; i < step; ++i) {
      column_sums[column] += weights[column * step + i];
      marked[i] += marks[column] * weights[column * step + i];
    }
  }
}

}  // namespace

ShortSums::ShortSums(std::span<const std::int8_t> panels, int depth, int panel_width)
    : run(run_for(panels, depth / step)), column_sums(panels.size() / depth), marked_weights(depth) {
  Random random(1);
  const int columns = count(column_sums);
  for (int column = 0; column < columns; ++column) marks.push_back(2 * random.below(1 << 15) + 1);
  const std::int8_t* weights = panels.data();
  for (int column = 0; column < columns; column += panel_width) {
    for (int input = 0; input < depth; input += step, weights += step * panel_width) {
      if (input / step % run == 0) offsets.resize(offsets.size() + 2 * panel_width);
      add_step(weights, panel_width, &marks[column], &offsets[offsets.size() - 2 * panel_width], &column_sums[column],
               &marked_weights[input]);
    }
  }
}

}  // namespace reconcile
