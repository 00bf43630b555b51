#pragma once

#include <vector>

#include "reconcile/core/options.h"
#include "reconcile/learn/matrix.h"

namespace reconcile {

/// The gradient of a few rows of a large table.
struct SparseGradient {
  Matrix vectors;
  std::vector<std::pair<int, int>> uses;  ///< A row of the table, and its row of `vectors`.
};

/// Adam with decoupled weight decay, for one matrix. Gradients come in shards that are summed in order, so that the
/// result does not depend on the threads.
class Adam {
 public:
  struct Step {
    float rate = 0;
    float decay = 0;
  };

  /// With `is_anchored`, decay pulls towards the weights as they are now, and not towards zero.
  explicit Adam(Matrix& weights, bool is_anchored = false);

  /// Leaves the gradients at zero.
  void update(const std::vector<Matrix*>& gradients, const Step& step);
  /// Moves only the rows that were used.
  void update_rows(const std::vector<const SparseGradient*>& gradients, const Step& step);

 private:
  void apply(std::size_t offset, const float* gradient, int size, const Step& step);

  Matrix* weights_;
  AlignedVector<float> anchor_;
  std::vector<float> mean_;
  std::vector<float> variance_;
  std::vector<int> slot_of_row_;
  std::vector<float> totals_;
};

/// A layer's width from a config, which the matrix products need to be a multiple of 16.
int layer_width(const Options& options, std::string_view key, int fallback);

/// A short warm-up, then a straight line down to zero. `progress` runs from 0 to 1.
float scheduled_rate(float peak, double progress);

/// Masks that zero a share of values and scale up the rest. They are windows on one random sequence, which is much
/// quicker than a draw for each value.
class Dropout {
 public:
  Dropout(float rate, std::uint64_t seed);
  [[nodiscard]] int draw(Random& random) const { return random.below(period); }
  void apply(float* values, int size, int mask) const;

 private:
  static constexpr int period = 4096;
  std::vector<float> sequence_;
};

}  // namespace reconcile
