#include "level3_execution.hpp"

#include <gpublas/level3.hpp>
#include <map>

#include "host.hpp"

namespace gpublas::compat {
namespace {

const host_binding* find_fortran_routine(const std::string& routine_name, call_site caller) {
  static auto* const symbols = [] {
    auto* const table = new std::map<std::string, std::unique_ptr<host_symbol>>;
    for (const symbol_naming naming : symbol_namings)
      for (const char prefix : {'s', 'd', 'c', 'z'})
        for (const char* name : routine_names) {
          auto& [symbol_name, symbol] =
              *table->try_emplace(make_fortran_symbol_name(prefix + std::string(name), naming)).first;
          symbol = std::make_unique<host_symbol>(symbol_name.c_str());
        }
    return table;
  }();
  return symbols->at(make_fortran_symbol_name(routine_name, caller.naming))->find_binding(caller.address);
}

// gemmt is composed from gemm, which every host has. A program may call a renamed symbol only because this
// library exports it, so the standard one is the fallback if the arguments fit in 32 bits.
const host_binding* find_host_routine(level3_problem problem, call_site caller) {
  if (problem.routine == routine::gemmt) problem.routine = routine::gemm;
  const host_binding* binding = find_fortran_routine(problem.get_name(), caller);
  if (binding != nullptr || caller.naming == symbol_naming::standard ||
      std::max({problem.m, problem.n, problem.k, problem.a.ld, problem.b.ld, problem.c.ld}) > INT32_MAX)
    return binding;
  return find_fortran_routine(problem.get_name(), {caller.address, symbol_naming::standard});
}

template <class T>
T narrow_scalar(std::complex<double> x) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(x.real());
  } else {
    return T(x);
  }
}

// Splits the triangle into a rectangle and two triangles, down to single elements.
void run_gemmt_as_gemm(const level3_problem& problem, call_site caller) {  // NOLINT(misc-no-recursion)
  // NOLINTNEXTLINE(misc-no-recursion)
  const auto run_subproblem = [&](routine kind, index_t row, index_t col, shape size) {
    level3_problem part = problem;
    std::tie(part.routine, part.m, part.n) = std::tuple(kind, size.rows, size.cols);
    part.a = problem.get_submatrix(problem.a, row, 0);
    part.b = problem.get_submatrix(problem.b, 0, col);
    part.c = problem.get_submatrix(problem.c, row, col);
    run_on_host(part, caller);
  };
  if (problem.n == 1) return run_subproblem(routine::gemm, 0, 0, {1, 1});
  const index_t first = problem.n / 2, second = problem.n - first;
  run_subproblem(routine::gemmt, 0, 0, {first, first});
  problem.uplo == blas_uplo::upper ? run_subproblem(routine::gemm, 0, first, {first, second})
                                   : run_subproblem(routine::gemm, first, 0, {second, first});
  run_subproblem(routine::gemmt, first, first, {second, second});
}

}  // namespace

bool can_run_on_host(const level3_problem& problem, call_site caller) {
  level3_problem off_diagonal_tile = problem;
  off_diagonal_tile.routine = routine::gemm;
  return find_host_routine(problem, caller) != nullptr &&
         find_host_routine(off_diagonal_tile, caller) != nullptr;
}

void run_on_host(const level3_problem& problem, call_site caller) {  // NOLINT(misc-no-recursion)
  if (problem.routine == routine::gemmt) return run_gemmt_as_gemm(problem, caller);
  const char op_a = to_letter(problem.a.op), uplo = problem.uplo == blas_uplo::upper ? 'U' : 'L',
             side = problem.side == blas_side::left ? 'L' : 'R',
             diag = problem.diag == blas_diag::unit ? 'U' : 'N';
  const index_t m = problem.m, n = problem.n, k = problem.k, lda = problem.a.ld, ldb = problem.b.ld;
  const std::byte *a = problem.a.data, *b = problem.b.data;
  const auto call_host = [&](const auto&... arguments) {
    const host_call_scope scope;
    call_fortran(find_host_routine(problem, caller)->address, arguments..., problem.c.data, problem.c.ld);
  };
  visit_element_type(problem.type, [&]<class T>(T) {
    // A routine that takes a real scalar reads the real part.
    const T alpha = narrow_scalar<T>(problem.alpha), beta = narrow_scalar<T>(problem.beta);
    if (problem.routine == routine::gemm)
      return call_host(op_a, to_letter(problem.b.op), m, n, k, alpha, a, lda, b, ldb, beta);
    if (problem.is_in_place()) return call_host(side, uplo, op_a, diag, m, n, alpha, a, lda);
    if (problem.has_square_a()) return call_host(side, uplo, m, n, alpha, a, lda, b, ldb, beta);
    if (problem.has_two_terms()) return call_host(uplo, op_a, n, k, alpha, a, lda, b, ldb, beta);
    return call_host(uplo, op_a, n, k, alpha, a, lda, beta);
  });
}

event run_on_device(const queue& q, const level3_problem& problem, cl_mem a_buffer, cl_mem b_buffer,
                    cl_mem c_buffer) {
  return visit_element_type(problem.type, [&]<class T>(T) -> event {
    const auto make_view = [](cl_mem buffer, const block& x) {
      return col_major<T>(buffer, x.rows, x.cols, x.device_ld);
    };
    const auto a = make_view(a_buffer, problem.get_a_block()), b = make_view(b_buffer, problem.get_b_block()),
               c = make_view(c_buffer, problem.get_c_block());
    const auto op_a = apply_op(problem.a.op, a), op_b = apply_op(problem.b.op, b);
    const T alpha = narrow_scalar<T>(problem.alpha), beta = narrow_scalar<T>(problem.beta);
    const triangle uplo = to_triangle(problem.uplo);
    const side a_side = to_side(problem.side);
    switch (problem.routine) {
      case routine::gemm: return gemm(q, alpha, op_a, op_b, beta, c);
      case routine::symm: return symm(q, a_side, alpha, symmetric(a, uplo), b, beta, c);
      case routine::hemm: return hemm(q, a_side, alpha, hermitian(a, uplo), b, beta, c);
      case routine::gemmt: return gemmt(q, alpha, op_a, op_b, beta, symmetric(c, uplo));
      case routine::syrk: return syrk(q, alpha, op_a, beta, symmetric(c, uplo));
      case routine::herk: return herk(q, std::real(alpha), op_a, std::real(beta), hermitian(c, uplo));
      case routine::syr2k: return syr2k(q, alpha, op_a, op_b, beta, symmetric(c, uplo));
      case routine::her2k: return her2k(q, alpha, op_a, op_b, std::real(beta), hermitian(c, uplo));
      default: break;
    }
    const auto triangular_a = apply_op(problem.a.op, triangular(a, uplo, to_diagonal(problem.diag)));
    return problem.routine == routine::trmm ? trmm(q, a_side, alpha, triangular_a, c)
                                            : trsm(q, a_side, alpha, triangular_a, c);
  });
}

}  // namespace gpublas::compat
