#include "reconcile/learn/recurrent_block.h"

#include <cmath>

namespace reconcile {
namespace {

RECONCILE_VECTORISED void add_product(float* __restrict sum, const float* __restrict left,
                                      const float* __restrict right, int size) {
  for (int i = 0; i < size; ++i) sum[i] += left[i] * right[i];
}

/// Mixes each channel of a word with its neighbours'. `window` holds the three taps.
RECONCILE_VECTORISED void mix_window(float* __restrict mixed, const float* __restrict window, const float* before,
                                     const float* own, const float* after, int width) {
  for (int i = 0; i < width; ++i)
    mixed[i] = window[i] * before[i] + window[width + i] * own[i] + window[2 * width + i] * after[i];
}

RECONCILE_VECTORISED void scale(float* __restrict output, const float* __restrict input, float factor, int size) {
  for (int i = 0; i < size; ++i) output[i] = factor * input[i];
}

/// One word's step for half the channels. `gates` holds values, memory gates and output gates, `width` apart.
RECONCILE_VECTORISED void step_forward(const float* __restrict gates, const float* __restrict before,
                                       float* __restrict memory, float* __restrict output, int width) {
  for (int i = 0; i < width / 2; ++i) {
    memory[i] = gates[i] + share_kept(gates[width + i]) * (before[i] - gates[i]);
    output[i] = memory[i] * std::max(gates[2 * width + i], 0.0F);
  }
}

RECONCILE_VECTORISED void step_backward(const float* __restrict gates, const float* __restrict before,
                                        const float* __restrict memory, const float* __restrict output_gradient,
                                        float* __restrict carried, float* __restrict gate_gradient, int width) {
  for (int i = 0; i < width / 2; ++i) {
    const float softness = 1 / (1 + std::abs(gates[width + i]));
    const float kept = 0.5F + 0.5F * gates[width + i] * softness;
    const float open = std::max(gates[2 * width + i], 0.0F);
    const float of_memory = carried[i] + output_gradient[i] * open;
    const float of_open = output_gradient[i] * memory[i];
    gate_gradient[i] = of_memory * (1 - kept);
    gate_gradient[width + i] = of_memory * (before[i] - gates[i]) * 0.5F * softness * softness;
    gate_gradient[2 * width + i] = open > 0 ? of_open : 0;
    carried[i] = of_memory * kept;
  }
}

template <class Visit>
void for_each_neighbour(const std::vector<TokenRange>& sentences, Visit visit) {
  for (const TokenRange sentence : sentences) {
    for (int word = sentence.begin; word < sentence.end; ++word) {
      for (int tap = 0; tap < 3; ++tap) {
        if (sentence.contains(word + tap - 1)) visit(word, tap, word + tap - 1);
      }
    }
  }
}

/// The first half of the channels reads a sentence forwards, the second backwards.
struct Direction {
  int offset;
  int step;

