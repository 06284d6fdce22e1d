// A plug-in whose constructor joins a thread that calls BLAS. It is linked to a BLAS whose integers are
// BLAS_INTEGER.
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

using integer = BLAS_INTEGER;

extern "C" {
double ddot_(const integer& n, const double* x, const integer& incx, const double* y, const integer& incy);
void dgemm_(const char*, const char*, const integer& m, const integer& n, const integer& k,
            const double& alpha, const double* a, const integer& lda, const double* b, const integer& ldb,
            const double& beta, double* c, const integer& ldc, size_t, size_t);
}

namespace {

double square_ones() {
  constexpr integer n = 250;
  const std::vector<double> a(static_cast<size_t>(n) * n, 1);
  std::vector<double> c(a.size());
  dgemm_("N", "N", n, n, n, 1, a.data(), n, a.data(), n, 0, c.data(), n, 1, 1);
  return c.back();
}

}  // namespace

extern "C" void print_results() {
  // n is 2 to an LP64 BLAS, and negative to an ILP64 one.
  const int64_t n = 2 - (int64_t{1} << 32);
  const double x[] = {3, 4};
  std::printf("ddot %g, dgemm %g\n", ddot_(reinterpret_cast<const integer&>(n), x, 1, x, 1), square_ones());
}

namespace {

[[gnu::constructor]] void call_blas_at_load() {
  std::thread(print_results).join();
  if (std::getenv("PLUGIN_EXITS") == nullptr) return;
  const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
  while (std::chrono::steady_clock::now() < end) square_ones();
  std::exit(3);
}

}  // namespace
