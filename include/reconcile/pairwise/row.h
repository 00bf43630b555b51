#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace reconcile {

/// A pair's features in 32 bytes, so that a whole corpus fits in memory.
struct Row {
  static constexpr int flag_columns = 127;
  static constexpr int columns = flag_columns + 4;

  std::array<std::uint64_t, 2> flags{};  ///< The 0/1 columns. The first is the bias; the top bit is the label.
  std::array<float, 4> numbers{};

  void set(int column) { flags[column / 64] |= std::uint64_t{1} << (column % 64); }
  [[nodiscard]] float operator[](int column) const {
    return column < flag_columns ? static_cast<float>((flags[column / 64] >> (column % 64)) & 1)
                                 : numbers[column - flag_columns];
  }
  /// Visits the columns that are 1.
  void for_each_flag(auto visit) const {
    for (std::uint64_t bits = flags[0]; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
    for (std::uint64_t bits = flags[1] << 1 >> 1; bits != 0; bits &= bits - 1) visit(64 + std::countr_zero(bits));
  }
  void mark_positive() { set(flag_columns); }
  [[nodiscard]] bool is_positive() const { return (flags[1] >> 63) != 0; }
};

}  // namespace reconcile
