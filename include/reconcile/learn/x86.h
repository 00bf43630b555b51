#pragma once

// For code that is written for one set of x86-64 instructions, and chosen at run time.
#ifdef __x86_64__

#include <immintrin.h>

#define RECONCILE_AVX2 __attribute__((target("avx2,fma")))
#define RECONCILE_AVX512 __attribute__((target("fma,avx512f,avx512bw,avx512vl,avx512dq")))
/// For assembly that uses the first sixteen vector registers.
#define RECONCILE_CLOBBERS_VECTORS                                                                                  \
  "cc", "memory", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", \
      "xmm12", "xmm13", "xmm14", "xmm15"

#endif
