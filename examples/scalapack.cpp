// Multiplies and solves across the ranks of an MPI job, with libgpublas_blas as each rank's BLAS.
// Usage: mpirun -np RANKS scalapack [ORDER [BLOCK]]
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <random>
#include <string>
#include <vector>

// ScaLAPACK has no header.
extern "C" {
using in = const int&;
void Cblacs_pinfo(int* rank, int* ranks);
void Cblacs_get(int context, int what, int* value);
void Cblacs_gridinit(int* context, const char* order, int rows, int cols);
void Cblacs_gridinfo(int context, int* rows, int* cols, int* row, int* col);
void Cblacs_exit(int keep_mpi);
int numroc_(in n, in block, in process_index, in first_process, in process_count);
void descinit_(int* descriptor, in m, in n, in row_block, in col_block, in first_row, in first_col,
               in context, in ld, int& info);
void pdgemm_(const char*, const char*, in m, in n, in k, const double& alpha, const double* a, in, in,
             const int*, const double* b, in, in, const int*, const double& beta, double* c, in, in,
             const int*);
void pdgemv_(const char*, in m, in n, const double& alpha, const double* a, in, in, const int*,
             const double* x, in, in, const int*, in, const double& beta, double* y, in, in, const int*, in);
void pdgesv_(in n, in columns, double* a, in, in, const int*, int* pivots, double* b, in, in, const int*,
             int& info);
double pdlange_(const char* norm, in m, in n, const double* a, in, in, const int*, double* work, size_t);
}

namespace {

struct grid {
  int context = 0, rows = 0, cols = 0, row = 0, col = 0, block = 0;
};

// A random matrix, distributed block-cyclically over the process grid.
struct matrix {
  matrix(const grid& process_grid, int row_count, int col_count, std::mt19937& random)
      : rows(row_count), cols(col_count) {
    const int ld = std::max(1, numroc_(rows, process_grid.block, process_grid.row, 0, process_grid.rows));
    int info = 0;
    descinit_(descriptor, rows, cols, process_grid.block, process_grid.block, 0, 0, process_grid.context, ld,
              info);
    values.resize(static_cast<size_t>(ld) *
                  std::max(1, numroc_(cols, process_grid.block, process_grid.col, 0, process_grid.cols)));
    for (double& x : values) x = std::uniform_real_distribution<double>(-1, 1)(random);
  }

  double compute_norm() const {
    return pdlange_("F", rows, cols, values.data(), 1, 1, descriptor, nullptr, 1);
  }
  // y = alpha A x + beta y
  void multiply(double alpha, const matrix& x, double beta, matrix& y) const {
    pdgemv_("N", rows, cols, alpha, values.data(), 1, 1, descriptor, x.values.data(), 1, 1, x.descriptor, 1,
            beta, y.values.data(), 1, 1, y.descriptor, 1);
  }

  int rows, cols, descriptor[9] = {};
  std::vector<double> values;
};

template <class Body>
double measure_seconds(Body&& body) {
  const auto start = std::chrono::steady_clock::now();
  body();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::stoi(argv[1]) : 4096, block = argc > 2 ? std::stoi(argv[2]) : 512;
  if (n < 1 || block < 1) return std::fputs("usage: scalapack [ORDER [BLOCK]]\n", stderr), 2;
  int rank = 0, ranks = 0;
  Cblacs_pinfo(&rank, &ranks);
  grid process_grid;
  process_grid.block = block;
  for (process_grid.rows = static_cast<int>(std::sqrt(ranks)); ranks % process_grid.rows != 0;)
    --process_grid.rows;
  Cblacs_get(-1, 0, &process_grid.context);
  Cblacs_gridinit(&process_grid.context, "Row", process_grid.rows, ranks / process_grid.rows);
  Cblacs_gridinfo(process_grid.context, &process_grid.rows, &process_grid.cols, &process_grid.row,
                  &process_grid.col);

  bool all_correct = true;
  const auto report_result = [&](const char* routine, double flops, double seconds,
                                 double relative_residual) {
    const double roundings = relative_residual / std::numeric_limits<double>::epsilon();
    const bool is_correct = roundings < n;
    all_correct = all_correct && is_correct;
    if (rank == 0)
      std::printf("%s: %.1f GFLOP/s on %d ranks, with a residual of %.2f rounding errors: %s\n", routine,
                  flops / seconds / 1e9, ranks, roundings, is_correct ? "ok" : "WRONG");
  };

  std::mt19937 random(rank);
  const matrix a(process_grid, n, n, random), v(process_grid, n, 1, random);
  matrix b(process_grid, n, n, random), c(process_grid, n, n, random), bv = v, residual = v;
  const double product_seconds = measure_seconds([&] {
    pdgemm_("N", "N", n, n, n, 1, a.values.data(), 1, 1, a.descriptor, b.values.data(), 1, 1, b.descriptor, 0,
            c.values.data(), 1, 1, c.descriptor);
  });
  // C v - A (B v) needs no level 3.
  b.multiply(1, v, 0, bv);
  c.multiply(1, v, 0, residual);
  a.multiply(-1, bv, 1, residual);
  report_result("pdgemm", 2.0 * n * n * n, product_seconds,
                residual.compute_norm() / (a.compute_norm() * bv.compute_norm()));

  matrix& factors = b = a;
  matrix x = v;
  std::vector<int> pivots(n + block);
  int info = 0;
  const double solve_seconds = measure_seconds([&] {
    pdgesv_(n, 1, factors.values.data(), 1, 1, a.descriptor, pivots.data(), x.values.data(), 1, 1,
            x.descriptor, info);
  });
  residual = v;
  a.multiply(-1, x, 1, residual);
  report_result("pdgesv", 2.0 / 3 * n * n * n, solve_seconds,
                info != 0 ? INFINITY : residual.compute_norm() / (a.compute_norm() * x.compute_norm()));

  Cblacs_exit(0);
  return all_correct ? 0 : 1;
}
