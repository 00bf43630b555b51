#pragma once

#include <cstddef>
#include <cstdlib>
#include <vector>

namespace reconcile {

/// Starts on a cache line, since a vector load that straddles two costs twice as much. A large block asks for huge
/// pages, which makes looking up a table at random quicker.
void* allocate_aligned(std::size_t bytes);

template <class T>
struct AlignedAllocator {
  using value_type = T;

  AlignedAllocator() = default;
  template <class Other>
  explicit AlignedAllocator(const AlignedAllocator<Other>&) {}

  T* allocate(std::size_t size) { return static_cast<T*>(allocate_aligned(size * sizeof(T))); }
  void deallocate(T* items, std::size_t) { std::free(items); }
  bool operator==(const AlignedAllocator&) const = default;
};

template <class T>
using AlignedVector = std::vector<T, AlignedAllocator<T>>;

}  // namespace reconcile
