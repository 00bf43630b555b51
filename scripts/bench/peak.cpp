// Prints how many multiply-adds a second one x86-64 core can do when it need not read memory: in floats, then in bytes.
// Build it with -O2 -march=native.
#include <algorithm>
#include <chrono>
#include <cstdio>

#ifdef __AVX512BW__
#define VECTOR "%%zmm"
constexpr int vector_bytes = 64;
#else
#define VECTOR "%%ymm"
constexpr int vector_bytes = 32;
#endif

// Twelve sums, so that none waits for its last addition.
#define FOR_EACH_SUM(instructions)                                                                              \
  asm volatile(".irp sum,2,3,4,5,6,7,8,9,10,11,12,13\n" instructions "\n.endr" ::                               \
                   : "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", \
                     "xmm13", "xmm14", "xmm15")
#define SUM VECTOR "\\sum"
#define ZERO VECTOR "15"
#define SPARE VECTOR "14"

template <class Round>
void print_rate(int products, Round round) {
  constexpr int rounds = 2'000'000;
  double least = 1e9;
  for (int attempt = 0; attempt < 200; ++attempt) {
    const auto start = std::chrono::steady_clock::now();
    FOR_EACH_SUM("vxorps " SUM "," SUM "," SUM "\n vxorps " ZERO "," ZERO "," ZERO);
    for (int i = 0; i < rounds; ++i) round();
    least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::printf("%g\n", 12.0 * products * rounds / least);
}

int main() {
  print_rate(vector_bytes / 4, [] { FOR_EACH_SUM("vfmadd231ps " ZERO "," ZERO "," SUM); });
#ifdef __AVX512VNNI__
  print_rate(vector_bytes, [] { FOR_EACH_SUM("vpdpbusd " ZERO "," ZERO "," SUM); });
#else
  // With sums in 16 bits that are never widened.
  print_rate(vector_bytes,
             [] { FOR_EACH_SUM("vpmaddubsw " ZERO "," ZERO "," SPARE "\n vpaddw " SPARE "," SUM "," SUM); });
#endif
}
