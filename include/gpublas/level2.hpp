// Matrix-vector routines. The matrix view specifies the storage, the triangle and any transposition, so the
// BLAS names differ only in what they require of it. An output must not overlap an input. All routines except
// the triangular ones accept batches, in which an input that is not a batch is shared by all entries.
#pragma once

#include "detail/level2/calls.hpp"
#include "queue.hpp"
#include "structure.hpp"

#ifndef GPUBLAS_SEPARATE_COMPILATION
#include "detail/level2/gemv.hpp"
#include "detail/level2/rank_update.hpp"
#include "detail/level2/trsv.hpp"
#endif

namespace gpublas {

/// y = alpha A x + beta y.
/// `a` is an m x n view with any structure and storage, `x` has n elements and `y` has m.
/// If `beta` is 0, `y` need not be initialized.
template <class T>
event gemv(const queue& q, const coefficient_t<T>& alpha, const const_matrix_view<T>& a,
           const const_vector_view<T>& x, const coefficient_t<T>& beta, const vector_view<T>& y,
           detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::gemv_call{"gemv", {}, alpha, a, x, beta, y}, scope);
}

/// y = alpha A x + beta y, for a band matrix A.
/// `a` is an m x n banded() view, `x` has n elements and `y` has m.
/// If `beta` is 0, `y` need not be initialized.
template <class T>
event gbmv(const queue& q, const coefficient_t<T>& alpha, const const_matrix_view<T>& a,
           const const_vector_view<T>& x, const coefficient_t<T>& beta, const vector_view<T>& y,
           detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::gemv_call{"gbmv", {std::nullopt, storage::band}, alpha, a, x, beta, y},
                          scope);
}

/// y = alpha A x + beta y, for a symmetric matrix A.
/// `a` is an n x n symmetric() view in any storage. `x` and `y` have n elements.
/// If `beta` is 0, `y` need not be initialized.
template <class T>
event symv(const queue& q, const coefficient_t<T>& alpha, const const_matrix_view<T>& a,
           const const_vector_view<T>& x, const coefficient_t<T>& beta, const vector_view<T>& y,
           detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::gemv_call{"symv", {structure::symmetric}, alpha, a, x, beta, y}, scope);
}

/// y = alpha A x + beta y, for a symmetric band matrix A.
/// `a` is an n x n symmetric() view that is banded(). `x` and `y` have n elements.
/// If `beta` is 0, `y` need not be initialized.
template <class T>
event sbmv(const queue& q, const coefficient_t<T>& alpha, const const_matrix_view<T>& a,
           const const_vector_view<T>& x, const coefficient_t<T>& beta, const vector_view<T>& y,
           detail::call_scope&& scope = {}) {
  return detail::run_call(
      q, detail::gemv_call{"sbmv", {structure::symmetric, storage::band}, alpha, a, x, beta, y}, scope);
}

/// y = alpha A x + beta y, for a packed symmetric matrix A.
/// `a` is an n x n symmetric() view that is packed(). `x` and `y` have n elements.
/// If `beta` is 0, `y` need not be initialized.
template <class T>
event spmv(const queue& q, const coefficient_t<T>& alpha, const const_matrix_view<T>& a,
           const const_vector_view<T>& x, const coefficient_t<T>& beta, const vector_view<T>& y,
           detail::call_scope&& scope = {}) {
  return detail::run_call(
      q, detail::gemv_call{"spmv", {structure::symmetric, storage::packed}, alpha, a, x, beta, y}, scope);
}

/// y = alpha A x + beta y, for a Hermitian matrix A.
/// `a` is an n x n hermitian() view in any storage. `x` and `y` have n elements.
/// If `beta` is 0, `y` need not be initialized. The imaginary parts of the diagonal are ignored.
template <class T>
event hemv(const queue& q, const coefficient_t<T>& alpha, const const_matrix_view<T>& a,
           const const_vector_view<T>& x, const coefficient_t<T>& beta, const vector_view<T>& y,
           detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::gemv_call{"hemv", {structure::hermitian}, alpha, a, x, beta, y}, scope);
}

/// y = alpha A x + beta y, for a Hermitian band matrix A.
/// `a` is an n x n hermitian() view that is banded(). `x` and `y` have n elements.
/// If `beta` is 0, `y` need not be initialized. The imaginary parts of the diagonal are ignored.
template <class T>
event hbmv(const queue& q, const coefficient_t<T>& alpha, const const_matrix_view<T>& a,
           const const_vector_view<T>& x, const coefficient_t<T>& beta, const vector_view<T>& y,
           detail::call_scope&& scope = {}) {
  return detail::run_call(
      q, detail::gemv_call{"hbmv", {structure::hermitian, storage::band}, alpha, a, x, beta, y}, scope);
}

