// An ILP64 host BLAS with sgemm under each suffixed name. It computes column-major C = A B, and prints the
// name and the value of a negative m.
#include <cstdint>
#include <cstdio>

namespace {

void multiply_matrices(const char* name, int64_t m, int64_t n, int64_t k, const float* a, int64_t lda,
                       const float* b, int64_t ldb, float* c, int64_t ldc) {
  if (m < 0) std::printf("%s received m = %ld\n", name, m);
  for (int64_t j = 0; j < n; ++j)
    for (int64_t i = 0; i < m; ++i) {
      c[i + j * ldc] = 0;
      for (int64_t l = 0; l < k; ++l) c[i + j * ldc] += a[i + l * lda] * b[l + j * ldb];
    }
}

}  // namespace

#define DEFINE_FORTRAN_SGEMM(name)                                                                           \
  extern "C" void name(const char*, const char*, const int64_t& m, const int64_t& n, const int64_t& k,       \
                       const float&, const float* a, const int64_t& lda, const float* b, const int64_t& ldb, \
                       const float&, float* c, const int64_t& ldc) {                                         \
    multiply_matrices(#name, m, n, k, a, lda, b, ldb, c, ldc);                                               \
  }
#define DEFINE_CBLAS_SGEMM(name)                                                                           \
  extern "C" void name(int, int, int, int64_t m, int64_t n, int64_t k, float, const float* a, int64_t lda, \
                       const float* b, int64_t ldb, float, float* c, int64_t ldc) {                        \
    multiply_matrices(#name, m, n, k, a, lda, b, ldb, c, ldc);                                             \
  }

DEFINE_FORTRAN_SGEMM(sgemm_64_)
DEFINE_FORTRAN_SGEMM(scipy_sgemm_64_)
DEFINE_CBLAS_SGEMM(cblas_sgemm64_)
DEFINE_CBLAS_SGEMM(cblas_sgemm_64)
DEFINE_CBLAS_SGEMM(scipy_cblas_sgemm64_)
