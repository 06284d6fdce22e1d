// Level 1: vector routines.
//
// The vectors of a call have the same size. An element-wise routine also takes batches, and its output may be
// identical to an input but must not otherwise overlap one. A reduction takes no batch. It writes to the
// device scalar `result`, or without one waits and returns the value.
#pragma once

#include "detail/level1/calls.hpp"
#include "queue.hpp"

#ifndef GPUBLAS_SEPARATE_COMPILATION
#include "detail/level1/map.hpp"
#include "detail/level1/reduce.hpp"
#include "detail/level1/rotations.hpp"
#endif

namespace gpublas {
namespace detail {

// An event, if a device scalar of type Stored can hold a Result.
template <class Stored, class Result>
using if_can_hold = std::enable_if_t<can_hold<Stored, Result>, event>;
template <class Index>
using if_index = std::enable_if_t<std::is_integral_v<Index>, event>;
template <class T, class Result>
using if_real = std::enable_if_t<!is_complex(precision_of<T>), Result>;

inline event run_map(const queue& q, const map_call& call, call_scope& scope) {
  return run_call(q, call, scope);
}

inline event reduce_to_device(const queue& q, reduce_call call, const untyped_scalar& result,
                              call_scope& scope) {
  call.result = &result;
  return run_call(q, call, scope);
}

template <class Result>
Result reduce_to_host(const queue& q, reduce_call call) {
  call.host_result_type = get_data_type<Result>();
  return compute_host_result<Result>(q, call);
}

}  // namespace detail

/// y = x.
template <class T>
event copy(const queue& q, const const_vector_view<T>& x, const vector_view<T>& y,
           detail::call_scope&& scope = {}) {
  return detail::run_map(q, {"copy", detail::map_operation::copy, &x, y, {}, {}}, scope);
}

/// Exchanges the elements of x and y.
template <class T>
event swap(  // NOLINT(bugprone-exception-escape): this is the BLAS routine
    const queue& q, const vector_view<T>& x, const vector_view<T>& y, detail::call_scope&& scope = {}) {
  return detail::run_map(q, {"swap", detail::map_operation::swap, &x, y, {}, {}}, scope);
}

/// x[i] = value. x is not read.
template <class T>
event fill(const queue& q, const coefficient_t<T>& value, const vector_view<T>& x,
           detail::call_scope&& scope = {}) {
  return detail::run_map(
      q, {"fill", detail::map_operation::fill, nullptr, x, value, {}, nullptr, {"", "x", ""}}, scope);
}

/// x = alpha x. x is read even if alpha is 0, so an element that is NaN or infinite then becomes NaN.
template <class T>
event scal(const queue& q, const coefficient_t<T>& alpha, const vector_view<T>& x,
           detail::call_scope&& scope = {}) {
  return detail::run_map(
      q, {"scal", detail::map_operation::scale, nullptr, x, alpha, {}, nullptr, {"", "x", ""}}, scope);
}

/// y = alpha x + y. If alpha is 0, x is not read.
template <class T>
event axpy(const queue& q, const coefficient_t<T>& alpha, const const_vector_view<T>& x,
           const vector_view<T>& y, detail::call_scope&& scope = {}) {
  return detail::run_map(q, {"axpy", detail::map_operation::axpby, &x, y, alpha, {1}}, scope);
}

/// y = alpha x + beta y. If alpha is 0, x is not read; if beta is 0, y is not read.
template <class T>
event axpby(const queue& q, const coefficient_t<T>& alpha, const const_vector_view<T>& x,
            const coefficient_t<T>& beta, const vector_view<T>& y, detail::call_scope&& scope = {}) {
  return detail::run_map(q, {"axpby", detail::map_operation::axpby, &x, y, alpha, beta}, scope);
}

/// z[i] = alpha x[i] y[i] + beta z[i]. If alpha is 0, x and y are not read; if beta is 0, z is not read.
template <class T>
event hadamard(const queue& q, const coefficient_t<T>& alpha, const const_vector_view<T>& x,
               const const_vector_view<T>& y, const coefficient_t<T>& beta, const vector_view<T>& z,
               detail::call_scope&& scope = {}) {
  return detail::run_map(
      q, {"hadamard", detail::map_operation::hadamard, &x, z, alpha, beta, &y, {"x", "z", "y"}}, scope);
}

/// Applies a plane rotation: (x, y) = (c x + s y, c y - conj(s) x). The cosine c is real.
template <class T>
event rot(const queue& q, const vector_view<T>& x, const vector_view<T>& y, const coefficient<real_t<T>>& c,
          const coefficient_t<T>& s, detail::call_scope&& scope = {}) {
  return detail::run_map(q, {"rot", detail::map_operation::rotate, &x, y, c, s}, scope);
}

/// Applies a modified plane rotation: (x, y) = (h11 x + h12 y, h21 x + h22 y). T must be real.
/// `param` has the five elements (flag, h11, h21, h12, h22) that rotmg writes, and must not overlap x or y.
template <class T>
detail::if_real<T, event> rotm(const queue& q, const vector_view<T>& x, const vector_view<T>& y,
                               const const_vector_view<T>& param, detail::call_scope&& scope = {}) {
  return detail::run_map(
      q, {"rotm", detail::map_operation::rotate_modified, &x, y, {}, {}, &param, {"x", "y", "param"}}, scope);
}

/// Generates the plane rotation (c, s) that maps (a, b) to (r, 0). The four scalars must be distinct.
/// It overwrites a with r and, if T is real, b with Netlib's z, from which c and s can be reconstructed.
template <class T, class Cosine>
detail::if_can_hold<Cosine, real_t<T>> rotg(const queue& q, const scalar_view<T>& a, const scalar_view<T>& b,
                                            const scalar_view<Cosine>& c, const scalar_view<T>& s,
                                            detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::rotation_call{"rotg", {a.location, b.location, c.location, s.location}},
                          scope);
}

