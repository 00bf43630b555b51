#include "reconcile/lexicon/lexicon.h"

namespace reconcile {

std::span<const std::int32_t> WordTable::operator[](WordId word) const {
  if (keys.empty()) return {};
  // Hashes are spread evenly, so a key's value tells nearly where it is, and each guess tells how far off it was.
  const std::int64_t key = key_of(word);
  const std::int64_t size = std::ssize(keys);
  std::int64_t index = key * size >> 32;
  for (int guess = 0; guess < 2; ++guess)
    index = std::clamp<std::int64_t>(index + ((key - keys[index]) * size >> 32), 0, size - 1);
  while (index + 1 < size && keys[index] < key) ++index;
  while (index > 0 && keys[index - 1] >= key) --index;
  if (keys[index] != key) return {};
  return {values.data() + (index == 0 ? 0 : ends[index - 1]), values.data() + ends[index]};
}

bool WordTable::is_valid(int value_limit) const {
  const auto in_range = [&](int value) { return value_limit == 0 || (value >= 0 && value < value_limit); };
  return keys.size() == ends.size() && std::ranges::is_sorted(ends) && (ends.empty() || ends.back() == values.size()) &&
         std::ranges::all_of(values, in_range);
}

std::span<const Synset> Lexicon::senses_of(std::string_view word, bool is_plural) const {
  const std::string lower = lower_case(word);
  if (is_plural) {
    if (const auto irregular = irregular_senses[hash_bytes(lower)]; !irregular.empty()) return irregular;
    constexpr std::pair<std::string_view, std::string_view> endings[] = {
        {"s", ""}, {"es", ""}, {"ies", "y"}, {"men", "man"}};
    for (const auto& [plural, singular] : endings) {
      if (!lower.ends_with(plural)) continue;
      const auto found = senses[hash_bytes(lower.substr(0, lower.size() - plural.size()).append(singular))];
      if (!found.empty()) return found;
    }
  }
  return senses[hash_bytes(lower)];
}

Gender Lexicon::gender_of_name(WordId first_name) const {
  const auto found = first_names[first_name];
  return found.empty() ? Gender::unknown : static_cast<Gender>(found[0]);
}

bool Lexicon::are_antonyms(WordId left, WordId right) const {
  return std::ranges::count(antonyms[left], static_cast<std::int32_t>(WordTable::key_of(right))) > 0;
}

bool Lexicon::is_valid() const {
  const int synsets = count(hypernym);
  return senses.is_valid(synsets) && irregular_senses.is_valid(synsets) && places.is_valid(synsets) &&
         antonyms.is_valid(0) && first_names.is_valid(static_cast<int>(Gender::either) + 1) &&
         count(own_class) == synsets && count(category) == synsets &&
         std::ranges::all_of(hypernym, [&](Synset above) { return above >= -1 && above < synsets; }) &&
         std::ranges::all_of(own_class, [](int own) { return own < count(noun_class_names.names); });
}

}  // namespace reconcile
