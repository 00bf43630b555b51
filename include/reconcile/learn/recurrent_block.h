#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "reconcile/core/document.h"
#include "reconcile/learn/matrix.h"
#include "reconcile/learn/optimiser.h"
#include "reconcile/learn/packed_matrix.h"

namespace reconcile {

/// One residual block of a bidirectional gated recurrent network. Its gates depend on the input alone, so all the
/// products of a batch of sentences are two matrix multiplications.
struct RecurrentBlock {
  Matrix window;  ///< Mixes each channel over three words.
  Matrix expand;  ///< To a value, a memory gate and an output gate.
  Matrix bias;
  Matrix project;

  /// Made once training is over, with the gates of each direction apart.
  struct Packed {
    std::array<PackedMatrix, 2> expand;
    std::array<Matrix, 2> bias;
    PackedMatrix project;
  } packed;

  /// What the backward pass needs of the forward one. Reused between batches.
  struct Trace {
    Matrix normal;
    std::vector<float> scales;
    Matrix mixed;
    Matrix gates;
    Matrix memory;
    Matrix output;
    std::vector<int> masks;
  };

  struct Transposed {
    Matrix expand;
    Matrix project;
  };

  /// Dropout, for training only.
  struct Noise {
    const Dropout& dropout;
    Random& random;
  };

  RecurrentBlock() = default;
  RecurrentBlock(int width, Random& random);

  void pack();
  /// Adds the block's output to `states`, which has a row for each word of `sentences`.
  void apply(Matrix& states, const std::vector<TokenRange>& sentences) const;
  /// The same in floats, keeping what `backward` needs.
  void forward(Matrix& states, const std::vector<TokenRange>& sentences, Trace& trace, const Noise* noise) const;
  /// Turns the gradient of the outputs into that of the inputs, and adds that of the weights to `gradient`.
  void backward(Matrix& state_gradient, const std::vector<TokenRange>& sentences, const Trace& trace,
                const Dropout& dropout, const Transposed& transposed, RecurrentBlock& gradient) const;

  [[nodiscard]] bool has_width(int width) const;
  void fields(auto& archive) { archive(window, expand, bias, project); }
};

/// The share of its memory that a channel keeps: a sigmoid that needs no exponential.
[[gnu::always_inline]] inline float share_kept(float gate) { return 0.5F + 0.5F * gate / (1 + std::abs(gate)); }

/// What each row must be multiplied by to have a root mean square of 1.
void normalising_scales(const Matrix& input, std::vector<float>& scales);
/// Scales each row to a root mean square of 1.
void normalise(const Matrix& input, Matrix& output, std::vector<float>& scales);
void add_normalise_gradient(Matrix& input_gradient, const Matrix& output_gradient, const Matrix& output,
                            const std::vector<float>& scales);

}  // namespace reconcile