/// Generates the modified plane rotation that zeroes the second element of (sqrt(d1) x1, sqrt(d2) y1). T must
/// be real. It updates d1, d2 and x1, and writes the flag and those elements of H that the flag selects to
/// the five elements of `param`.
template <class T>
detail::if_real<T, event> rotmg(const queue& q, const scalar_view<T>& d1, const scalar_view<T>& d2,
                                const scalar_view<T>& x1, const const_scalar_view<T>& y1,
                                const vector_view<T>& param, detail::call_scope&& scope = {}) {
  return detail::run_call(
      q, detail::rotation_call{"rotmg", {d1.location, d2.location, x1.location, y1.location}, &param}, scope);
}

/// result = the sum of x[i] y[i]. T must be real; complex types have dotu and dotc.
template <class T, class Result>
detail::if_real<T, detail::if_can_hold<Result, scalar_t<T>>> dot(const queue& q,
                                                                 const const_vector_view<T>& x,
                                                                 const const_vector_view<T>& y,
                                                                 const scalar_view<Result>& result,
                                                                 detail::call_scope&& scope = {}) {
  return detail::reduce_to_device(q, {"dot", detail::reduction::dot, x, &y}, result.location, scope);
}
/// Waits for dot and returns its result.
template <class T>
detail::if_real<T, scalar_t<T>> dot(const queue& q, const const_vector_view<T>& x,
                                    const const_vector_view<T>& y) {
  return detail::reduce_to_host<scalar_t<T>>(q, {"dot", detail::reduction::dot, x, &y});
}

/// result = the sum of x[i] y[i], without conjugation.
template <class T, class Result>
detail::if_can_hold<Result, scalar_t<T>> dotu(const queue& q, const const_vector_view<T>& x,
                                              const const_vector_view<T>& y,
                                              const scalar_view<Result>& result,
                                              detail::call_scope&& scope = {}) {
  return detail::reduce_to_device(q, {"dotu", detail::reduction::dot, x, &y}, result.location, scope);
}
/// Waits for dotu and returns its result.
template <class T>
scalar_t<T> dotu(const queue& q, const const_vector_view<T>& x, const const_vector_view<T>& y) {
  return detail::reduce_to_host<scalar_t<T>>(q, {"dotu", detail::reduction::dot, x, &y});
}

/// result = the sum of conj(x[i]) y[i].
template <class T, class Result>
detail::if_can_hold<Result, scalar_t<T>> dotc(const queue& q, const const_vector_view<T>& x,
                                              const const_vector_view<T>& y,
                                              const scalar_view<Result>& result,
                                              detail::call_scope&& scope = {}) {
  return detail::reduce_to_device(q, {"dotc", detail::reduction::dot, conjugated(x), &y}, result.location,
                                  scope);
}
/// Waits for dotc and returns its result.
template <class T>
scalar_t<T> dotc(const queue& q, const const_vector_view<T>& x, const const_vector_view<T>& y) {
  return detail::reduce_to_host<scalar_t<T>>(q, {"dotc", detail::reduction::dot, conjugated(x), &y});
}

/// result = the sum of x[i] y[i], accumulated in double. The device must support double.
inline event dsdot(const queue& q, const const_vector_view<float>& x, const const_vector_view<float>& y,
                   const scalar_view<double>& result, detail::call_scope&& scope = {}) {
  return detail::reduce_to_device(q, {"dsdot", detail::reduction::dot, x, &y, true}, result.location, scope);
}
/// Waits for dsdot and returns its result.
inline double dsdot(const queue& q, const const_vector_view<float>& x, const const_vector_view<float>& y) {
  return detail::reduce_to_host<double>(q, {"dsdot", detail::reduction::dot, x, &y, true});
}

/// result = start + the sum of x[i] y[i], accumulated in double and then rounded. The device must support
/// double.
inline event sdsdot(const queue& q, float start, const const_vector_view<float>& x,
                    const const_vector_view<float>& y, const scalar_view<float>& result,
                    detail::call_scope&& scope = {}) {
  return detail::reduce_to_device(
      q, {"sdsdot", detail::reduction::dot, x, &y, true, {detail::convert_to_complex_double(start)}},
      result.location, scope);
}
/// Waits for sdsdot and returns its result.
inline float sdsdot(const queue& q, float start, const const_vector_view<float>& x,
                    const const_vector_view<float>& y) {
  return detail::reduce_to_host<float>(
      q, {"sdsdot", detail::reduction::dot, x, &y, true, {detail::convert_to_complex_double(start)}});
}

