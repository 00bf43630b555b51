#include "reconcile/core/aligned.h"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace reconcile {

void* allocate_aligned(std::size_t bytes) {
  constexpr std::size_t cache_line = 64;
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const bool is_large = bytes >= huge_page / 2;
  // Rounded to the nearest whole number of pages, so that at most half of one is wasted.
  const std::size_t in_pages = (bytes + huge_page / 2) / huge_page * huge_page;
  void* block = nullptr;
  if (posix_memalign(&block, is_large ? huge_page : cache_line, std::max(bytes, in_pages)) != 0) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (is_large) madvise(block, in_pages, MADV_HUGEPAGE);
#endif
  return block;
}

}  // namespace reconcile
