#include "lapack_fallback.hpp"

#include <vector>

#include "level3_execution.hpp"

// NOLINTBEGIN(misc-no-recursion): each recursion halves a dimension
namespace gpublas::compat {
namespace {

template <class T>
T conjugate_if(bool predicate, T x) {
  if constexpr (!std::is_floating_point_v<T>) return predicate ? std::conj(x) : x;
  return x;
}

// A column-major array, or its transpose, conjugate or adjoint.
template <class T>
struct host_view {
  T* data;
  index_t rows, cols, ld;
  bool is_transposed = false, is_conjugated = false;

  T* get_address(index_t i, index_t j) const { return data + (is_transposed ? j + i * ld : i + j * ld); }
  T load_element(index_t i, index_t j) const { return conjugate_if(is_conjugated, *get_address(i, j)); }
  void store_element(index_t i, index_t j, T x) const { *get_address(i, j) = conjugate_if(is_conjugated, x); }

  host_view get_rows(index_t first, index_t last) const {
    return {get_address(first, 0), last - first, cols, ld, is_transposed, is_conjugated};
  }
  host_view get_cols(index_t first, index_t last) const {
    return {get_address(0, first), rows, last - first, ld, is_transposed, is_conjugated};
  }
  host_view get_diagonal_block(index_t first, index_t last) const {
    return get_rows(first, last).get_cols(first, last);
  }
  host_view make_transpose() const { return {data, cols, rows, ld, !is_transposed, is_conjugated}; }
  host_view make_conjugate() const {
    return {data, rows, cols, ld, is_transposed, !is_conjugated && !std::is_floating_point_v<T>};
  }
  host_view make_adjoint() const { return make_transpose().make_conjugate(); }

  // BLAS has no conjugation without transposition.
  bool is_blas_operand() const { return is_transposed || !is_conjugated; }
  host_matrix make_blas_operand() const {
    return make_operand(data, ld,
                        is_conjugated   ? blas_op::adjoint
                        : is_transposed ? blas_op::transpose
                                        : blas_op::none);
  }
};

template <class T>
class fallback_solver {
 public:
  fallback_solver(const lapack_problem& problem, call_site caller) : problem_(problem), caller_(caller) {}

  // Returns info.
  index_t run_routine() const {
    const view a{reinterpret_cast<T*>(problem_.a.data), problem_.m, problem_.n, problem_.a.ld};
    const view b{reinterpret_cast<T*>(problem_.b.data), std::max(a.rows, a.cols), problem_.rhs_count,
                 problem_.b.ld};
    if (problem_.routine == lapack_routine::gels) return solve_least_squares(a, b);
    if (a.rows == 0 || a.cols == 0) return 0;
    if (problem_.routine == lapack_routine::geqrf) {
      factor_qr(a, static_cast<T*>(problem_.tau));
      return 0;
    }
    index_t info = 0;
    if (problem_.factors_a())
      info = problem_.uses_lu() ? factor_lu(a, 0) : factor_cholesky(get_lower_triangle(a));
    if (info == 0 && b.cols > 0)
      problem_.uses_lu() ? solve_lu(a, b) : solve_cholesky(get_lower_triangle(a), b);
    return info;
  }

 private:
  using view = host_view<T>;
  // Its exponent range holds the square of any double.
  using wide = std::conditional_t<std::is_floating_point_v<T>, long double, std::complex<long double>>;

  static constexpr index_t min_blas_term_count = 2048;

  // C -= A B.
  void subtract_product(const view& a, const view& b, const view& c) const {
    if (c.is_conjugated) return subtract_product(a.make_conjugate(), b.make_conjugate(), c.make_conjugate());
    if (c.is_transposed) return subtract_product(b.make_transpose(), a.make_transpose(), c.make_transpose());
    if (c.rows * c.cols >= ceil_div(min_blas_term_count, a.cols) && a.is_blas_operand() &&
        b.is_blas_operand()) {
      const level3_problem product{.routine = routine::gemm,
                                   .type = problem_.type,
                                   .m = c.rows,
                                   .n = c.cols,
                                   .k = a.cols,
                                   .a = a.make_blas_operand(),
                                   .b = b.make_blas_operand(),
                                   .c = c.make_blas_operand(),
                                   .alpha = -1,
                                   .beta = 1};
      if (can_run_on_host(product, caller_)) return run_on_host(product, caller_);
    }
    for (index_t j = 0; j < c.cols; ++j)
      for (index_t p = 0; p < a.cols; ++p) {
        const T factor = b.load_element(p, j);
        for (index_t i = 0; i < c.rows; ++i) c.data[i + j * c.ld] -= a.load_element(i, p) * factor;
      }
  }

