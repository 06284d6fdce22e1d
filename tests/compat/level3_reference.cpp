#include "level3_reference.hpp"

#include <cblas-netlib.h>
#include <doctest/doctest.h>

#include <algorithm>
#include <complex>
#include <functional>
#include <vector>

// The installed cblas.h may predate these.
template <class Scalar>
using gemmt_function = void(CBLAS_LAYOUT, CBLAS_UPLO, CBLAS_TRANSPOSE, CBLAS_TRANSPOSE, int, int, Scalar,
                            const void*, int, const void*, int, Scalar, void*, int);
namespace extensions {
gemmt_function<float> sgemmt asm("cblas_sgemmt"), sgemmtr asm("cblas_sgemmtr");
gemmt_function<double> dgemmt asm("cblas_dgemmt"), dgemmtr asm("cblas_dgemmtr");
gemmt_function<const void*> cgemmt asm("cblas_cgemmt"), cgemmtr asm("cblas_cgemmtr"),
    zgemmt asm("cblas_zgemmt"), zgemmtr asm("cblas_zgemmtr");
}  // namespace extensions

namespace {

using complex_double = std::complex<double>;
enum routine { gemm, symm, hemm, syrk, herk, syr2k, her2k, trmm, trsm, gemmt, gemmtr };

template <class T>
inline constexpr bool is_complex = !std::is_floating_point_v<T>;

// Elements that a call must not read are NaN.
template <class T>
struct stored_matrix {
  stored_matrix(bool row_major, int rows, int cols, int padding)
      : is_row_major(row_major),
        ld(std::max(is_row_major ? cols : rows, 1) + padding),
        values(ld * (is_row_major ? rows : cols) + 1, T(NAN)) {}

  T& operator()(int i, int j) { return values[is_row_major ? i * ld + j : i + j * ld]; }
  void set_element(int i, int j, complex_double x) {
    if constexpr (is_complex<T>) {
      (*this)(i, j) = T(x);
    } else {
      (*this)(i, j) = static_cast<T>(x.real());
    }
  }

  bool is_row_major;
  int ld;
  std::vector<T> values;
};

struct dense_matrix {
  dense_matrix(int row_count, int col_count)
      : rows(row_count), cols(col_count), values(static_cast<size_t>(rows) * cols) {}

  complex_double& operator()(int i, int j) { return values[i + j * rows]; }
  dense_matrix apply_op(CBLAS_TRANSPOSE op) {
    if (op == CblasNoTrans) return *this;
    dense_matrix t(cols, rows);
    for (int j = 0; j < cols; ++j)
      for (int i = 0; i < rows; ++i) t(j, i) = op == CblasTrans ? (*this)(i, j) : std::conj((*this)(i, j));
    return t;
  }
  void add_product(complex_double alpha, dense_matrix x, dense_matrix y) {
    for (int j = 0; j < cols; ++j)
      for (int p = 0; p < x.cols; ++p) {
        const complex_double factor = alpha * y(p, j);
        for (int i = 0; i < rows; ++i) (*this)(i, j) += x(i, p) * factor;
      }
  }

  int rows, cols;
  std::vector<complex_double> values;
};

struct call_descriptor {
  routine kind;
  CBLAS_LAYOUT layout;
  CBLAS_TRANSPOSE op_a, op_b;
  CBLAS_UPLO uplo;
  CBLAS_SIDE side;
  CBLAS_DIAG diagonal;
  int m, n, k;
  complex_double alpha, beta;

