#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace reconcile {

/// A sorted set with a one-word signature, which answers most comparisons without reading the members.
template <class T>
class SmallSet {
 public:
  SmallSet() = default;
  explicit SmallSet(std::span<const T> sorted) : members_(sorted) {
    for (const T member : sorted) signature_ |= bit(member);
  }

  [[nodiscard]] bool empty() const { return members_.empty(); }
  [[nodiscard]] std::size_t size() const { return members_.size(); }
  [[nodiscard]] auto begin() const { return members_.begin(); }
  [[nodiscard]] auto end() const { return members_.end(); }

  [[nodiscard]] bool contains(T member) const {
    return (signature_ & bit(member)) != 0 && std::ranges::binary_search(members_, member);
  }
  [[nodiscard]] bool includes(const SmallSet& other) const {
    return (other.signature_ & ~signature_) == 0 && std::ranges::includes(members_, other.members_);
  }
  [[nodiscard]] bool intersects(const SmallSet& other) const {
    return (signature_ & other.signature_) != 0 &&
           std::ranges::any_of(other, [&](T member) { return contains(member); });
  }
  /// Whether both have members and one includes the other.
  [[nodiscard]] bool nests(const SmallSet& other) const {
    return !empty() && !other.empty() && (includes(other) || other.includes(*this));
  }
  bool operator==(const SmallSet& other) const {
    return signature_ == other.signature_ && std::ranges::equal(members_, other.members_);
  }

 private:
  static std::uint64_t bit(T member) {
    return std::uint64_t{1} << ((static_cast<std::uint64_t>(member) * 0x9e3779b97f4a7c15) >> 58);
  }

  std::span<const T> members_;
  std::uint64_t signature_ = 0;
};

using WordSet = SmallSet<std::uint64_t>;

}  // namespace reconcile
