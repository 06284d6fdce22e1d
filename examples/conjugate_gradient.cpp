// Solves a symmetric positive definite system by conjugate gradients. Step lengths stay on the device, so the
// host only enqueues the iterations and never waits for one.
#include <boost/compute/container/vector.hpp>
#include <cstdio>
#include <gpublas/gpublas.hpp>
#include <vector>

namespace gb = gpublas;
namespace bc = boost::compute;

int main() try {
  const gb::queue q;
  constexpr gb::index_t n = 2048;
  std::vector<float> host_matrix(n * n);
  for (gb::index_t j = 0; j < n; ++j)
    for (gb::index_t i = j; i < n; ++i)
      host_matrix[static_cast<size_t>(i + j * n)] = 1 / static_cast<float>(1 + i - j);
  const bc::vector<float> matrix(host_matrix.begin(), host_matrix.end(), q);
  bc::vector<float> vectors(5 * n, q.context()), scalars(3, q.context());

  const auto a = gb::symmetric(gb::col_major(matrix, n, n), gb::lower);
  const auto columns = gb::col_major(vectors, n, 5);
  const auto b = columns.col(0), x = columns.col(1), r = columns.col(2), p = columns.col(3),
             ap = columns.col(4);
  auto rr = gb::scalar(scalars, 0), next_rr = gb::scalar(scalars, 1);
  const auto curvature = gb::scalar(scalars, 2);

  gb::fill(q, 1, b);
  gb::fill(q, 0, x);
  gb::copy(q, b, r);
  gb::copy(q, b, p);
  gb::dot(q, r, r, rr);
  constexpr int iteration_count = 30;
  for (int i = 0; i < iteration_count; ++i) {
    gb::symv(q, 1, a, p, 0, ap);
    gb::dot(q, p, ap, curvature);
    gb::axpy(q, rr / curvature, p, x);
    gb::axpy(q, -rr / curvature, ap, r);
    gb::dot(q, r, r, next_rr);
    gb::axpby(q, 1, r, next_rr / rr, p);
    std::swap(rr, next_rr);
  }

  gb::copy(q, b, r);
  gb::symv(q, -1, a, x, 1, r);
  const float residual = gb::nrm2(q, r) / gb::nrm2(q, b);
  std::printf("%s: relative residual %.1e after %d iterations\n", q.device().name().c_str(), residual,
              iteration_count);
  return residual < 1e-4F ? 0 : 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
