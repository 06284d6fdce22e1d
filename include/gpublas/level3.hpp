// Matrix-matrix routines. Views carry the triangle and any transposition, and must be dense. All routines
// take batches: the output sets the entry count, and an input that is not a batch is shared by all entries.
// An output must not overlap an input. Routines return without waiting.
#pragma once

#include <type_traits>

#include "detail/level3/calls.hpp"
#include "epilogue.hpp"
#include "queue.hpp"
#include "structure.hpp"

#ifndef GPUBLAS_SEPARATE_COMPILATION
#include "detail/gemm/driver.hpp"
#include "detail/level3/symm.hpp"
#include "detail/level3/syrk.hpp"
#include "detail/level3/trmm.hpp"
#include "detail/level3/trsm.hpp"
#endif

namespace gpublas {
namespace detail {

// `call` with a fused epilogue. `bias_term` may be null.
template <class T>
gemm_call add_epilogue(gemm_call call, const bias<T>* bias_term, activation function) {
  call.bias = bias_term != nullptr ? &bias_term->values : nullptr;
  call.is_bias_per_row = bias_term != nullptr && bias_term->per_row;
  call.activation = function;
  return call;
}

// C has the precision of A and B, or float if they are half or bfloat16.
template <class In, class Out>
using if_product = std::enable_if_t<std::is_same_v<Out, In> || std::is_same_v<Out, scalar_t<In>>, event>;
template <class In, class Out>
using if_real_product = std::enable_if_t<!is_complex(precision_of<In>), if_product<In, Out>>;

}  // namespace detail

/// General matrix product: C = alpha A B + beta C.
/// `a` is m x k, `b` is k x n and `c` is m x n. One of the three may be symmetric, Hermitian or triangular.
/// `c` has the type of the inputs, or float if they are half or bfloat16. If `beta` is 0, `c` is not read.
template <class In, class Out>
detail::if_product<In, Out> gemm(const queue& q, const coefficient_t<In>& alpha,
                                 const const_matrix_view<In>& a, const const_matrix_view<In>& b,
                                 const coefficient_t<In>& beta, const matrix_view<Out>& c,
                                 detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::gemm_call{"gemm", a, b, c, alpha, beta}, scope);
}

/// C = function(alpha A B + beta C + bias), rounded once, for real types.
/// `bias_term` is row_bias() of m values or col_bias() of n values. All entries of a batch share it.
template <class In, class Out>
detail::if_real_product<In, Out> gemm(const queue& q, const coefficient_t<In>& alpha,
                                      const const_matrix_view<In>& a, const const_matrix_view<In>& b,
                                      const coefficient_t<In>& beta, const matrix_view<Out>& c,
                                      const bias<Out>& bias_term, activation function = activation::none,
                                      detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::add_epilogue({"gemm", a, b, c, alpha, beta}, &bias_term, function),
                          scope);
}

/// C = function(alpha A B + beta C), rounded once, for real types.
template <class In, class Out>
detail::if_real_product<In, Out> gemm(const queue& q, const coefficient_t<In>& alpha,
                                      const const_matrix_view<In>& a, const const_matrix_view<In>& b,
                                      const coefficient_t<In>& beta, const matrix_view<Out>& c,
                                      activation function, detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::add_epilogue<Out>({"gemm", a, b, c, alpha, beta}, nullptr, function),
                          scope);
}

/// C = alpha A B + beta C, in only the triangle that `c` stores.
/// `a` is n x k and `b` is k x n, both general. `c` is an n x n symmetric, Hermitian or triangular view,
/// without a unit diagonal.
template <class In, class Out>
detail::if_product<In, Out> gemmt(const queue& q, const coefficient_t<In>& alpha,
                                  const const_matrix_view<In>& a, const const_matrix_view<In>& b,
                                  const coefficient_t<In>& beta, const matrix_view<Out>& c,
                                  detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::gemmt_call{{"gemmt", a, b, c, alpha, beta}}, scope);
}