/// y = alpha A x + beta y, for a packed Hermitian matrix A.
/// `a` is an n x n hermitian() view that is packed(). `x` and `y` have n elements.
/// If `beta` is 0, `y` need not be initialized. The imaginary parts of the diagonal are ignored.
template <class T>
event hpmv(const queue& q, const coefficient_t<T>& alpha, const const_matrix_view<T>& a,
           const const_vector_view<T>& x, const coefficient_t<T>& beta, const vector_view<T>& y,
           detail::call_scope&& scope = {}) {
  return detail::run_call(
      q, detail::gemv_call{"hpmv", {structure::hermitian, storage::packed}, alpha, a, x, beta, y}, scope);
}

/// x = A x, for a triangular matrix A.
/// `a` is an n x n triangular() view in any storage, and `x` has n elements. Neither may be a batch.
template <class T>
event trmv(const queue& q, const const_matrix_view<T>& a, const vector_view<T>& x,
           detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::trmv_call{{"trmv", std::nullopt, a, x}}, scope);
}

/// x = A x, for a triangular band matrix A.
/// `a` is an n x n triangular() view that is banded(), and `x` has n elements. Neither may be a batch.
template <class T>
event tbmv(const queue& q, const const_matrix_view<T>& a, const vector_view<T>& x,
           detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::trmv_call{{"tbmv", storage::band, a, x}}, scope);
}

/// x = A x, for a packed triangular matrix A.
/// `a` is an n x n triangular() view that is packed(), and `x` has n elements. Neither may be a batch.
template <class T>
event tpmv(const queue& q, const const_matrix_view<T>& a, const vector_view<T>& x,
           detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::trmv_call{{"tpmv", storage::packed, a, x}}, scope);
}

/// x = A^-1 x, for a triangular matrix A.
/// `a` is an n x n triangular() view in any storage, and `x` has n elements. Neither may be a batch.
/// There is no test for singularity: a zero on the diagonal gives infinities or NaNs.
template <class T>
event trsv(const queue& q, const const_matrix_view<T>& a, const vector_view<T>& x,
           detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::trsv_call{{"trsv", std::nullopt, a, x}}, scope);
}

/// x = A^-1 x, for a triangular band matrix A.
/// `a` is an n x n triangular() view that is banded(), and `x` has n elements. Neither may be a batch.
/// There is no test for singularity: a zero on the diagonal gives infinities or NaNs.
template <class T>
event tbsv(const queue& q, const const_matrix_view<T>& a, const vector_view<T>& x,
           detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::trsv_call{{"tbsv", storage::band, a, x}}, scope);
}

/// x = A^-1 x, for a packed triangular matrix A.
/// `a` is an n x n triangular() view that is packed(), and `x` has n elements. Neither may be a batch.
/// There is no test for singularity: a zero on the diagonal gives infinities or NaNs.
template <class T>
event tpsv(const queue& q, const const_matrix_view<T>& a, const vector_view<T>& x,
           detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::trsv_call{{"tpsv", storage::packed, a, x}}, scope);
}

/// A += alpha x y^T.
/// `a` is a general m x n view, `x` has m elements and `y` has n.
template <class T>
event ger(const queue& q, const coefficient_t<T>& alpha, const const_vector_view<T>& x,
          const const_vector_view<T>& y, const matrix_view<T>& a, detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::rank_update_call{"ger", {structure::general}, 1, alpha, x, y, a}, scope);
}

/// A += alpha x y^T, like ger().
/// `a` is a general m x n view, `x` has m elements and `y` has n.
template <class T>
event geru(const queue& q, const coefficient_t<T>& alpha, const const_vector_view<T>& x,
           const const_vector_view<T>& y, const matrix_view<T>& a, detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::rank_update_call{"geru", {structure::general}, 1, alpha, x, y, a},
                          scope);
}

/// A += alpha x y^H.
/// `a` is a general m x n view, `x` has m elements and `y` has n.
template <class T>
event gerc(const queue& q, const coefficient_t<T>& alpha, const const_vector_view<T>& x,
           const const_vector_view<T>& y, const matrix_view<T>& a, detail::call_scope&& scope = {}) {
  return detail::run_call(
      q, detail::rank_update_call{"gerc", {structure::general}, 1, alpha, x, conjugated(y), a}, scope);
}