/// result = the Euclidean norm of x. No intermediate value overflows or underflows unless the result does.
template <class T, class Result>
detail::if_can_hold<Result, real_t<T>> nrm2(const queue& q, const const_vector_view<T>& x,
                                            const scalar_view<Result>& result,
                                            detail::call_scope&& scope = {}) {
  return detail::reduce_to_device(q, {"nrm2", detail::reduction::norm, x}, result.location, scope);
}
/// Waits for nrm2 and returns its result.
template <class T>
real_t<T> nrm2(const queue& q, const const_vector_view<T>& x) {
  return detail::reduce_to_host<real_t<T>>(q, {"nrm2", detail::reduction::norm, x});
}

/// result = the sum of |re(x[i])| + |im(x[i])|.
template <class T, class Result>
detail::if_can_hold<Result, real_t<T>> asum(const queue& q, const const_vector_view<T>& x,
                                            const scalar_view<Result>& result,
                                            detail::call_scope&& scope = {}) {
  return detail::reduce_to_device(q, {"asum", detail::reduction::absolute_sum, x}, result.location, scope);
}
/// Waits for asum and returns its result.
template <class T>
real_t<T> asum(const queue& q, const const_vector_view<T>& x) {
  return detail::reduce_to_host<real_t<T>>(q, {"asum", detail::reduction::absolute_sum, x});
}

/// result = the sum of x[i].
template <class T, class Result>
detail::if_can_hold<Result, scalar_t<T>> sum(const queue& q, const const_vector_view<T>& x,
                                             const scalar_view<Result>& result,
                                             detail::call_scope&& scope = {}) {
  return detail::reduce_to_device(q, {"sum", detail::reduction::sum, x}, result.location, scope);
}
/// Waits for sum and returns its result.
template <class T>
scalar_t<T> sum(const queue& q, const const_vector_view<T>& x) {
  return detail::reduce_to_host<scalar_t<T>>(q, {"sum", detail::reduction::sum, x});
}

/// result = the index of the first NaN, or else of the first maximum of |re(x[i])| + |im(x[i])|.
/// The index is zero-based and has 64 bits. It is 0 if x is empty.
template <class T, class Index>
detail::if_index<Index> iamax(const queue& q, const const_vector_view<T>& x, const scalar_view<Index>& result,
                              detail::call_scope&& scope = {}) {
  return detail::reduce_to_device(q, {"iamax", detail::reduction::max_magnitude, x}, result.location, scope);
}
/// Waits for iamax and returns its result.
template <class T>
index_t iamax(const queue& q, const const_vector_view<T>& x) {
  return detail::reduce_to_host<index_t>(q, {"iamax", detail::reduction::max_magnitude, x});
}

/// result = the index of the first NaN, or else of the first minimum of |re(x[i])| + |im(x[i])|.
/// The index is zero-based and has 64 bits. It is 0 if x is empty.
template <class T, class Index>
detail::if_index<Index> iamin(const queue& q, const const_vector_view<T>& x, const scalar_view<Index>& result,
                              detail::call_scope&& scope = {}) {
  return detail::reduce_to_device(q, {"iamin", detail::reduction::min_magnitude, x}, result.location, scope);
}
/// Waits for iamin and returns its result.
template <class T>
index_t iamin(const queue& q, const const_vector_view<T>& x) {
  return detail::reduce_to_host<index_t>(q, {"iamin", detail::reduction::min_magnitude, x});
}

/// result = the index of the first NaN, or else of the first maximum of x[i]. T must be real.
/// The index is zero-based and has 64 bits. It is 0 if x is empty.
template <class T, class Index>
detail::if_real<T, detail::if_index<Index>> imax(const queue& q, const const_vector_view<T>& x,
                                                 const scalar_view<Index>& result,
                                                 detail::call_scope&& scope = {}) {
  return detail::reduce_to_device(q, {"imax", detail::reduction::max_value, x}, result.location, scope);
}
/// Waits for imax and returns its result.
template <class T>
detail::if_real<T, index_t> imax(const queue& q, const const_vector_view<T>& x) {
  return detail::reduce_to_host<index_t>(q, {"imax", detail::reduction::max_value, x});
}

/// result = the index of the first NaN, or else of the first minimum of x[i]. T must be real.
/// The index is zero-based and has 64 bits. It is 0 if x is empty.
template <class T, class Index>
detail::if_real<T, detail::if_index<Index>> imin(const queue& q, const const_vector_view<T>& x,
                                                 const scalar_view<Index>& result,
                                                 detail::call_scope&& scope = {}) {
  return detail::reduce_to_device(q, {"imin", detail::reduction::min_value, x}, result.location, scope);
}
/// Waits for imin and returns its result.
template <class T>
detail::if_real<T, index_t> imin(const queue& q, const const_vector_view<T>& x) {
  return detail::reduce_to_host<index_t>(q, {"imin", detail::reduction::min_value, x});
}

}  // namespace gpublas
