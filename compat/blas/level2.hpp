// The adapters of BLAS level 2. For real types, Hermitian means symmetric.
#pragma once

#include "staging.hpp"

namespace gpublas::compat::blas {

// `stage_matrix(stager, access)` gives op(A), whose shape is `size`. If it has no columns, Netlib leaves y
// unscaled.
template <class T, class StageMatrix>
bool run_gemv(call_context& context, shape size, T alpha, StageMatrix&& stage_matrix, const T* x,
              index_t incx, T beta, T* y, index_t incy) {
  if (context.reject_if_invalid() || size.rows == 0 || size.cols == 0 || (alpha == T{0} && beta == T{1}))
    return true;
  return run_staged<T>(context, [&](operand_stager& stager) {
    const operand_access input_access = read_if(alpha != T{0});
    gpublas::gemv(stager.q, alpha, stage_matrix(stager, input_access),
                  stager.stage_vector(x, size.cols, incx, input_access), beta,
                  stager.stage_vector(y, size.rows, incy, get_output_access(beta)));
  });
}

template <class T>
bool gemv(call_context& context, blas_layout layout, blas_op op, extent m, extent n, T alpha, const T* a,
          leading_dimension lda, const T* x, increment incx, T beta, T* y, increment incy) {
  const shape stored{m, n};
  context.require_min_ld(lda, stored.to_column_major(layout).rows);
  const auto stage_matrix = [&](operand_stager& stager, operand_access a_access) {
    return apply_op(op, stager.stage_dense_matrix(a, layout, stored, lda, a_access));
  };
  return run_gemv(context, stored.apply_op(op), alpha, stage_matrix, x, incx, beta, y, incy);
}

template <class T>
bool gbmv(call_context& context, blas_layout layout, blas_op op, extent m, extent n, extent kl, extent ku,
          T alpha, const T* a, leading_dimension lda, const T* x, increment incx, T beta, T* y,
          increment incy) {
  const shape stored{m, n}, array{kl + ku + 1, stored.to_column_major(layout).cols};
  context.require_min_ld(lda, array.rows);
  const auto stage_matrix = [&](operand_stager& stager, operand_access a_access) {
    return apply_op(op, banded(make_dense_view<T>(layout, stager.stage_array(a, array, lda, a_access), stored,
                                                  array.rows),
                               kl, ku));
  };
  return run_gemv(context, stored.apply_op(op), alpha, stage_matrix, x, incx, beta, y, incy);
}

// Packed storage has no leading dimension.
inline constexpr leading_dimension no_ld{INT_MAX, 0};

template <class T>
bool run_hemv(call_context& context, const square_descriptor& matrix, T alpha, const T* a,
              leading_dimension lda, const T* x, index_t incx, T beta, T* y, index_t incy) {
  context.require_min_ld(lda, matrix.get_min_ld());
  const auto stage_matrix = [&](operand_stager& stager, operand_access a_access) {
    return stager.stage_square_matrix(a, matrix, lda, a_access);
  };
  return run_gemv(context, {matrix.n, matrix.n}, alpha, stage_matrix, x, incx, beta, y, incy);
}
template <class T>
bool hemv(call_context& context, blas_layout layout, blas_uplo uplo, extent n, T alpha, const T* a,
          leading_dimension lda, const T* x, increment incx, T beta, T* y, increment incy) {
  return run_hemv(context, {layout, structure::hermitian, uplo, n}, alpha, a, lda, x, incx, beta, y, incy);
}
template <class T>
bool hbmv(call_context& context, blas_layout layout, blas_uplo uplo, extent n, extent k, T alpha, const T* a,
          leading_dimension lda, const T* x, increment incx, T beta, T* y, increment incy) {
  return run_hemv(context, {layout, structure::hermitian, uplo, n, storage::band, k}, alpha, a, lda, x, incx,
                  beta, y, incy);
}
template <class T>
bool hpmv(call_context& context, blas_layout layout, blas_uplo uplo, extent n, T alpha, const T* a,
          const T* x, increment incx, T beta, T* y, increment incy) {
  return run_hemv(context, {layout, structure::hermitian, uplo, n, storage::packed}, alpha, a, no_ld, x, incx,
                  beta, y, incy);
}

template <class T>
bool run_trmv_or_trsv(call_context& context, bool is_solve, const square_descriptor& matrix, blas_op op,
                      const T* a, leading_dimension lda, T* x, index_t incx) {
  context.require_min_ld(lda, matrix.get_min_ld());
  return context.reject_if_invalid() || matrix.n == 0 || run_staged<T>(context, [&](operand_stager& stager) {
           const matrix_view<T> a_view = apply_op(op, stager.stage_square_matrix(a, matrix, lda));
           const vector_view<T> x_view = stager.stage_vector(x, matrix.n, incx, operand_access::read_write);
           is_solve ? gpublas::trsv(stager.q, a_view, x_view) : gpublas::trmv(stager.q, a_view, x_view);
         });
}
template <class T, bool IsSolve>
bool trmv_or_trsv(call_context& context, blas_layout layout, blas_uplo uplo, blas_op op, blas_diag diag,
                  extent n, const T* a, leading_dimension lda, T* x, increment incx) {
  return run_trmv_or_trsv(context, IsSolve, {layout, structure::triangular, uplo, n, storage::dense, 0, diag},
                          op, a, lda, x, incx);
}
template <class T, bool IsSolve>
bool tbmv_or_tbsv(call_context& context, blas_layout layout, blas_uplo uplo, blas_op op, blas_diag diag,
                  extent n, extent k, const T* a, leading_dimension lda, T* x, increment incx) {
  return run_trmv_or_trsv(context, IsSolve, {layout, structure::triangular, uplo, n, storage::band, k, diag},
                          op, a, lda, x, incx);
}
template <class T, bool IsSolve>
bool tpmv_or_tpsv(call_context& context, blas_layout layout, blas_uplo uplo, blas_op op, blas_diag diag,
                  extent n, const T* a, T* x, increment incx) {
  return run_trmv_or_trsv(context, IsSolve,
                          {layout, structure::triangular, uplo, n, storage::packed, 0, diag}, op, a, no_ld, x,
                          incx);
}

template <class T, bool Conjugate>
bool ger(call_context& context, blas_layout layout, extent m, extent n, T alpha, const T* x, increment incx,
         const T* y, increment incy, T* a, leading_dimension lda) {
  context.require_min_ld(lda, shape{m, n}.to_column_major(layout).rows);
  return context.reject_if_invalid() || m == 0 || n == 0 || alpha == T{0} ||
         run_staged<T>(context, [&](operand_stager& stager) {
           const vector_view<T> y_view = stager.stage_vector(y, n, incy);
           gpublas::ger(stager.q, alpha, stager.stage_vector(x, m, incx),
                        Conjugate ? conjugated(y_view) : y_view,
                        stager.stage_dense_matrix(a, layout, {m, n}, lda, operand_access::read_write));
         });
}

// `y` is null for an update of rank 1.
template <class T>
bool run_rank_update(call_context& context, const square_descriptor& matrix, T alpha, const T* x,
                     index_t incx, const T* y, index_t incy, T* a, leading_dimension lda) {
  context.require_min_ld(lda, matrix.get_min_ld());
  return context.reject_if_invalid() || matrix.n == 0 || alpha == T{0} ||
         run_staged<T>(context, [&](operand_stager& stager) {
           const matrix_view<T> a_view =
               stager.stage_square_matrix(a, matrix, lda, operand_access::read_write);
           const vector_view<T> x_view = stager.stage_vector(x, matrix.n, incx);
           y != nullptr
               ? gpublas::her2(stager.q, alpha, x_view, stager.stage_vector(y, matrix.n, incy), a_view)
               : gpublas::her(stager.q, std::real(alpha), x_view, a_view);
         });
}
template <class T>
bool her(call_context& context, blas_layout layout, blas_uplo uplo, extent n, real_t<T> alpha, const T* x,
         increment incx, T* a, leading_dimension lda) {
  return run_rank_update<T>(context, {layout, structure::hermitian, uplo, n}, alpha, x, incx, nullptr, 0, a,
                            lda);
}
template <class T>
bool hpr(call_context& context, blas_layout layout, blas_uplo uplo, extent n, real_t<T> alpha, const T* x,
         increment incx, T* a) {
  return run_rank_update<T>(context, {layout, structure::hermitian, uplo, n, storage::packed}, alpha, x, incx,
                            nullptr, 0, a, no_ld);
}
template <class T>
bool her2(call_context& context, blas_layout layout, blas_uplo uplo, extent n, T alpha, const T* x,
          increment incx, const T* y, increment incy, T* a, leading_dimension lda) {
  return run_rank_update(context, {layout, structure::hermitian, uplo, n}, alpha, x, incx, y, incy, a, lda);
}
template <class T>
bool hpr2(call_context& context, blas_layout layout, blas_uplo uplo, extent n, T alpha, const T* x,
          increment incx, const T* y, increment incy, T* a) {
  return run_rank_update(context, {layout, structure::hermitian, uplo, n, storage::packed}, alpha, x, incx, y,
                         incy, a, no_ld);
}

}  // namespace gpublas::compat::blas
