// LU factorization with partial pivoting, and the routines that use its result. Matrices are general and
// dense, in float, double or a complex type. Pivots are 64-bit row indices, counted from 0: step i of the
// factorization interchanges the rows i and pivots[i].
#pragma once

#include <type_traits>

#include "detail/lapack/lu_calls.hpp"
#include "queue.hpp"

#ifndef GPUBLAS_SEPARATE_COMPILATION
#include "detail/lapack/getrf.hpp"
#include "detail/lapack/getri.hpp"
#include "detail/lapack/getrs.hpp"
#include "detail/lapack/laswp.hpp"
#endif

namespace gpublas {
namespace detail {

template <class Index, class Result = event>
using if_pivots = std::enable_if_t<std::is_integral_v<Index>, Result>;

}  // namespace detail

/// LU factorization, in place: P A = L U, where L has a unit diagonal, which is not stored.
/// `a` is m x n and not a batch, and `pivots` has min(m, n) elements. `info` is a 64-bit integer. As in
/// LAPACK it becomes 0, or else the index, counted from 1, of the first zero on the diagonal of U. The
/// factorization is complete in both cases.
template <class T, class Index>
detail::if_pivots<Index> getrf(const queue& q, const matrix_view<T>& a, const vector_view<Index>& pivots,
                               const scalar_view<Index>& info, detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::getrf_call{"getrf", a, pivots, &info.location, nullptr}, scope);
}

/// The same for a batch. `pivots` is a batch too, and `infos` has one element for each entry.
template <class T, class Index>
detail::if_pivots<Index> getrf(const queue& q, const matrix_view<T>& a, const vector_view<Index>& pivots,
                               const vector_view<Index>& infos, detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::getrf_call{"getrf", a, pivots, nullptr, &infos}, scope);
}

/// The same for one matrix, but it waits for the factorization and returns `info`.
template <class T, class Index>
[[nodiscard]] detail::if_pivots<Index, index_t> getrf(const queue& q, const matrix_view<T>& a,
                                                      const vector_view<Index>& pivots) {
  return detail::compute_host_result<index_t>(q, detail::getrf_call{"getrf", a, pivots, nullptr, nullptr});
}

/// LU solve, in place: B = A^-1 B, A^-T B or A^-H B, as `operation` selects.
/// `a` is an n x n view that getrf() has factored with `pivots`, and `b` is n x nrhs. All may be batches.
/// There is no test for a singular A.
template <class T, class Index>
detail::if_pivots<Index> getrs(const queue& q, const const_matrix_view<T>& a,
                               const const_vector_view<Index>& pivots, const matrix_view<T>& b,
                               transposition operation = transposition::none,
                               detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::getrs_call{"getrs", operation, a, pivots, b}, scope);
}

/// Inverse: X = A^-1.
/// `a` is an n x n view that getrf() has factored with `pivots`, and `x` is n x n and must not overlap it.
/// All may be batches. There is no test for a singular A.
template <class T, class Index>
detail::if_pivots<Index> getri(const queue& q, const const_matrix_view<T>& a,
                               const const_vector_view<Index>& pivots, const matrix_view<T>& x,
                               detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::getri_call{"getri", a, pivots, x}, scope);
}

/// Row interchanges, in place: for each i in the given `order`, interchanges the rows first_row + i and
/// pivots[i] of `a`. A pivot that is not a row of `a` is ignored. Both views may be batches.
template <class T, class Index>
detail::if_pivots<Index> laswp(const queue& q, const matrix_view<T>& a,
                               const const_vector_view<Index>& pivots, direction order = direction::forward,
                               index_t first_row = 0, detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::laswp_call{"laswp", a, pivots, order, first_row}, scope);
}

}  // namespace gpublas
