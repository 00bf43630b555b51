#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "reconcile/core/error.h"

namespace reconcile {

static_assert(std::endian::native == std::endian::little, "model files are little-endian");

/// A type lists its fields once, in `void fields(auto& archive)`, for both ByteWriter and ByteReader.
template <class T, class Archive>
concept HasFields = requires(T value, Archive archive) {
  value.fields(archive);
};

class ByteWriter {
 public:
  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }
  // Inlined, it draws a false warning about bounds from GCC 12.
  [[nodiscard, gnu::noinline]] std::string take() { return std::move(bytes_); }

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (HasFields<T, ByteWriter>) {
      const_cast<T&>(value).fields(*this);
    } else if constexpr (requires { value.capacity(); } || std::is_same_v<T, std::string_view>) {
      put(static_cast<std::uint32_t>(value.size()));
      for (const auto& item : value) put(item);
    } else {
      static_assert(std::is_trivially_copyable_v<T>);
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
  }

  std::string bytes_;
};

class ByteReader {
 public:
  ByteReader(std::string_view bytes, std::string file) : bytes_(bytes), file_(std::move(file)) {}

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }
  [[nodiscard]] bool at_end() const { return bytes_.empty(); }

  void require(bool holds) const {
    if (!holds) throw InputError({file_}, "the model file is truncated or damaged", "copy it again, or train it again");
  }

 private:
  std::string_view take(std::size_t size) {
    require(size <= bytes_.size());
    const std::string_view taken = bytes_.substr(0, size);
    bytes_.remove_prefix(size);
    return taken;
  }

  std::size_t take_size() {
    std::uint32_t size = 0;
    get(size);
    require(size <= bytes_.size());
    return size;
  }

  template <class T>
  void get(T& value) {
    if constexpr (HasFields<T, ByteReader>) {
      value.fields(*this);
    } else if constexpr (std::is_same_v<T, std::string_view>) {
      value = take(take_size());
    } else if constexpr (requires { value.capacity(); }) {
      value.resize(take_size());
      if constexpr (std::is_arithmetic_v<typename T::value_type>) {
        const std::string_view items = take(value.size() * sizeof(value[0]));
        if (!items.empty()) std::memcpy(value.data(), items.data(), items.size());
      } else {
        for (auto& item : value) get(item);
      }
    } else {
      static_assert(std::is_trivially_copyable_v<T>);
      std::memcpy(static_cast<void*>(&value), take(sizeof value).data(), sizeof value);
    }
  }

  std::string_view bytes_;
  std::string file_;
};

}  // namespace reconcile
