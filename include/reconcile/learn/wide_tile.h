#pragma once

#ifdef __x86_64__

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "reconcile/learn/x86.h"

// The inner loop of integer products on AVX-512: six rows by 64 columns, whose sums fill 24 of the 32 registers.
namespace reconcile::wide {

constexpr int lanes = 16;
constexpr int vectors = 4;
constexpr int panel = lanes * vectors;
constexpr int tile_rows = 6;

// GCC's vectors, whose operators spare most intrinsics.
using Floats __attribute__((vector_size(64), aligned(4), may_alias)) = float;
using Integers __attribute__((vector_size(64), aligned(4), may_alias)) = std::int32_t;

inline Floats* floats_at(float* values) { return reinterpret_cast<Floats*>(values); }
inline const Floats* floats_at(const float* values) { return reinterpret_cast<const Floats*>(values); }

struct Tile {
  Integers sums[tile_rows][vectors];
};

/// Named, since GCC keeps an array of vectors in memory.
struct Four {
  __m512i a, b, c, d;
};

/// In assembly, since around the intrinsics GCC 12 copies each sum to another register and back.
template <class Left, bool has_vnni>
[[gnu::always_inline]] RECONCILE_AVX512 inline __m512i add_products(__m512i sum, __m512i left, __m512i right) {
  if constexpr (has_vnni && sizeof(Left) == 1) {
    asm("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(left), "v"(right));
  } else if constexpr (has_vnni) {
    asm("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(left), "v"(right));
  } else {
    const __m512i products = sizeof(Left) == 1
                                 ? _mm512_madd_epi16(_mm512_maddubs_epi16(left, right), _mm512_set1_epi16(1))
                                 : _mm512_madd_epi16(left, right);
    asm volatile("vpaddd %1, %0, %0" : "+v"(sum) : "v"(products));
  }
  return sum;
}

template <class Left, bool has_vnni>
[[gnu::always_inline]] RECONCILE_AVX512 inline void add_row(Four& sums, const Left* left, const Four& right) {
  std::int32_t bits = 0;
  std::memcpy(&bits, left, sizeof bits);
  const __m512i spread = _mm512_set1_epi32(bits);
  sums.a = add_products<Left, has_vnni>(sums.a, spread, right.a);
  sums.b = add_products<Left, has_vnni>(sums.b, spread, right.b);
  sums.c = add_products<Left, has_vnni>(sums.c, spread, right.c);
  sums.d = add_products<Left, has_vnni>(sums.d, spread, right.d);
}

[[gnu::always_inline]] RECONCILE_AVX512 inline void store(Integers* row, const Four& sums) {
  _mm512_storeu_si512(row, sums.a);
  _mm512_storeu_si512(row + 1, sums.b);
  _mm512_storeu_si512(row + 2, sums.c);
  _mm512_storeu_si512(row + 3, sums.d);
}

/// What to bring into the cache meanwhile.
struct Fetch {
  const void* from;
  std::ptrdiff_t bytes_a_step;
};

/// Each of the `steps` takes 32 bits of each row, which are four bytes or two shorts.
template <class Left, bool has_vnni>
[[gnu::always_inline]] RECONCILE_AVX512 inline void multiply_tile(const Left* left, std::ptrdiff_t stride,
                                                                  const void* right, int steps, Tile& tile,
                                                                  Fetch later) {
  Four first{};
  Four second{};
  Four third{};
  Four fourth{};
  Four fifth{};
  Four sixth{};
  const auto* weights = static_cast<const __m512i*>(right);
  for (int step = 0; step < steps; ++step, weights += vectors, left += 4 / sizeof(Left)) {
    __builtin_prefetch(static_cast<const char*>(later.from) + step * later.bytes_a_step, 0, 2);
    const Four loaded{weights[0], weights[1], weights[2], weights[3]};
    add_row<Left, has_vnni>(first, left, loaded);
    add_row<Left, has_vnni>(second, left + stride, loaded);
    add_row<Left, has_vnni>(third, left + 2 * stride, loaded);
    add_row<Left, has_vnni>(fourth, left + 3 * stride, loaded);
    add_row<Left, has_vnni>(fifth, left + 4 * stride, loaded);
    add_row<Left, has_vnni>(sixth, left + 5 * stride, loaded);
  }
  store(tile.sums[0], first);
  store(tile.sums[1], second);
  store(tile.sums[2], third);
  store(tile.sums[3], fourth);
  store(tile.sums[4], fifth);
  store(tile.sums[5], sixth);
}

}  // namespace reconcile::wide

#endif