  bool is_stored(int i, int j) const { return uplo == CblasUpper ? i <= j : i >= j; }
  bool updates_triangle() const { return (kind >= syrk && kind <= her2k) || kind >= gemmt; }
  bool has_general_operands() const { return kind == gemm || kind >= gemmt; }
  bool is_hermitian() const { return kind == hemm || kind == herk || kind == her2k; }
  CBLAS_TRANSPOSE get_symmetry_op() const { return is_hermitian() ? CblasConjTrans : CblasTrans; }
};

template <class T, class... Routines>
auto select_by_type(Routines... routines) {
  return std::get<(is_complex<T> ? 2 : 0) + (sizeof(std::real(T{})) == 8 ? 1 : 0)>(std::tuple(routines...));
}
#define SELECT_ROUTINE(name) select_by_type<T>(cblas_s##name, cblas_d##name, cblas_c##name, cblas_z##name)
#define SELECT_COMPLEX_ROUTINE(name) select_by_type<T>(0, 0, cblas_c##name, cblas_z##name)

template <class T>
void call_cblas(const call_descriptor& call, stored_matrix<T>& a, stored_matrix<T>& b, stored_matrix<T>& c) {
  stored_matrix<T> scalars(false, 2, 1, 0);
  scalars.set_element(0, 0, call.alpha);
  scalars.set_element(1, 0, call.beta);
  const auto get_scalar_argument = [&](int i) {
    if constexpr (is_complex<T>) {
      return &scalars(i, 0);
    } else {
      return scalars(i, 0);
    }
  };
  const auto alpha = get_scalar_argument(0), beta = get_scalar_argument(1);
  const T *x = a.values.data(), *y = b.values.data();
  T* z = c.values.data();  // NOLINT(misc-const-correctness): the routines write to it
  if (call.kind == gemm)
    SELECT_ROUTINE(gemm)(call.layout, call.op_a, call.op_b, call.m, call.n, call.k, alpha, x, a.ld, y, b.ld,
                         beta, z, c.ld);
  if (call.kind >= gemmt)
    (call.kind == gemmt
         ? select_by_type<T>(extensions::sgemmt, extensions::dgemmt, extensions::cgemmt, extensions::zgemmt)
         : select_by_type<T>(extensions::sgemmtr, extensions::dgemmtr, extensions::cgemmtr,
                             extensions::zgemmtr))(call.layout, call.uplo, call.op_a, call.op_b, call.n,
                                                   call.k, alpha, x, a.ld, y, b.ld, beta, z, c.ld);
  if (call.kind == symm)
    SELECT_ROUTINE(symm)(call.layout, call.side, call.uplo, call.m, call.n, alpha, x, a.ld, y, b.ld, beta, z,
                         c.ld);
  if (call.kind == syrk)
    SELECT_ROUTINE(syrk)(call.layout, call.uplo, call.op_a, call.n, call.k, alpha, x, a.ld, beta, z, c.ld);
  if (call.kind == syr2k)
    SELECT_ROUTINE(syr2k)(call.layout, call.uplo, call.op_a, call.n, call.k, alpha, x, a.ld, y, b.ld, beta, z,
                          c.ld);
  if (call.kind == trmm)
    SELECT_ROUTINE(trmm)(call.layout, call.side, call.uplo, call.op_a, call.diagonal, call.m, call.n, alpha,
                         x, a.ld, z, c.ld);
  if (call.kind == trsm)
    SELECT_ROUTINE(trsm)(call.layout, call.side, call.uplo, call.op_a, call.diagonal, call.m, call.n, alpha,
                         x, a.ld, z, c.ld);
  if constexpr (is_complex<T>) {
    if (call.kind == hemm)
      SELECT_COMPLEX_ROUTINE(hemm)(call.layout, call.side, call.uplo, call.m, call.n, alpha, x, a.ld, y, b.ld,
                                   beta, z, c.ld);
    if (call.kind == herk) SELECT_COMPLEX_ROUTINE(herk)
    (call.layout, call.uplo, call.op_a, call.n, call.k, alpha->real(), x, a.ld, beta->real(), z, c.ld);
    if (call.kind == her2k) SELECT_COMPLEX_ROUTINE(her2k)
    (call.layout, call.uplo, call.op_a, call.n, call.k, alpha, x, a.ld, y, b.ld, beta->real(), z, c.ld);
  }
}

template <class T>
void check_call(std::mt19937& random, call_descriptor call) {
  const auto generate_value = [&] {
    return complex_double(static_cast<int>(random() % 3) - 1,
                          is_complex<T> ? static_cast<int>(random() % 3) - 1 : 0);
  };
  const auto generate_matrix = [&](int rows, int cols) {
    dense_matrix x(rows, cols);
    std::generate(x.values.begin(), x.values.end(), generate_value);
    return x;
  };
  const auto store_matrix = [&](dense_matrix x, const std::function<bool(int, int)>& is_read) {
    stored_matrix<T> stored(call.layout == CblasRowMajor, x.rows, x.cols, static_cast<int>(random() % 3));
    for (int j = 0; j < x.cols; ++j)
      for (int i = 0; i < x.rows; ++i)
        if (is_read(i, j)) stored.set_element(i, j, x(i, j));
    return stored;
  };
  const bool square_a = !call.updates_triangle() && call.kind != gemm,
             in_place = call.kind == trmm || call.kind == trsm, left = call.side == CblasLeft;
  const bool is_rank_update = call.updates_triangle() && !call.has_general_operands();
  call.alpha = random() % 8 == 0 ? 0 : generate_value() + 2.0;
  call.beta = in_place ? 0 : 2.0 * generate_value();
  if (call.kind == herk) call.alpha.imag(0);
  if (call.kind == herk || call.kind == her2k) call.beta.imag(0);
  if (call.kind == symm || call.kind == hemm) call.op_a = CblasNoTrans;
  if (is_rank_update && call.op_a != CblasNoTrans) call.op_a = call.get_symmetry_op();
  if (!call.has_general_operands()) call.op_b = call.updates_triangle() ? call.op_a : CblasNoTrans;
  if (call.updates_triangle()) call.m = call.n;
  if (square_a) call.k = left ? call.m : call.n;

  dense_matrix a =
      (square_a ? generate_matrix(call.k, call.k) : generate_matrix(call.m, call.k)).apply_op(call.op_a);
  dense_matrix b =
      (call.has_general_operands() ? generate_matrix(call.k, call.n)
                                   : generate_matrix(call.m, call.updates_triangle() ? call.k : call.n))
          .apply_op(call.op_b);
  dense_matrix c = generate_matrix(call.m, call.n), a_transposed = a.apply_op(call.get_symmetry_op());
  for (int j = 0; square_a && j < call.k; ++j)
    for (int i = 0; i < call.k; ++i) {
      if (!call.is_stored(i, j)) a(i, j) = in_place ? 0 : a_transposed(i, j);
      if (i == j && call.kind != symm) a(i, j) = in_place && call.diagonal == CblasUnit ? 1 : -1;
    }
  for (int i = 0; call.updates_triangle() && call.is_hermitian() && i < call.n; ++i) c(i, i).imag(0);

  dense_matrix x = a.apply_op(call.op_a), y = in_place ? c : b.apply_op(call.op_b), expected = c;
  for (complex_double& value : expected.values) value *= call.beta;
  if (is_rank_update) {
    expected.add_product(call.alpha, x, (call.kind >= syr2k ? y : x).apply_op(call.get_symmetry_op()));
    if (call.kind >= syr2k)
      expected.add_product(call.is_hermitian() ? std::conj(call.alpha) : call.alpha, y,
                           x.apply_op(call.get_symmetry_op()));
  } else {
    expected.add_product(call.kind == trsm ? 1 : call.alpha, square_a && !left ? y : x,
                         square_a && !left ? x : y);
  }
  if (call.kind == trsm) {
    std::swap(c, expected);
    for (complex_double& value : expected.values) value *= call.alpha;
  }

  const bool has_terms = call.alpha != 0.0, unit = in_place && call.diagonal == CblasUnit;
  const auto is_output = [&](int i, int j) { return !call.updates_triangle() || call.is_stored(i, j); };
  stored_matrix<T> stored_a = store_matrix(
      a, [&](int i, int j) { return has_terms && (!square_a || call.is_stored(i, j)) && !(unit && i == j); });
  stored_matrix<T> stored_b = store_matrix(b, [&](int, int) { return has_terms; });
  stored_matrix<T> stored_c = store_matrix(
      c, [&](int i, int j) { return is_output(i, j) && (in_place ? has_terms : call.beta != 0.0); });
  stored_matrix<T> expected_c = stored_c;
  for (int j = 0; j < call.n; ++j)
    for (int i = 0; i < call.m; ++i)
      if (is_output(i, j)) expected_c.set_element(i, j, expected(i, j));

  call_cblas(call, stored_a, stored_b, stored_c);
  const auto is_equal_or_both_nan = [](T p, T q) {
    return p == q || (std::isnan(std::real(p)) && std::isnan(std::real(q)));
  };
  INFO("routine ", call.kind, " of ", sizeof(T), " bytes, ", call.m, "x", call.n, "x", call.k, ", flags ",
       call.layout, " ", call.op_a, " ", call.op_b, " ", call.uplo, " ", call.side, " ", call.diagonal);
  CHECK(std::equal(expected_c.values.begin(), expected_c.values.end(), stored_c.values.begin(),
                   is_equal_or_both_nan));
}

}  // namespace

void test::check_random_level3_call(std::mt19937& random, int routine_index, int min_extent, int max_extent) {
  const auto generate_in_range = [&](auto first, int count) {
    return static_cast<decltype(first)>(first + random() % count);
  };
  const auto generate_extent = [&] { return generate_in_range(min_extent, max_extent - min_extent + 1); };
  const call_descriptor call{static_cast<routine>(routine_index),
                             generate_in_range(CblasRowMajor, 2),
                             generate_in_range(CblasNoTrans, 3),
                             generate_in_range(CblasNoTrans, 3),
                             generate_in_range(CblasUpper, 2),
                             generate_in_range(CblasLeft, 2),
                             generate_in_range(CblasNonUnit, 2),
                             generate_extent(),
                             generate_extent(),
                             generate_extent(),
                             0,
                             0};
  switch (call.is_hermitian() ? generate_in_range(2, 2) : generate_in_range(0, 4)) {
    case 0: return check_call<float>(random, call);
    case 1: return check_call<double>(random, call);
    case 2: return check_call<std::complex<float>>(random, call);
    default: return check_call<std::complex<double>>(random, call);
  }
}
