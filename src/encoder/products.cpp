#include "products.h"

#include "reconcile/encoder/transformer.h"

#ifdef RECONCILE_HAS_ENCODER
#include <oneapi/dnnl/dnnl.h>

// OpenMP's own header comes only with the compiler that oneDNN was built with.
extern "C" int omp_get_max_threads();
extern "C" void omp_set_num_threads(int threads);
#endif

namespace reconcile::encoder {

#ifdef RECONCILE_HAS_ENCODER

namespace {

/// Our own threads share out the windows. The setting is put back, since PyTorch may be in the same process.
template <class Product>
void on_this_thread(Product product) {
  const int threads = omp_get_max_threads();
  omp_set_num_threads(1);
  const dnnl_status_t status = product();
  omp_set_num_threads(threads);
  if (status != dnnl_success) throw std::runtime_error("oneDNN could not multiply; the machine may be out of memory");
}

}  // namespace

void require_support() {}

void multiply_floats(Shape shape, Operand left, Operand right, float* result, int result_stride) {
  on_this_thread([&] {
    return dnnl_sgemm('N', shape.transposes_right ? 'T' : 'N', shape.rows, shape.columns, shape.depth, 1, left.values,
                      left.stride, right.values, right.stride, shape.adds ? 1 : 0, result, result_stride);
  });
}

void multiply_bytes(Shape shape, const std::uint8_t* left, const std::int8_t* right, std::int32_t* result) {
  const std::int32_t no_offset = 0;
  on_this_thread([&] {
    return dnnl_gemm_u8s8s32('N', 'T', 'F', shape.rows, shape.columns, shape.depth, 1, left, shape.depth, 0, right,
                             shape.depth, 0, 0, result, shape.columns, &no_offset);
  });
}

bool has_amx() { return dnnl_get_effective_cpu_isa() == dnnl_cpu_isa_avx512_core_amx; }

#else

void require_support() {
  throw InputError({}, "this build cannot run an encoder: it was made without oneDNN or OpenSSL",
                   "install them (apt-get install libdnnl-dev libssl-dev libcurl4-openssl-dev), and build again");
}

void multiply_floats(Shape, Operand, Operand, float*, int) { require_support(); }
void multiply_bytes(Shape, const std::uint8_t*, const std::int8_t*, std::int32_t*) { require_support(); }
bool has_amx() { return false; }

#endif

}  // namespace reconcile::encoder
