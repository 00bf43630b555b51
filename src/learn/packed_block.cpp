#include <cmath>

#include "reconcile/learn/recurrent_block.h"

namespace reconcile {
namespace {

/// The gates of this many words stay in the first-level cache.
constexpr int words_at_once = 24;

struct Tap {
  const float* state;
  float scale;
};

RECONCILE_VECTORISED void mix_scaled(float* __restrict mixed, const float* __restrict window, Tap before, Tap own,
                                     Tap after, int width) {
  for (int i = 0; i < width; ++i) {
    mixed[i] = window[i] * (before.scale * before.state[i]) + window[width + i] * (own.scale * own.state[i]) +
               window[2 * width + i] * (after.scale * after.state[i]);
  }
}

/// One direction's steps through some words. `gates` has a row for each, with three parts `half` apart.
RECONCILE_VECTORISED void scan(const Matrix& gates, bool is_forward, const std::uint8_t* starts_afresh,
                               float* __restrict memory, float* output, int half) {
  for (int step = 0; step < gates.rows; ++step) {
    const int word = is_forward ? step : gates.rows - 1 - step;
    if (starts_afresh[word] != 0) std::fill_n(memory, half, 0);
    const float* __restrict own = gates[word];
    float* __restrict written = output + 2 * half * word;
    for (int i = 0; i < half; ++i) {
      memory[i] = own[i] + share_kept(own[half + i]) * (memory[i] - own[i]);
      written[i] = memory[i] * std::max(own[2 * half + i], 0.0F);
    }
  }
}

/// The columns of the three gates that one direction's channels have, padded for a product.
Matrix columns_of_direction(const Matrix& all, int direction) {
  const int half = all.columns / 6;
  Matrix part(all.rows, round_up(3 * half, matrix_alignment));
  for (int row = 0; row < all.rows; ++row) {
    for (int gate = 0; gate < 3; ++gate)
      std::copy_n(all[row] + (2 * gate + direction) * half, half, part[row] + gate * half);
  }
  return part;
}

struct BlockSpace {
  ByteRows bytes;
  Matrix gates;
  Matrix output;
  AlignedVector<float> row;
  std::vector<float> scales;
  std::vector<std::uint8_t> starts_afresh;
};

}  // namespace

void RecurrentBlock::pack() {
  for (const int direction : {0, 1}) {
    packed.expand[direction] = PackedMatrix(columns_of_direction(expand, direction));
    packed.bias[direction] = columns_of_direction(bias, direction);
  }
  packed.project = PackedMatrix(project);
}

void RecurrentBlock::apply(Matrix& states, const std::vector<TokenRange>& sentences) const {
  if (packed.project.empty()) {
    thread_local Trace trace;
    return forward(states, sentences, trace, nullptr);
  }
  thread_local BlockSpace space;
  auto& [bytes, gates, output, row, scales, starts_afresh] = space;
  const int words = states.rows;
  const int width = states.columns;
  normalising_scales(states, scales);
  bytes.reshape(words, width);
  row.resize(width);
  for (const TokenRange sentence : sentences) {
    for (int word = sentence.begin; word < sentence.end; ++word) {
      const Tap own{states[word], scales[word]};
      const Tap blank{own.state, 0};
      mix_scaled(row.data(), window[0], word > sentence.begin ? Tap{states[word - 1], scales[word - 1]} : blank, own,
                 word < sentence.last() ? Tap{states[word + 1], scales[word + 1]} : blank, width);
      bytes.set(word, row.data());
    }
  }

  output.reshape(words, width);
  for (const int direction : {0, 1}) {
    const bool is_forward = direction == 0;
    starts_afresh.assign(words, 0);
    for (const TokenRange sentence : sentences) starts_afresh[is_forward ? sentence.begin : sentence.last()] = 1;
    for (int done = 0; done < words; done += words_at_once) {
      gates.reshape(std::min(words_at_once, words - done), packed.bias[direction].columns);
      const int first = is_forward ? done : words - done - gates.rows;
      packed.expand[direction].multiply(bytes, first, packed.bias[direction], gates);
      scan(gates, is_forward, &starts_afresh[first], row.data(), output[first] + direction * width / 2, width / 2);
    }
  }
  bytes.assign(output);
  packed.project.multiply(bytes, 0, states, output);
  std::swap(states, output);
}

}  // namespace reconcile
