#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reconcile/learn/matrix.h"

// The safetensors format, in which weights and examples pass between us and PyTorch.
namespace reconcile {

/// Reads one tensor at a time, so that a large file is never in memory whole.
class TensorReader {
 public:
  explicit TensorReader(std::string path);

  [[nodiscard]] bool has(const std::string& name) const { return entries_.contains(name); }
  /// A tensor of 32-bit floats. One of a single dimension becomes a single row.
  [[nodiscard]] Matrix matrix(const std::string& name) const;
  [[nodiscard]] const std::string& metadata(const std::string& key) const;

 private:
  struct Entry {
    std::string type;
    std::vector<int> shape;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
  };
  [[noreturn]] void fail(std::string_view problem) const;

  std::string path_;
  std::map<std::string, Entry> entries_;
  std::map<std::string, std::string> metadata_;
};

class TensorWriter {
 public:
  void add(const std::string& name, const Matrix& matrix) { add(name, "F32", matrix.columns, matrix.values); }
  void add(const std::string& name, int columns, const std::vector<int>& values) { add(name, "I32", columns, values); }
  void add(const std::string& name, int columns, const std::vector<std::int16_t>& values) {
    add(name, "I16", columns, values);
  }
  [[nodiscard]] std::string bytes() const;

 private:
  void add(const std::string& name, std::string_view type, int columns, const auto& values) {
    append(name, type, values.size() / columns, columns, std::as_bytes(std::span(values)));
  }
  void append(const std::string& name, std::string_view type, std::size_t rows, int columns,
              std::span<const std::byte> values);

  std::vector<std::string> entries_;
  std::string data_;
};

}  // namespace reconcile