/// Symmetric matrix product: C = alpha A B + beta C if `a_side` is left, or else C = alpha B A + beta C.
/// `b` and `c` are general and m x n. `a` is a symmetric view, m x m on the left and n x n on the right.
template <class T>
event symm(const queue& q, side a_side, const coefficient_t<T>& alpha, const const_matrix_view<T>& a,
           const const_matrix_view<T>& b, const coefficient_t<T>& beta, const matrix_view<T>& c,
           detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::symm_call{"symm", structure::symmetric, a_side, alpha, a, b, beta, c},
                          scope);
}

/// Hermitian matrix product: the same as symm(), where `a` is a Hermitian view.
template <class T>
event hemm(const queue& q, side a_side, const coefficient_t<T>& alpha, const const_matrix_view<T>& a,
           const const_matrix_view<T>& b, const coefficient_t<T>& beta, const matrix_view<T>& c,
           detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::symm_call{"hemm", structure::hermitian, a_side, alpha, a, b, beta, c},
                          scope);
}

/// Symmetric rank-k update: C = alpha A A^T + beta C.
/// `a` is general and n x k. `c` is an n x n symmetric view; only its triangle is accessed.
template <class T>
event syrk(const queue& q, const coefficient_t<T>& alpha, const const_matrix_view<T>& a,
           const coefficient_t<T>& beta, const matrix_view<T>& c, detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::syrk_call{"syrk", structure::symmetric, alpha, a, nullptr, beta, c},
                          scope);
}

/// Hermitian rank-k update: C = alpha A A^H + beta C, where `alpha` and `beta` are real.
/// `a` is general and n x k. `c` is an n x n Hermitian view; only its triangle is accessed.
template <class T>
event herk(const queue& q, const coefficient<real_t<T>>& alpha, const const_matrix_view<T>& a,
           const coefficient<real_t<T>>& beta, const matrix_view<T>& c, detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::syrk_call{"herk", structure::hermitian, alpha, a, nullptr, beta, c},
                          scope);
}

/// Symmetric rank-2k update: C = alpha A B^T + alpha B A^T + beta C.
/// `a` and `b` are general and n x k. `c` is an n x n symmetric view; only its triangle is accessed.
template <class T>
event syr2k(const queue& q, const coefficient_t<T>& alpha, const const_matrix_view<T>& a,
            const const_matrix_view<T>& b, const coefficient_t<T>& beta, const matrix_view<T>& c,
            detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::syrk_call{"syr2k", structure::symmetric, alpha, a, &b, beta, c}, scope);
}

/// Hermitian rank-2k update: C = alpha A B^H + conj(alpha) B A^H + beta C, where `beta` is real.
/// `a` and `b` are general and n x k. `c` is an n x n Hermitian view; only its triangle is accessed.
template <class T>
event her2k(const queue& q, const coefficient_t<T>& alpha, const const_matrix_view<T>& a,
            const const_matrix_view<T>& b, const coefficient<real_t<T>>& beta, const matrix_view<T>& c,
            detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::syrk_call{"her2k", structure::hermitian, alpha, a, &b, beta, c}, scope);
}

/// Triangular matrix product, in place: B = alpha A B if `a_side` is left, or else B = alpha B A.
/// `b` is general and m x n. `a` is a triangular view, m x m on the left and n x n on the right.
template <class T>
event trmm(const queue& q, side a_side, const coefficient_t<T>& alpha, const const_matrix_view<T>& a,
           const matrix_view<T>& b, detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::trmm_call{{"trmm", a_side, alpha, a, b}}, scope);
}

/// Triangular solve, in place: B = alpha A^-1 B if `a_side` is left, or else B = alpha B A^-1.
/// `b` is general and m x n. `a` is a triangular view, m x m on the left and n x n on the right. There is no
/// test for a singular A.
template <class T>
event trsm(const queue& q, side a_side, const coefficient_t<T>& alpha, const const_matrix_view<T>& a,
           const matrix_view<T>& b, detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::trsm_call{{"trsm", a_side, alpha, a, b}}, scope);
}

}  // namespace gpublas
