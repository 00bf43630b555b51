#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace reconcile {

/// A hash that stands for a string, so that comparing words costs one instruction. Models store these: never change
/// the functions below.
using WordId = std::uint64_t;

constexpr WordId hash_next(WordId hash, char byte) { return (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3; }

constexpr WordId hash_bytes(std::string_view bytes) {
  WordId hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = hash_next(hash, byte);
  return hash;
}

constexpr WordId mix(WordId left, WordId right) {
  const WordId hash = (left * 0x9e3779b97f4a7c15 + right + 1) * 0xbf58476d1ce4e5b9;
  return hash ^ (hash >> 31);
}

/// The id of a lower-case literal, such as "the"_w.
consteval WordId operator""_w(const char* word, std::size_t size) { return hash_bytes({word, size}); }

/// The id of a word with its case folded and its apostrophes made straight.
WordId word_id(std::string_view word);

template <class T, class... Choices>
constexpr bool is_any(T value, Choices... choices) {
  return ((value == choices) || ...);
}

}  // namespace reconcile
