// The adapters of LAPACK's factorizations and solvers, which have only a Fortran interface.
//
// In every mode, the host LAPACK receives invalid arguments, workspace queries and LAPACK's quick returns.
#pragma once

#include "arguments.hpp"
#include "lapack_fallback.hpp"
#include "lapack_offload.hpp"

namespace gpublas::compat::lapack {

// Empty to forward the call. Otherwise 0, which C callers of OpenBLAS and of f2c translations receive too.
using call_result = std::optional<int>;

inline constexpr index_t workspace_query = -1;

// Whether the device has nothing to compute, or could not reproduce the host's treatment of a pivot index.
inline bool is_special_case(const lapack_problem& problem) {
  if (problem.is_empty()) return true;
  if (problem.routine == lapack_routine::getrs)
    for (index_t i = 0; i < problem.n; ++i)
      if (const index_t row = problem.pivots.load_element(i); row < 1 || row > problem.n) return true;
  return problem.routine == lapack_routine::gels && has_zero_matrix(problem);
}

// The arguments that `lapack_problem` does not hold in their original form.
struct lapack_arguments {
  leading_dimension lda, ldb;
  void* info;
  bool is_workspace_query = false;
};

// This and the next function return whether the caller's `work` still needs its optimal size.
inline bool run_over_host_lapack(const call_context& context, lapack_problem problem, void* info) {
  problem.pivots.is_ilp64 = has_ilp64_suffix(context.caller.naming);
  problem.info = {info, problem.pivots.is_ilp64};
  // The host's own level 3 calls may still be offloaded, which serves a matrix larger than the device.
  const auto run_on_host = [&] { context.replay_on_host(); };
  if (!is_special_case(problem)) return run_lapack_call(problem, true, run_on_host);
  run_on_host();
  return false;
}

// Under the standard names, the program's integers are those of its host BLAS.
inline bool run_without_host_lapack(const call_context& context, lapack_problem problem,
                                    lapack_arguments arguments) {
  const host_binding* host_blas = find_host_blas(context.caller.address);
  problem.pivots.is_ilp64 = context.caller.naming == symbol_naming::standard
                                ? host_blas != nullptr && host_blas->abi.is_ilp64()
                                : has_ilp64_suffix(context.caller.naming);
  problem.info = {arguments.info, problem.pivots.is_ilp64};
  problem.info.store_element(0, context.has_invalid_argument() ? -context.get_first_invalid_position() : 0);
  if (context.reject_if_invalid()) return false;
  if (arguments.is_workspace_query) return true;
  const auto run_on_cpu = [&] { run_fallback(problem, context.caller); };
  if (is_special_case(problem)) {
    run_on_cpu();
  } else {
    run_lapack_call(problem, host_blas != nullptr, run_on_cpu);
  }
  return true;
}

// Inlining keeps `problem` in registers for a call that is forwarded.
template <class StoreSize = decltype([] {})>
[[gnu::always_inline]] inline call_result run_lapack(call_context& context, const lapack_problem& problem,
                                                     const lapack_arguments& arguments,
                                                     StoreSize store_size = {}) {
  context.require_min_ld(arguments.lda, problem.m);
  if (problem.solves_for_b()) context.require_min_ld(arguments.ldb, std::max(problem.m, problem.n));
  const bool has_host = context.host != nullptr;
  if (has_host &&
      (context.has_invalid_argument() || arguments.is_workspace_query ||
       (get_offload_mode() == offload_mode::automatic && problem.count_flops() < min_offload_flops)))
    return {};
  if (has_host ? run_over_host_lapack(context, problem, arguments.info)
               : run_without_host_lapack(context, problem, arguments))
    store_size();
  return 0;
}

// Reports the optimal size of `work` as the host does. `query_arguments` are those that precede `work`.
template <class T, class... Arguments>
void store_workspace_size(const call_context& context, T* work, index_t min_size,
                          const Arguments&... query_arguments) {
  if (context.host != nullptr) {
    index_t info = 0;  // NOLINT(misc-const-correctness): the host writes it
    return call_fortran(context.host->address, query_arguments..., work, workspace_query, &info);
  }
  const auto size = static_cast<real_t<T>>(min_size);
  work[0] = static_cast<index_t>(size) < min_size ? std::nextafter(size, 2 * size) : size;
}

template <class T>
call_result getrf(call_context& context, extent m, extent n, T* a, leading_dimension lda, void* pivots,
                  void* info) {
  return run_lapack(context,
                    {.routine = lapack_routine::getrf,
                     .type = blas_type_v<T>,
                     .m = m,
                     .n = n,
                     .a = make_operand(a, lda),
                     .pivots = {pivots}},
                    {lda, {}, info});
}

template <class T, lapack_routine Routine = lapack_routine::getrs>
call_result getrs(call_context& context, blas_op op, extent n, extent nrhs, T* a, leading_dimension lda,
                  void* pivots, T* b, leading_dimension ldb, void* info) {
  return run_lapack(context,
                    {.routine = Routine,
                     .type = blas_type_v<T>,
                     .m = n,
                     .n = n,
                     .a = make_operand(a, lda, op),
                     .rhs_count = nrhs,
                     .b = make_operand(b, ldb),
                     .pivots = {pivots}},
                    {lda, ldb, info});
}

template <class T>
call_result gesv(call_context& context, extent n, extent nrhs, T* a, leading_dimension lda, void* pivots,
                 T* b, leading_dimension ldb, void* info) {
  return getrs<T, lapack_routine::gesv>(context, blas_op::none, n, nrhs, a, lda, pivots, b, ldb, info);
}

template <class T, lapack_routine Routine = lapack_routine::potrs>
call_result potrs(call_context& context, blas_uplo uplo, extent n, extent nrhs, T* a, leading_dimension lda,
                  T* b, leading_dimension ldb, void* info) {
  return run_lapack(context,
                    {Routine, blas_type_v<T>, n, n, make_operand(a, lda), nrhs, make_operand(b, ldb), uplo},
                    {lda, ldb, info});
}

template <class T>
inline constexpr auto posv = potrs<T, lapack_routine::posv>;

template <class T>
call_result potrf(call_context& context, blas_uplo uplo, extent n, T* a, leading_dimension lda, void* info) {
  return potrs<T, lapack_routine::potrf>(context, uplo, n, {0}, a, lda, nullptr, {}, info);
}

template <class T>
call_result geqrf(call_context& context, extent m, extent n, T* a, leading_dimension lda, T* tau, T* work,
                  positional<index_t> lwork, void* info) {
  const index_t min_lwork = m == 0 ? 1 : std::max<index_t>(n, 1);
  context.require_argument(lwork == workspace_query || lwork >= min_lwork, lwork.position);
  const auto store_size = [&] {
    store_workspace_size(context, work, min_lwork, m.value, n.value, a, lda.value, tau);
  };
  return run_lapack(context,
                    {.routine = lapack_routine::geqrf,
                     .type = blas_type_v<T>,
                     .m = m,
                     .n = n,
                     .a = make_operand(a, lda),
                     .tau = tau},
                    {lda, {}, info, lwork == workspace_query}, store_size);
}

template <class T>
call_result gels(call_context& context, positional<blas_op> op, extent m, extent n, extent nrhs, T* a,
                 leading_dimension lda, T* b, leading_dimension ldb, T* work, positional<index_t> lwork,
                 void* info) {
  constexpr bool is_real = std::is_floating_point_v<T>;
  context.require_argument(op != (is_real ? blas_op::adjoint : blas_op::transpose), op.position);
  const index_t step_count = std::min<index_t>(m, n),
                min_lwork = std::max<index_t>(step_count + std::max<index_t>(step_count, nrhs), 1);
  context.require_argument(lwork == workspace_query || lwork >= min_lwork, lwork.position);
  const auto store_size = [&] {
    store_workspace_size(context, work, min_lwork, to_letter(op), m.value, n.value, nrhs.value, a, lda.value,
                         b, ldb.value);
  };
  return run_lapack(
      context,
      {lapack_routine::gels, blas_type_v<T>, m, n, make_operand(a, lda, op), nrhs, make_operand(b, ldb)},
      {lda, ldb, info, lwork == workspace_query}, store_size);
}

}  // namespace gpublas::compat::lapack
