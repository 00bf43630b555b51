#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "reconcile/core/word.h"

namespace reconcile {

/// Numbers a fixed set of hashed features, such as the rows of an embedding table.
class FeatureIndex {
 public:
  FeatureIndex() = default;
  explicit FeatureIndex(const std::vector<WordId>& features);
  /// The features counted at least `least` times.
  static FeatureIndex of_frequent(const std::unordered_map<WordId, int>& counts, int least);

  [[nodiscard]] int size() const { return static_cast<int>(keys_.size()); }

  /// The feature's number, or -1.
  [[nodiscard]] int operator[](WordId feature) const {
    const std::uint32_t key = key_of(feature);
    for (std::size_t slot = key;; ++slot) {
      const Slot& found = slots_[slot & (slots_.size() - 1)];
      if (found.key == key || found.number < 0) return found.number;
    }
  }

  /// The same for many, which is quicker.
  [[nodiscard]] std::vector<int> numbers_of(std::span<const WordId> features) const;

  void fields(auto& archive) {
    archive(keys_);
    fill_slots();
  }

 private:
  struct Slot {
    std::uint32_t key = 0;
    int number = -1;
  };
  static std::uint32_t key_of(WordId feature) {
    return static_cast<std::uint32_t>((feature * 0x9e3779b97f4a7c15) >> 32);
  }
  void fill_slots();

  std::vector<std::uint32_t> keys_;
  std::vector<Slot> slots_{1};
};

}  // namespace reconcile
