// Any level 3 call on host memory, as a plain value. It is column-major once it leaves its adapter.
#pragma once

#include <string>

#include "problem.hpp"

namespace gpublas::compat {

enum class routine { gemm, symm, hemm, gemmt, syrk, herk, syr2k, her2k, trmm, trsm };
inline constexpr const char* routine_names[] = {"gemm", "symm",  "hemm",  "gemmt", "syrk",
                                                "herk", "syr2k", "her2k", "trmm",  "trsm"};

// C is m x n. k is the inner dimension, or the order of a square A. For trmm and trsm, `c` is their B.
struct level3_problem {
  compat::routine routine;
  blas_type type;
  index_t m, n, k;
  host_matrix a, b, c;
  blas_uplo uplo = blas_uplo::upper;
  blas_side side = blas_side::left;
  blas_diag diag = blas_diag::non_unit;
  std::complex<double> alpha = 0, beta = 0;

  bool has_general_operands() const { return routine == routine::gemm || routine == routine::gemmt; }
  bool updates_triangle() const { return routine >= routine::gemmt && routine <= routine::her2k; }
  bool has_two_terms() const { return routine == routine::syr2k || routine == routine::her2k; }
  bool is_in_place() const { return routine >= routine::trmm; }
  bool has_square_a() const { return routine == routine::symm || routine == routine::hemm || is_in_place(); }
  bool reads_c() const { return is_in_place() || beta != 0.0; }
  // The operation under which the routine's symmetric or Hermitian matrix is invariant.
  blas_op get_symmetry_op() const {
    return routine == routine::hemm || routine == routine::herk || routine == routine::her2k
               ? blas_op::adjoint
               : blas_op::transpose;
  }

  shape get_a_shape() const { return has_square_a() ? shape{k, k} : shape{m, k}.apply_op(a.op); }
  shape get_b_shape() const {
    if (has_general_operands()) return shape{k, n}.apply_op(b.op);
    return has_two_terms() ? get_a_shape() : updates_triangle() || is_in_place() ? shape{0, 0} : shape{m, n};
  }

  block get_a_block() const { return a.make_block(type, get_a_shape()); }
  block get_b_block() const { return b.make_block(type, get_b_shape()); }
  block get_c_block() const {
    return c.make_block(type, {m, n}, updates_triangle() ? to_triangle(uplo) : triangle::both);
  }

  // `matrix`, with the origin at element (row, col) of op(matrix).
  host_matrix get_submatrix(host_matrix matrix, index_t row, index_t col) const {
    if (matrix.op != blas_op::none) std::swap(row, col);
    if (matrix.data != nullptr) matrix.data += (row + col * matrix.ld) * get_element_bytes(type);
    return matrix;
  }

  double count_flops() const {
    const double flops_per_term = is_in_place() || (updates_triangle() && !has_two_terms()) ? 1 : 2;
    return flops_per_term * (is_complex(type) ? 4 : 1) * static_cast<double>(m) * static_cast<double>(n) *
           static_cast<double>(k);
  }
  workload get_workload() const {
    return {count_flops(), count_bytes(get_a_block()) + count_bytes(get_b_block()) +
                               count_bytes(get_c_block()) * (reads_c() ? 2 : 1)};
  }

  std::string get_name() const {
    return static_cast<char>(type) + std::string(routine_names[static_cast<int>(routine)]);
  }
};

}  // namespace gpublas::compat
