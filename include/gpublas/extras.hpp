// Routines outside the BLAS: matrix copies and conversions, convolution, and Cholesky factorization.
#pragma once

#include "detail/lapack/calls.hpp"
#include "detail/transform/calls.hpp"
#include "level3.hpp"
#include "window.hpp"

#ifndef GPUBLAS_SEPARATE_COMPILATION
#include "detail/lapack/potrf.hpp"
#include "detail/lapack/potrs.hpp"
#include "detail/transform/im2col.hpp"
#include "detail/transform/matrix_copy.hpp"
#endif

namespace gpublas {
namespace detail {

template <class From, class To>
using if_convertible =
    std::enable_if_t<is_complex(precision_of<From>) == is_complex(precision_of<To>), event>;

inline gemm_call make_convgemm_call(const window& geometry, const untyped_coefficient& alpha,
                                    const untyped_view& filters, const untyped_view& image,
                                    const untyped_coefficient& beta, const untyped_view& output) {
  gemm_call call{"convgemm", filters, image, output, alpha, beta};
  call.names = {"the filters", "the image", "the output"};
  call.window = &geometry;
  return call;
}

}  // namespace detail

// The four copies take batches, and any structure and storage for each operand. An input is read as the full
// matrix that it represents, and only the elements that the output stores are written.

/// Scaled copy: B = alpha A, where `a` and `b` are m x n. Pass transposed(a) or adjoint(a) to transpose.
template <class T>
event omatcopy(const queue& q, const coefficient_t<T>& alpha, const const_matrix_view<T>& a,
               const matrix_view<T>& b, detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::matrix_copy_call{"omatcopy", alpha, a, {0}, nullptr, b}, scope);
}

/// Matrix sum: C = alpha A + beta B, where `a`, `b` and `c` are m x n.
template <class T>
event geam(const queue& q, const coefficient_t<T>& alpha, const const_matrix_view<T>& a,
           const coefficient_t<T>& beta, const const_matrix_view<T>& b, const matrix_view<T>& c,
           detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::matrix_copy_call{"geam", alpha, a, beta, &b, c}, scope);
}

/// Type conversion: B = A, rounded to nearest. `a` and `b` are m x n, and both real or both complex.
template <class From, class To>
detail::if_convertible<From, To> convert(const queue& q, const const_matrix_view<From>& a,
                                         const matrix_view<To>& b, detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::matrix_copy_call{"convert", {1}, a, {0}, nullptr, b}, scope);
}

/// The same as convert(), into the top left block of a `b` that may be larger than `a`. The rest of `b`
/// becomes 0.
template <class From, class To>
detail::if_convertible<From, To> pad(const queue& q, const const_matrix_view<From>& a,
                                     const matrix_view<To>& b, detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::matrix_copy_call{"pad", {1}, a, {0}, nullptr, b, true}, scope);
}

// An image is a matrix of channels by pixels, with the pixels in row-major order. Its im2col matrix has a row
// for each channel and filter tap, and a column for each position of the window that `geometry` describes.

/// Writes the im2col matrix of `image` to `columns`.
template <class T>
event im2col(const queue& q, const window& geometry, const const_matrix_view<T>& image,
             const matrix_view<T>& columns, detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::im2col_call{"im2col", geometry, image, columns}, scope);
}

/// The adjoint of im2col(). Each element of `image` becomes `beta` times itself, plus all elements of
/// `columns` to which im2col() copies it.
template <class T>
event col2im(const queue& q, const window& geometry, const const_matrix_view<T>& columns,
             const coefficient_t<T>& beta, const matrix_view<T>& image, detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::im2col_call{"col2im", geometry, image, columns, &beta}, scope);
}

/// Convolution: output = alpha filters im2col(image) + beta output, without storing the im2col matrix.
/// `filters` has a row for each filter, and a column for each channel and tap. `output` has a row for each
/// filter, and a column for each position of the window. All three are general views, with the types that
/// gemm() takes.
template <class In, class Out>
detail::if_product<In, Out> convgemm(const queue& q, const window& geometry, const coefficient_t<In>& alpha,
                                     const const_matrix_view<In>& filters, const const_matrix_view<In>& image,
                                     const coefficient_t<In>& beta, const matrix_view<Out>& output,
                                     detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::make_convgemm_call(geometry, alpha, filters, image, beta, output),
                          scope);
}

/// The same with the bias and activation function of gemm(), for real types.
template <class In, class Out>
detail::if_real_product<In, Out> convgemm(const queue& q, const window& geometry,
                                          const coefficient_t<In>& alpha,
                                          const const_matrix_view<In>& filters,
                                          const const_matrix_view<In>& image, const coefficient_t<In>& beta,
                                          const matrix_view<Out>& output, const bias<Out>& bias_term,
                                          activation function = activation::none,
                                          detail::call_scope&& scope = {}) {
  const detail::gemm_call call = detail::make_convgemm_call(geometry, alpha, filters, image, beta, output);
  return detail::run_call(q, detail::add_epilogue(call, &bias_term, function), scope);
}

/// The same with an activation function and no bias.
template <class In, class Out>
detail::if_real_product<In, Out> convgemm(const queue& q, const window& geometry,
                                          const coefficient_t<In>& alpha,
                                          const const_matrix_view<In>& filters,
                                          const const_matrix_view<In>& image, const coefficient_t<In>& beta,
                                          const matrix_view<Out>& output, activation function,
                                          detail::call_scope&& scope = {}) {
  const detail::gemm_call call = detail::make_convgemm_call(geometry, alpha, filters, image, beta, output);
  return detail::run_call(q, detail::add_epilogue<Out>(call, nullptr, function), scope);
}

/// Cholesky factorization, in place: replaces a lower triangle with L, where A = L L^H, or an upper one with
/// U, where A = U^H U. `a` is a dense Hermitian view, a real symmetric one, or a triangular one without a
/// unit diagonal, and not a batch. `info` is a 64-bit integer. As in LAPACK it becomes 0, or else the order
/// of the first leading minor that is not positive definite.
template <class T, class Index>
std::enable_if_t<std::is_integral_v<Index>, event> potrf(const queue& q, const matrix_view<T>& a,
                                                         const scalar_view<Index>& info,
                                                         detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::potrf_call{"potrf", a, &info.location}, scope);
}

/// The same, but it waits for the factorization and returns `info`.
template <class T>
[[nodiscard]] index_t potrf(const queue& q, const matrix_view<T>& a) {
  return detail::compute_host_result<index_t>(q, detail::potrf_call{"potrf", a, nullptr});
}

/// The same for each entry of the batch `a`. `infos` has one 64-bit integer for each entry, and an entry that
/// is not positive definite does not affect the others.
template <class T, class Index>
std::enable_if_t<std::is_integral_v<Index>, event> potrf(const queue& q, const matrix_view<T>& a,
                                                         const vector_view<Index>& infos,
                                                         detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::potrf_call{"potrf", a, nullptr, &infos}, scope);
}

/// Cholesky solve, in place: B = A^-1 B.
/// `a` is an n x n view that potrf() has factored, and `b` is general and n x nrhs. Both may be batches.
template <class T>
event potrs(const queue& q, const const_matrix_view<T>& a, const matrix_view<T>& b,
            detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::potrs_call{"potrs", a, b}, scope);
}

}  // namespace gpublas
