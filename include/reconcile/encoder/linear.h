#pragma once

#include <cstdint>
#include <vector>

#include "reconcile/learn/packed_matrix.h"

namespace reconcile::encoder {

/// An affine map, in floats or, once quantised, in bytes.
class Linear {
 public:
  Linear() = default;
  /// `weights` has a row for each output, as in PyTorch.
  Linear(Matrix weights, const Matrix& bias);

  void apply(const Matrix& inputs, Matrix& outputs) const;
  /// The same after `activate` has changed each row of `inputs`, while that row is in the cache.
  void apply_after(void (*activate)(float* row, int size), Matrix& inputs, Matrix& outputs) const;

  /// A few of a transformer's channels are far larger than the rest, and would take up the whole range of a byte. With
  /// typical inputs, each channel is centred and scaled down first, and its weights scaled up (Xiao et al. 2023).
  void quantise(const Matrix* typical_inputs);

  /// Lays the bytes out for this processor, if that is quicker. They can then no longer be saved or checked.
  void pack();
  [[nodiscard]] bool is_quantised() const { return is_packed() || !bytes_.empty(); }
  [[nodiscard]] bool is_packed() const { return !packed_.empty(); }

  [[nodiscard]] bool has_shape(int inputs, int outputs) const;
  void fields(auto& archive) { archive(weights_, bias_, bytes_, scales_, sums_, centres_, gains_); }

 private:
  template <class Prepare>
  void apply_quantised(const Matrix& inputs, Matrix& outputs, Prepare prepare) const;

  Matrix weights_;
  Matrix bias_;
  std::vector<std::int8_t> bytes_;
  PackedMatrix packed_;
  std::vector<float> scales_;  ///< For each output, as are the sums of its weights.
  std::vector<float> sums_;
  std::vector<float> centres_;  ///< For each input, as are the gains.
  std::vector<float> gains_;
  bool levels_ = true;  ///< False if those would change nothing.
};

}  // namespace reconcile::encoder
