#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace reconcile {

/// Many short strings, end to end, in a quarter of the memory of a vector of them.
class StringList {
 public:
  [[nodiscard]] std::size_t size() const { return ends_.size(); }
  std::string_view operator[](std::size_t index) const {
    const std::uint32_t begin = index == 0 ? 0 : ends_[index - 1];
    return std::string_view(text_).substr(begin, ends_[index] - begin);
  }

  void push_back(std::string_view item) { ends_.push_back(static_cast<std::uint32_t>((text_ += item).size())); }
  void pad_to(std::size_t least) {
    while (size() < least) push_back("");
  }

  /// Saved as a vector of strings.
  void fields(auto& archive) {
    std::vector<std::string> items(size());
    for (std::size_t i = 0; i < size(); ++i) items[i] = (*this)[i];
    archive(items);
    // A writer leaves them as they were, and other threads may be reading.
    for (std::size_t i = size(); i < items.size(); ++i) push_back(items[i]);
  }

 private:
  std::string text_;
  std::vector<std::uint32_t> ends_;
};

}  // namespace reconcile
