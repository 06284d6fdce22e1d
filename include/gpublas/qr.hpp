// QR factorization in LAPACK's Householder form, and the routines that use it. Matrices are general and
// dense, in float, double or a complex type. Q = H_0 H_1 ... H_(k-1), where H_i = I - tau[i] v v^H. The
// vector v has zeros before index i and a one there, and the rest of it is column i of A below the diagonal.
#pragma once

#include <type_traits>

#include "detail/lapack/qr_calls.hpp"
#include "queue.hpp"

#ifndef GPUBLAS_SEPARATE_COMPILATION
#include "detail/lapack/gels.hpp"
#include "detail/lapack/geqrf.hpp"
#include "detail/lapack/orgqr.hpp"
#include "detail/lapack/ormqr.hpp"
#endif

namespace gpublas {

/// QR factorization, in place: A = Q R. R replaces the upper triangle of `a`, and has a real diagonal.
/// `a` is m x n, and `tau` has min(m, n) elements. Both may be batches, with the same entry count.
template <class T>
event geqrf(const queue& q, const matrix_view<T>& a, const vector_view<T>& tau,
            detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::geqrf_call{"geqrf", a, tau}, scope);
}

/// Product with Q, in place: C = op(Q) C if `q_side` is left, or else C = C op(Q). `operation` selects Q, Q^T
/// or Q^H. `c` is m x n. `a` has m rows on the left and n rows on the right, and its first k columns hold
/// reflectors from geqrf(), where k is the size of `tau`. None may be a batch.
template <class T>
event ormqr(const queue& q, side q_side, transposition operation, const const_matrix_view<T>& a,
            const const_vector_view<T>& tau, const matrix_view<T>& c, detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::ormqr_call{"ormqr", q_side, operation, a, tau, c}, scope);
}

/// Forms Q, in place: replaces the m x n matrix `a` with the first n columns of Q. Its first k columns hold
/// reflectors from geqrf(), where k is the size of `tau` and k <= n <= m. Neither may be a batch.
template <class T>
event orgqr(const queue& q, const matrix_view<T>& a, const const_vector_view<T>& tau,
            detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::orgqr_call{"orgqr", a, tau}, scope);
}

/// Least squares, in place, for an m x n matrix `a` of full rank. `b` has max(m, n) rows, of which the first
/// m hold the right-hand sides, and the solution X replaces the first n. Neither may be a batch.
/// If m >= n, each column x minimizes |A x - b|, and the rows of `b` below it have the norm of its residual.
/// `a` is overwritten as by geqrf(). If m < n, x is the solution of A x = b with the least norm, and
/// adjoint(a) is overwritten as by geqrf().
/// `info` is a 64-bit integer. As in LAPACK it becomes 0, or else the index, counted from 1, of the first
/// zero on the diagonal of R, and `b` then holds no solution. If all of A is zero, `b` and `info` become 0.
template <class T, class Index>
std::enable_if_t<std::is_integral_v<Index>, event> gels(const queue& q, const matrix_view<T>& a,
                                                        const matrix_view<T>& b,
                                                        const scalar_view<Index>& info,
                                                        detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::gels_call{"gels", a, b, &info.location}, scope);
}

/// The same, but it waits for the solution and returns `info`.
template <class T>
index_t gels(const queue& q, const matrix_view<T>& a, const matrix_view<T>& b) {
  return detail::compute_host_result<index_t>(q, detail::gels_call{"gels", a, b, nullptr});
}

}  // namespace gpublas
