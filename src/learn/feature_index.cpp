#include "reconcile/learn/feature_index.h"

#include <algorithm>

namespace reconcile {

FeatureIndex::FeatureIndex(const std::vector<WordId>& features) : keys_(features.size()) {
  std::ranges::transform(features, keys_.begin(), key_of);
  fill_slots();
}

FeatureIndex FeatureIndex::of_frequent(const std::unordered_map<WordId, int>& counts, int least) {
  std::vector<WordId> features;
  for (const auto& [feature, times] : counts) {
    if (times >= least) features.push_back(feature);
  }
  std::ranges::sort(features);
  return FeatureIndex(features);
}

std::vector<int> FeatureIndex::numbers_of(std::span<const WordId> features) const {
  constexpr std::size_t ahead = 32;
  std::vector<int> numbers(features.size());
  for (std::size_t i = 0; i < features.size() + ahead; ++i) {
    if (i < features.size()) __builtin_prefetch(&slots_[key_of(features[i]) & (slots_.size() - 1)]);
    if (i >= ahead) numbers[i - ahead] = (*this)[features[i - ahead]];
  }
  return numbers;
}

void FeatureIndex::fill_slots() {
  slots_.assign(std::bit_ceil(2 * keys_.size() + 1), {});
  for (int number = 0; number < size(); ++number) {
    std::size_t slot = keys_[number];
    while (slots_[slot & (slots_.size() - 1)].number >= 0) ++slot;
    slots_[slot & (slots_.size() - 1)] = {keys_[number], number};
  }
}

}  // namespace reconcile