/// A += alpha x x^T, for a symmetric matrix A.
/// `a` is an n x n symmetric() view in any storage. `x` has n elements.
/// Only the stored triangle is updated.
template <class T>
event syr(const queue& q, const coefficient_t<T>& alpha, const const_vector_view<T>& x,
          const matrix_view<T>& a, detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::rank_update_call{"syr", {structure::symmetric}, 1, alpha, x, x, a},
                          scope);
}

/// A += alpha x x^T, for a packed symmetric matrix A.
/// `a` is an n x n symmetric() view that is packed(). `x` has n elements.
/// Only the stored triangle is updated.
template <class T>
event spr(const queue& q, const coefficient_t<T>& alpha, const const_vector_view<T>& x,
          const matrix_view<T>& a, detail::call_scope&& scope = {}) {
  return detail::run_call(
      q, detail::rank_update_call{"spr", {structure::symmetric, storage::packed}, 1, alpha, x, x, a}, scope);
}

/// A += alpha x x^H, for a Hermitian matrix A and a real `alpha`.
/// `a` is an n x n hermitian() view in any storage. `x` has n elements.
/// Only the stored triangle is updated. Unless `alpha` is 0, the diagonal becomes real.
template <class T>
event her(const queue& q, const coefficient<real_t<T>>& alpha, const const_vector_view<T>& x,
          const matrix_view<T>& a, detail::call_scope&& scope = {}) {
  return detail::run_call(
      q, detail::rank_update_call{"her", {structure::hermitian}, 1, alpha, x, conjugated(x), a}, scope);
}

/// A += alpha x x^H, for a packed Hermitian matrix A and a real `alpha`.
/// `a` is an n x n hermitian() view that is packed(). `x` has n elements.
/// Only the stored triangle is updated. Unless `alpha` is 0, the diagonal becomes real.
template <class T>
event hpr(const queue& q, const coefficient<real_t<T>>& alpha, const const_vector_view<T>& x,
          const matrix_view<T>& a, detail::call_scope&& scope = {}) {
  return detail::run_call(
      q,
      detail::rank_update_call{"hpr", {structure::hermitian, storage::packed}, 1, alpha, x, conjugated(x), a},
      scope);
}

/// A += alpha x y^T + alpha y x^T, for a symmetric matrix A.
/// `a` is an n x n symmetric() view in any storage. `x` and `y` have n elements.
/// Only the stored triangle is updated.
template <class T>
event syr2(const queue& q, const coefficient_t<T>& alpha, const const_vector_view<T>& x,
           const const_vector_view<T>& y, const matrix_view<T>& a, detail::call_scope&& scope = {}) {
  return detail::run_call(q, detail::rank_update_call{"syr2", {structure::symmetric}, 2, alpha, x, y, a},
                          scope);
}

/// A += alpha x y^T + alpha y x^T, for a packed symmetric matrix A.
/// `a` is an n x n symmetric() view that is packed(). `x` and `y` have n elements.
/// Only the stored triangle is updated.
template <class T>
event spr2(const queue& q, const coefficient_t<T>& alpha, const const_vector_view<T>& x,
           const const_vector_view<T>& y, const matrix_view<T>& a, detail::call_scope&& scope = {}) {
  return detail::run_call(
      q, detail::rank_update_call{"spr2", {structure::symmetric, storage::packed}, 2, alpha, x, y, a}, scope);
}

/// A += alpha x y^H + conj(alpha) y x^H, for a Hermitian matrix A.
/// `a` is an n x n hermitian() view in any storage. `x` and `y` have n elements.
/// Only the stored triangle is updated. Unless `alpha` is 0, the diagonal becomes real.
template <class T>
event her2(const queue& q, const coefficient_t<T>& alpha, const const_vector_view<T>& x,
           const const_vector_view<T>& y, const matrix_view<T>& a, detail::call_scope&& scope = {}) {
  return detail::run_call(
      q, detail::rank_update_call{"her2", {structure::hermitian}, 2, alpha, x, conjugated(y), a}, scope);
}

/// A += alpha x y^H + conj(alpha) y x^H, for a packed Hermitian matrix A.
/// `a` is an n x n hermitian() view that is packed(). `x` and `y` have n elements.
/// Only the stored triangle is updated. Unless `alpha` is 0, the diagonal becomes real.
template <class T>
event hpr2(const queue& q, const coefficient_t<T>& alpha, const const_vector_view<T>& x,
           const const_vector_view<T>& y, const matrix_view<T>& a, detail::call_scope&& scope = {}) {
  return detail::run_call(q,
                          detail::rank_update_call{
                              "hpr2", {structure::hermitian, storage::packed}, 2, alpha, x, conjugated(y), a},
                          scope);
}

}  // namespace gpublas
