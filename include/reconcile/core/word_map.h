#pragma once

#include <utility>
#include <vector>

#include "reconcile/core/word.h"

namespace reconcile {

/// A map that only grows, in two arrays, where `std::unordered_map` would allocate each entry. Adding a key may move
/// the values.
template <class Value>
class WordMap {
 public:
  [[nodiscard]] const Value* find(WordId key) const {
    const int entry = slots_[slot_of(key)];
    return entry < 0 ? nullptr : &entries_[entry].second;
  }
  [[nodiscard]] Value value_or(WordId key, Value otherwise) const {
    const Value* found = find(key);
    return found == nullptr ? otherwise : *found;
  }

  /// The key's value, which is `first` if the key is new.
  Value& at(WordId key, Value first) {
    if (2 * entries_.size() >= slots_.size()) grow();
    int& entry = slots_[slot_of(key)];
    if (entry < 0) {
      entry = static_cast<int>(entries_.size());
      entries_.emplace_back(key, std::move(first));
    }
    return entries_[entry].second;
  }
  Value& operator[](WordId key) { return at(key, {}); }

  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }

 private:
  [[nodiscard]] std::size_t slot_of(WordId key) const {
    for (std::size_t slot = (key * 0x9e3779b97f4a7c15) >> 32;; ++slot) {
      slot &= slots_.size() - 1;
      if (slots_[slot] < 0 || entries_[slots_[slot]].first == key) return slot;
    }
  }

  void grow() {
    slots_.assign(4 * slots_.size(), -1);
    for (std::size_t i = 0; i < entries_.size(); ++i) slots_[slot_of(entries_[i].first)] = static_cast<int>(i);
  }

  std::vector<int> slots_ = std::vector(64, -1);
  std::vector<std::pair<WordId, Value>> entries_;
};

}  // namespace reconcile