  [[nodiscard]] int word(TokenRange sentence, int i) const {
    return step > 0 ? sentence.begin + i : sentence.last() - i;
  }
};

}  // namespace

void normalising_scales(const Matrix& input, std::vector<float>& scales) {
  scales.resize(input.rows);
  for (int row = 0; row < input.rows; ++row) scales[row] = dot(input[row], input[row], input.columns);
  for (float& each : scales) each = 1 / std::sqrt(each / static_cast<float>(input.columns) + 1e-5F);
}

void normalise(const Matrix& input, Matrix& output, std::vector<float>& scales) {
  output.reshape(input.rows, input.columns);
  normalising_scales(input, scales);
  for (int row = 0; row < input.rows; ++row) scale(output[row], input[row], scales[row], input.columns);
}

void add_normalise_gradient(Matrix& input_gradient, const Matrix& output_gradient, const Matrix& output,
                            const std::vector<float>& scales) {
  const int width = output.columns;
  for (int row = 0; row < output.rows; ++row) {
    const float along = dot(output_gradient[row], output[row], width) / static_cast<float>(width);
    add_scaled(input_gradient[row], output_gradient[row], scales[row], width);
    add_scaled(input_gradient[row], output[row], -along * scales[row], width);
  }
}

RecurrentBlock::RecurrentBlock(int width, Random& random)
    : window(3, width), expand(width, 3 * width), bias(1, 3 * width), project(width, width) {
  const float deviation = 1 / std::sqrt(static_cast<float>(width));
  window.randomise(random, 0.35F);
  expand.randomise(random, deviation);
  project.randomise(random, deviation / 2);
  for (int i = 0; i < width; ++i) {
    window[1][i] += 0.7F;
    // Channels start with memories of different lengths.
    bias[0][width + i] = 5 * random.uniform() - 2;
  }
}

bool RecurrentBlock::has_width(int width) const {
  return window.has_shape(3, width) && expand.has_shape(width, 3 * width) && bias.has_shape(1, 3 * width) &&
         project.has_shape(width, width);
}

void RecurrentBlock::forward(Matrix& states, const std::vector<TokenRange>& sentences, Trace& trace,
                             const Noise* noise) const {
  const int width = states.columns;
  normalise(states, trace.normal, trace.scales);
  const std::vector<float> blank(width);
  trace.mixed.reshape(states.rows, width);
  for (const TokenRange sentence : sentences) {
    const auto normal = [&](int word) { return sentence.contains(word) ? trace.normal[word] : blank.data(); };
    for (int word = sentence.begin; word < sentence.end; ++word)
      mix_window(trace.mixed[word], window[0], normal(word - 1), normal(word), normal(word + 1), width);
  }
  trace.gates.repeat(bias, states.rows);
  multiply_add(trace.gates, trace.mixed, expand);

  trace.memory.reshape(states.rows, width);
  trace.output.reshape(states.rows, width);
  for (const TokenRange sentence : sentences) {
    for (const Direction way : {Direction{0, 1}, Direction{width / 2, -1}}) {
      for (int i = 0; i < sentence.size(); ++i) {
        const int word = way.word(sentence, i);
        step_forward(trace.gates[word] + way.offset, i == 0 ? blank.data() : trace.memory[word - way.step] + way.offset,
                     trace.memory[word] + way.offset, trace.output[word] + way.offset, width);
      }
    }
  }
  trace.masks.clear();
  for (int word = 0; noise != nullptr && word < states.rows; ++word) {
    noise->dropout.apply(trace.output[word], width, trace.masks.emplace_back(noise->dropout.draw(noise->random)));
  }
  multiply_add(states, trace.output, project);
}

void RecurrentBlock::backward(Matrix& state_gradient, const std::vector<TokenRange>& sentences, const Trace& trace,
                              const Dropout& dropout, const Transposed& transposed, RecurrentBlock& gradient) const {
  const int words = state_gradient.rows;
  const int width = state_gradient.columns;
  multiply_add_transposed(gradient.project, trace.output, state_gradient);
  Matrix of_output(words, width);
  multiply_add(of_output, state_gradient, transposed.project);
  for (int word = 0; word < count(trace.masks); ++word) dropout.apply(of_output[word], width, trace.masks[word]);

  Matrix of_gates(words, 3 * width);
  const std::vector<float> blank(width);
  std::vector<float> carried;
  for (const TokenRange sentence : sentences) {
    for (const Direction way : {Direction{0, 1}, Direction{width / 2, -1}}) {
      carried = blank;
      for (int i = sentence.size() - 1; i >= 0; --i) {
        const int word = way.word(sentence, i);
        step_backward(trace.gates[word] + way.offset,
                      i == 0 ? blank.data() : trace.memory[word - way.step] + way.offset,
                      trace.memory[word] + way.offset, of_output[word] + way.offset, carried.data(),
                      of_gates[word] + way.offset, width);
      }
    }
  }
  add_rows(gradient.bias, of_gates);
  multiply_add_transposed(gradient.expand, trace.mixed, of_gates);
  Matrix of_mixed(words, width);
  multiply_add(of_mixed, of_gates, transposed.expand);

  Matrix of_normal(words, width);
  for_each_neighbour(sentences, [&](int word, int tap, int other) {
    add_product(gradient.window[tap], of_mixed[word], trace.normal[other], width);
    add_product(of_normal[other], of_mixed[word], window[tap], width);
  });
  add_normalise_gradient(state_gradient, of_normal, trace.normal, trace.scales);
}

}  // namespace reconcile
