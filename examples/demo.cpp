// Multiplies two large matrices on the best device, checks the result and prints the speed.
#include <boost/compute/container/vector.hpp>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <gpublas/gpublas.hpp>
#include <random>
#include <vector>

namespace gb = gpublas;
namespace bc = boost::compute;

int main() try {
  const gb::queue q;
  const gb::index_t n = (q.device().type() & CL_DEVICE_TYPE_GPU) != 0 ? 4096 : 2000;
  std::printf("device: %s\n", q.device().name().c_str());

  std::mt19937 engine(1);
  std::uniform_real_distribution<float> distribution(-1, 1);
  std::vector<float> host_a(n * n), host_b(n * n), host_c(n * n);
  for (float& x : host_a) x = distribution(engine);
  for (float& x : host_b) x = distribution(engine);
  const bc::vector<float> a(host_a.begin(), host_a.end(), q), b(host_b.begin(), host_b.end(), q);
  bc::vector<float> c(n * n, q.context());

  const auto run_gemm = [&] {
    gb::gemm(q, 1, gb::row_major(a, n, n), gb::row_major(b, n, n), 0, gb::row_major(c, n, n));
  };
  run_gemm();  // the first call compiles the kernel
  q.finish();
  const int repetition_count = 10;
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < repetition_count; ++i) run_gemm();
  q.finish();
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / repetition_count;

  bc::copy(c.begin(), c.end(), host_c.begin(), q);
  for (gb::index_t i = 0; i < n; ++i) {
    const auto j = static_cast<gb::index_t>(engine() % n);
    double expected = 0, scale = 0;
    for (gb::index_t k = 0; k < n; ++k) {
      const double term = static_cast<double>(host_a[i * n + k]) * host_b[k * n + j];
      expected += term;
      scale += std::fabs(term);
    }
    if (!(std::fabs(host_c[i * n + j] - expected) <= 0x1p-19 * scale)) {
      std::printf("incorrect result in row %d: actual %g, expected %g\n", static_cast<int>(i),
                  host_c[i * n + j], expected);
      return 1;
    }
  }
  std::printf("float GEMM of order %d: correct, %.2f ms, %.0f GFLOP/s\n", static_cast<int>(n), seconds * 1e3,
              2e-9 * std::pow(n, 3) / seconds);
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