  // C -= A A^H, in the lower triangle.
  void subtract_gram_matrix(const view& a, const view& c) const {
    if (c.rows == 1) return subtract_product(a, a.make_adjoint(), c);
    const index_t n = c.rows, half = n / 2;
    subtract_gram_matrix(a.get_rows(0, half), c.get_diagonal_block(0, half));
    subtract_product(a.get_rows(half, n), a.get_rows(0, half).make_adjoint(),
                     c.get_rows(half, n).get_cols(0, half));
    subtract_gram_matrix(a.get_rows(half, n), c.get_diagonal_block(half, n));
  }

  // B = A^-1 B, for the triangle `uplo` of A.
  void solve_triangle(const view& a, triangle uplo, diagonal diag, const view& b) const {
    if (a.rows == 1) {
      for (index_t j = 0; diag == non_unit && j < b.cols; ++j)
        b.store_element(0, j, b.load_element(0, j) / a.load_element(0, 0));
      return;
    }
    const index_t n = a.rows, half = n / 2;
    const view top = b.get_rows(0, half), bottom = b.get_rows(half, n);
    if (uplo == lower) {
      solve_triangle(a.get_diagonal_block(0, half), uplo, diag, top);
      subtract_product(a.get_rows(half, n).get_cols(0, half), top, bottom);
    }
    solve_triangle(a.get_diagonal_block(half, n), uplo, diag, bottom);
    if (uplo == upper) {
      subtract_product(a.get_rows(0, half).get_cols(half, n), bottom, top);
      solve_triangle(a.get_diagonal_block(0, half), uplo, diag, top);
    }
  }

  // Applies the pivots [first, last) to all rows of `a`.
  void interchange_rows(const view& a, index_t first, index_t last, bool is_reversed = false) const {
    for (index_t j = 0; j < a.cols; ++j)
      for (index_t step = first; step < last; ++step) {
        const index_t i = is_reversed ? first + last - 1 - step : step;
        std::swap(*a.get_address(i, j), *a.get_address(problem_.pivots.load_element(i) - 1, j));
      }
  }

  // Factors `a`, which has all rows of the matrix and its columns from `first` on. Returns info.
  index_t factor_lu(const view& a, index_t first) const {
    if (a.cols == 1) return factor_lu_column(a.data, a.rows, first);
    const index_t step_count = std::min(a.rows - first, a.cols), half = std::max<index_t>(step_count / 2, 1),
                  middle = first + half;
    const view left = a.get_cols(0, half), right = a.get_cols(half, a.cols);
    const index_t left_info = factor_lu(left, first);
    interchange_rows(right, first, middle);
    solve_triangle(left.get_rows(first, middle), lower, unit, right.get_rows(first, middle));
    if (middle == a.rows) return left_info;
    subtract_product(left.get_rows(middle, a.rows), right.get_rows(first, middle),
                     right.get_rows(middle, a.rows));
    const index_t right_info = factor_lu(right, middle);
    interchange_rows(left, middle, first + step_count);
    return left_info != 0 ? left_info : right_info;
  }

  index_t factor_lu_column(T* column, index_t row_count, index_t step) const {
    const auto get_magnitude = [](T x) { return std::abs(std::real(x)) + std::abs(std::imag(x)); };
    T* const pivot = std::ranges::max_element(column + step, column + row_count, {}, get_magnitude);
    problem_.pivots.store_element(step, pivot - column + 1);
    if (*pivot == T{0}) return step + 1;
    std::swap(column[step], *pivot);
    for (index_t i = step + 1; i < row_count; ++i) column[i] /= column[step];
    return 0;
  }

  void solve_lu(const view& a, const view& b) const {
    const bool is_plain = problem_.a.op == blas_op::none;
    const view op_a = is_plain                            ? a
                      : problem_.a.op == blas_op::adjoint ? a.make_adjoint()
                                                          : a.make_transpose();
    if (is_plain) interchange_rows(b, 0, a.rows);
    solve_triangle(op_a, lower, is_plain ? unit : non_unit, b);
    solve_triangle(op_a, upper, is_plain ? non_unit : unit, b);
    if (!is_plain) interchange_rows(b, 0, a.rows, true);
  }

  // For an upper triangle it is the adjoint, whose factor is U^H.
  view get_lower_triangle(const view& a) const {
    return problem_.uplo == blas_uplo::upper ? a.make_adjoint() : a;
  }

  void solve_cholesky(const view& factor, const view& b) const {
    solve_triangle(factor, lower, non_unit, b);
    solve_triangle(factor.make_adjoint(), upper, non_unit, b);
  }

