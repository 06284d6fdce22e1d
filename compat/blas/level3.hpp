// The adapters of BLAS level 3.
#pragma once

#include "arguments.hpp"
#include "offload.hpp"
#include "settings.hpp"

namespace gpublas::compat::blas {

// The equivalent problem on the transposed matrices, which makes a row-major call column-major.
inline level3_problem transpose_problem(level3_problem problem) {
  std::swap(problem.m, problem.n);
  problem.uplo = problem.uplo == blas_uplo::upper ? blas_uplo::lower : blas_uplo::upper;
  problem.side = problem.side == blas_side::left ? blas_side::right : blas_side::left;
  if (problem.routine == routine::her2k) problem.alpha = std::conj(problem.alpha);
  if (problem.has_general_operands()) {
    std::swap(problem.a, problem.b);
  } else if (problem.updates_triangle()) {
    problem.a.op = problem.b.op = problem.a.op == blas_op::none ? problem.get_symmetry_op() : blas_op::none;
  }
  return problem;
}

// If alpha or k is 0, a call only scales C, and must not read A or B.
inline level3_problem reduce_to_scaling(level3_problem problem) {
  if (!problem.updates_triangle()) problem.routine = routine::gemm;
  problem.k = 0;
  problem.a.data = problem.b.data = nullptr;
  problem.a.ld = problem.b.ld = std::max(problem.m, problem.n);
  return problem;
}

// Whether the host's symbol gets the call without validation. It decides from the flags and dimensions alone.
inline bool should_forward(const call_context& context, const level3_problem& problem) {
  const offload_mode mode = get_offload_mode();
  // A host with other symbol names also has its own error handlers.
  if (context.host == nullptr ||
      (mode == offload_mode::all && context.caller.naming == symbol_naming::standard))
    return false;
  return context.has_invalid_argument() || problem.m == 0 || problem.n == 0 ||
         (mode != offload_mode::level3 && mode != offload_mode::all &&
          problem.count_flops() < min_offload_flops);
}

// The arguments that `level3_problem` does not hold in their original form.
template <class Alpha, class Beta>
struct level3_arguments {
  blas_layout layout;
  lazy_scalar<Alpha> alpha;
  lazy_scalar<Beta> beta;
  leading_dimension lda, ldb, ldc;
};

template <class Alpha, class Beta>
bool run_level3(call_context& context, level3_problem problem,
                const level3_arguments<Alpha, Beta>& arguments) {
  context.require_min_ld(arguments.lda, problem.get_a_shape().to_column_major(arguments.layout).rows);
  context.require_min_ld(arguments.ldb, problem.get_b_shape().to_column_major(arguments.layout).rows);
  context.require_min_ld(arguments.ldc, shape{problem.m, problem.n}.to_column_major(arguments.layout).rows);
  if (should_forward(context, problem)) return false;
  if (context.reject_if_invalid() || problem.m == 0 || problem.n == 0) return true;
  problem.alpha = arguments.alpha.load_value();
  problem.beta = arguments.beta.load_value();
  const bool has_product = problem.alpha != 0.0 && problem.k > 0;
  if (!has_product && problem.beta == 1.0)
    return context.host == nullptr || get_offload_mode() == offload_mode::all;
  if (arguments.layout == blas_layout::row_major) problem = transpose_problem(problem);
  level3_call call{has_product ? problem : reduce_to_scaling(problem), context.caller, {}};
  if (context.host != nullptr) call.forward_to_host = [&context] { context.forward_to_host(); };
  run_level3_call(call);
  return true;
}

inline constexpr leading_dimension unused_ld{1, 0};

template <class T>
bool gemm(call_context& context, blas_layout layout, blas_op op_a, blas_op op_b, extent m, extent n, extent k,
          lazy_scalar<T> alpha, const T* a, leading_dimension lda, const T* b, leading_dimension ldb,
          lazy_scalar<T> beta, T* c, leading_dimension ldc) {
  return run_level3<T, T>(context,
                          {routine::gemm, blas_type_v<T>, m, n, k, make_operand(a, lda, op_a),
                           make_operand(b, ldb, op_b), make_operand(c, ldc)},
                          {layout, alpha, beta, lda, ldb, ldc});
}

// LAPACK names it gemmtr.
template <class T>
bool gemmt(call_context& context, blas_layout layout, blas_uplo uplo, blas_op op_a, blas_op op_b, extent n,
           extent k, lazy_scalar<T> alpha, const T* a, leading_dimension lda, const T* b,
           leading_dimension ldb, lazy_scalar<T> beta, T* c, leading_dimension ldc) {
  return run_level3<T, T>(context,
                          {routine::gemmt, blas_type_v<T>, n, n, k, make_operand(a, lda, op_a),
                           make_operand(b, ldb, op_b), make_operand(c, ldc), uplo},
                          {layout, alpha, beta, lda, ldb, ldc});
}

template <class T, routine Kind>
bool symm_or_hemm(call_context& context, blas_layout layout, blas_side side, blas_uplo uplo, extent m,
                  extent n, lazy_scalar<T> alpha, const T* a, leading_dimension lda, const T* b,
                  leading_dimension ldb, lazy_scalar<T> beta, T* c, leading_dimension ldc) {
  return run_level3<T, T>(context,
                          {Kind, blas_type_v<T>, m, n, side == blas_side::left ? m : n, make_operand(a, lda),
                           make_operand(b, ldb), make_operand(c, ldc), uplo, side},
                          {layout, alpha, beta, lda, ldb, ldc});
}

template <class T, routine Kind>
using update_beta_t = std::conditional_t<Kind == routine::herk || Kind == routine::her2k, real_t<T>, T>;

// A complex update accepts only the transposition that matches the symmetry of C.
template <class T, routine Kind, class Alpha = T>
bool rank_2k_update(call_context& context, blas_layout layout, blas_uplo uplo, positional<blas_op> op,
                    extent n, extent k, lazy_scalar<Alpha> alpha, const T* a, leading_dimension lda,
                    const T* b, leading_dimension ldb, lazy_scalar<update_beta_t<T, Kind>> beta, T* c,
                    leading_dimension ldc) {
  const level3_problem problem{
      Kind, blas_type_v<T>, n, n, k, make_operand(a, lda, op), make_operand(b, ldb, op), make_operand(c, ldc),
      uplo};
  context.require_argument(
      !is_complex(problem.type) || op == blas_op::none || op == problem.get_symmetry_op(), op.position);
  return run_level3<Alpha, update_beta_t<T, Kind>>(context, problem, {layout, alpha, beta, lda, ldb, ldc});
}
template <class T, routine Kind>
bool rank_k_update(call_context& context, blas_layout layout, blas_uplo uplo, positional<blas_op> op,
                   extent n, extent k, lazy_scalar<update_beta_t<T, Kind>> alpha, const T* a,
                   leading_dimension lda, lazy_scalar<update_beta_t<T, Kind>> beta, T* c,
                   leading_dimension ldc) {
  return rank_2k_update<T, Kind>(context, layout, uplo, op, n, k, alpha, a, lda, nullptr, unused_ld, beta, c,
                                 ldc);
}

template <class T, routine Kind>
bool trmm_or_trsm(call_context& context, blas_layout layout, blas_side side, blas_uplo uplo, blas_op op,
                  blas_diag diag, extent m, extent n, lazy_scalar<T> alpha, const T* a, leading_dimension lda,
                  T* b, leading_dimension ldb) {
  static constexpr T beta = 0;
  return run_level3<T, T>(context,
                          {Kind,
                           blas_type_v<T>,
                           m,
                           n,
                           side == blas_side::left ? m : n,
                           make_operand(a, lda, op),
                           {},
                           make_operand(b, ldb),
                           uplo,
                           side,
                           diag},
                          {layout, alpha, {&beta}, lda, unused_ld, ldb});
}

}  // namespace gpublas::compat::blas