  // Factors the lower triangle of `a`. Returns info.
  index_t factor_cholesky(const view& a) const {
    const index_t n = a.rows, half = n / 2;
    if (n == 1) {
      const auto value = std::real(*a.data);
      *a.data = value > 0 ? std::sqrt(value) : value;
      return value > 0 ? 0 : 1;
    }
    const view top = a.get_diagonal_block(0, half), panel = a.get_rows(half, n).get_cols(0, half);
    if (const index_t info = factor_cholesky(top); info != 0) return info;
    solve_triangle(top, lower, non_unit, panel.make_adjoint());
    subtract_gram_matrix(panel, a.get_diagonal_block(half, n));
    const index_t info = factor_cholesky(a.get_diagonal_block(half, n));
    return info != 0 ? half + info : 0;
  }

  // Replaces the column `x` with beta and the tail of its reflector, and returns tau.
  static T generate_reflector(const view& x) {
    const wide alpha = x.load_element(0, 0);
    long double tail_square_sum = 0;
    for (index_t i = 1; i < x.rows; ++i) tail_square_sum += std::norm(wide(x.load_element(i, 0)));
    if (tail_square_sum == 0 && std::imag(alpha) == 0) return 0;
    const long double beta = -std::copysign(std::sqrt(std::norm(alpha) + tail_square_sum), std::real(alpha));
    const wide scale = 1.0L / (alpha - beta);
    for (index_t i = 1; i < x.rows; ++i)
      x.store_element(i, 0, static_cast<T>(wide(x.load_element(i, 0)) * scale));
    x.store_element(0, 0, static_cast<T>(wide(beta)));
    return static_cast<T>((beta - alpha) / beta);
  }

  // C = (I - tau v v^H) C, where v is reflector `step` of `a`.
  static void apply_reflector(const view& a, index_t step, T tau, const view& c) {
    for (index_t j = 0; tau != T{0} && j < c.cols; ++j) {
      T sum = c.load_element(step, j);
      for (index_t i = step + 1; i < c.rows; ++i)
        sum += conjugate_if(true, a.load_element(i, step)) * c.load_element(i, j);
      sum *= tau;
      c.store_element(step, j, c.load_element(step, j) - sum);
      for (index_t i = step + 1; i < c.rows; ++i)
        c.store_element(i, j, c.load_element(i, j) - a.load_element(i, step) * sum);
    }
  }

  static void factor_qr(const view& a, T* tau) {
    for (index_t step = 0; step < std::min(a.rows, a.cols); ++step) {
      tau[step] = generate_reflector(a.get_rows(step, a.rows).get_cols(step, step + 1));
      apply_reflector(a, step, conjugate_if(true, tau[step]), a.get_cols(step + 1, a.cols));
    }
  }

  static void fill_with_zeros(const view& b) {
    for (index_t j = 0; j < b.cols; ++j) std::fill_n(b.get_address(0, j), b.rows, T{0});
  }

  // Returns info.
  index_t solve_least_squares(const view& a, const view& b) const {
    if (problem_.is_empty() || has_zero_matrix(problem_)) {
      fill_with_zeros(b);
      return 0;
    }
    const view tall = a.rows >= a.cols ? a : a.make_adjoint();
    const index_t n = tall.cols;
    std::vector<T> tau(n);
    factor_qr(tall, tau.data());
    const view r = tall.get_rows(0, n);
    for (index_t i = 0; i < n; ++i)
      if (r.load_element(i, i) == T{0}) return i + 1;
    if ((a.rows >= a.cols) == (problem_.a.op == blas_op::none)) {
      for (index_t step = 0; step < n; ++step) apply_reflector(tall, step, conjugate_if(true, tau[step]), b);
      solve_triangle(r, upper, non_unit, b.get_rows(0, n));
    } else {  // the solution of minimum norm
      solve_triangle(r.make_adjoint(), lower, non_unit, b.get_rows(0, n));
      fill_with_zeros(b.get_rows(n, b.rows));
      for (index_t step = n - 1; step >= 0; --step) apply_reflector(tall, step, tau[step], b);
    }
    return 0;
  }

  const lapack_problem& problem_;
  call_site caller_;
};

}  // namespace

void run_fallback(const lapack_problem& problem, call_site caller) {
  visit_element_type(problem.type, [&]<class T>(T) {
    problem.info.store_element(0, fallback_solver<T>(problem, caller).run_routine());
  });
}

bool has_zero_matrix(const lapack_problem& problem) {
  return visit_element_type(problem.type, [&]<class T>(T) {
    const host_view<T> a{reinterpret_cast<T*>(problem.a.data), problem.m, problem.n, problem.a.ld};
    for (index_t j = 0; j < a.cols; ++j)
      for (index_t i = 0; i < a.rows; ++i)
        if (a.load_element(i, j) != T{0}) return false;
    return true;
  });
}

}  // namespace gpublas::compat
// NOLINTEND(misc-no-recursion)
