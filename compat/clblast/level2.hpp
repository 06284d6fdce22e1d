// CLBlast's matrix-vector routines. A view specifies its storage scheme, so a few gpublas routines implement
// them all.
#pragma once

#include "call.hpp"

namespace gpublas::compat {

template <class T, class Scalar>
void enqueue_gemv(clblast_call<T>& call, Scalar alpha, const matrix_view<T>& a, const operand& x, Scalar beta,
                  const operand& y) {
  const auto x_view = call.make_vector(x, a.cols()), y_view = call.make_vector(y, a.rows());
  call.return_event(gemv(call.q, to_scalar(alpha), a, x_view, to_scalar(beta), y_view));
}

// The arguments that describe a square matrix of order n.
struct square_operand {
  operand a;
  clblast::Layout layout;
  clblast::Triangle triangle;
  size_t n;
  gpublas::storage storage = storage::dense;
  size_t bandwidth = 0;

  template <class T>
  matrix_view<T> make_view(clblast_call<T>& call, structure matrix_structure,
                           clblast::Diagonal diagonal = clblast::Diagonal::kNonUnit) const {
    return call.make_matrix(a,
                            make_square(layout, matrix_structure, triangle, n, storage, bandwidth, diagonal));
  }
};

// For real types, Hermitian means symmetric.
template <class T>
StatusCode run_hermitian_mv(T alpha, const square_operand& a, const operand& x, T beta, const operand& y,
                            QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    enqueue_gemv(call, alpha, a.make_view(call, structure::hermitian), x, beta, y);
  });
}

template <class T, bool IsSolve>
StatusCode run_triangular_mv(const square_operand& a, clblast::Transpose transpose,
                             clblast::Diagonal diagonal, const operand& x, QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    const auto a_view =
        apply_op(convert_flag<blas_op>(transpose), a.make_view(call, structure::triangular, diagonal));
    call.return_event(IsSolve ? trsv(call.q, a_view, call.make_vector(x, a.n))
                              : trmv(call.q, a_view, call.make_vector(x, a.n)));
  });
}

template <class T, class Real>
StatusCode run_rank_1_update(Real alpha, const operand& x, const square_operand& a, QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    const auto a_view = a.make_view(call, structure::hermitian);
    call.return_event(her(call.q, to_scalar(alpha), call.make_vector(x, a.n), a_view));
  });
}

template <class T>
StatusCode run_rank_2_update(T alpha, const operand& x, const operand& y, const square_operand& a,
                             QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    const auto a_view = a.make_view(call, structure::hermitian);
    const auto x_view = call.make_vector(x, a.n), y_view = call.make_vector(y, a.n);
    call.return_event(her2(call.q, to_scalar(alpha), x_view, y_view, a_view));
  });
}

template <class T, bool Conjugate>
StatusCode run_outer_product(clblast::Layout layout, size_t m, size_t n, T alpha, const operand& x,
                             const operand& y, const operand& a, QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    const auto a_view = call.make_matrix(a, layout, m, n);
    const auto x_view = call.make_vector(x, m), y_view = call.make_vector(y, n);
    call.return_event(ger(call.q, to_scalar(alpha), x_view, Conjugate ? conjugated(y_view) : y_view, a_view));
  });
}

}  // namespace gpublas::compat

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a routine's name

// The symmetric and Hermitian matrix-vector products, in dense, band and packed storage.
#define DEFINE_DENSE_MV(Name)                                                                          \
  template <class T>                                                                                   \
  StatusCode Name(Layout layout, Triangle triangle, size_t n, T alpha, OPERAND(a), OPERAND(x), T beta, \
                  OPERAND(y), QUEUE_AND_EVENT) {                                                       \
    return run_hermitian_mv(alpha, {MAKE_OPERAND(a), layout, triangle, n}, MAKE_OPERAND(x), beta,      \
                            MAKE_OPERAND(y), queue, event);                                            \
  }
#define DEFINE_BAND_MV(Name)                                                                             \
  template <class T>                                                                                     \
  StatusCode Name(Layout layout, Triangle triangle, size_t n, size_t k, T alpha, OPERAND(a), OPERAND(x), \
                  T beta, OPERAND(y), QUEUE_AND_EVENT) {                                                 \
    return run_hermitian_mv(alpha, {MAKE_OPERAND(a), layout, triangle, n, gb::storage::band, k},         \
                            MAKE_OPERAND(x), beta, MAKE_OPERAND(y), queue, event);                       \
  }
#define DEFINE_PACKED_MV(Name)                                                                     \
  template <class T>                                                                               \
  StatusCode Name(Layout layout, Triangle triangle, size_t n, T alpha, cl_mem a, size_t a_offset,  \
                  OPERAND(x), T beta, OPERAND(y), QUEUE_AND_EVENT) {                               \
    return run_hermitian_mv(alpha, {{'a', a, a_offset}, layout, triangle, n, gb::storage::packed}, \
                            MAKE_OPERAND(x), beta, MAKE_OPERAND(y), queue, event);                 \
  }

#define DEFINE_TRIANGULAR_MV(Dense, Band, Packed, is_solve)                                               \
  template <class T>                                                                                      \
  StatusCode Dense(Layout layout, Triangle triangle, Transpose transpose, Diagonal diagonal, size_t n,    \
                   OPERAND(a), OPERAND(x), QUEUE_AND_EVENT) {                                             \
    return run_triangular_mv<T, is_solve>({MAKE_OPERAND(a), layout, triangle, n}, transpose, diagonal,    \
                                          MAKE_OPERAND(x), queue, event);                                 \
  }                                                                                                       \
  template <class T>                                                                                      \
  StatusCode Band(Layout layout, Triangle triangle, Transpose transpose, Diagonal diagonal, size_t n,     \
                  size_t k, OPERAND(a), OPERAND(x), QUEUE_AND_EVENT) {                                    \
    return run_triangular_mv<T, is_solve>({MAKE_OPERAND(a), layout, triangle, n, gb::storage::band, k},   \
                                          transpose, diagonal, MAKE_OPERAND(x), queue, event);            \
  }                                                                                                       \
  template <class T>                                                                                      \
  StatusCode Packed(Layout layout, Triangle triangle, Transpose transpose, Diagonal diagonal, size_t n,   \
                    cl_mem a, size_t a_offset, OPERAND(x), QUEUE_AND_EVENT) {                             \
    return run_triangular_mv<T, is_solve>({{'a', a, a_offset}, layout, triangle, n, gb::storage::packed}, \
                                          transpose, diagonal, MAKE_OPERAND(x), queue, event);            \
  }

#define DEFINE_OUTER_PRODUCT(Name, conjugate)                                                     \
  template <class T>                                                                              \
  StatusCode Name(Layout layout, size_t m, size_t n, T alpha, OPERAND(x), OPERAND(y), OPERAND(a), \
                  QUEUE_AND_EVENT) {                                                              \
    return run_outer_product<T, conjugate>(layout, m, n, alpha, MAKE_OPERAND(x), MAKE_OPERAND(y), \
                                           MAKE_OPERAND(a), queue, event);                        \
  }

// In the rank-1 updates, T is the type of alpha, which is real, and Element is the type of x and A.
#define DEFINE_RANK_UPDATES(Dense, Packed, Element)                                                          \
  template <class T>                                                                                         \
  StatusCode Dense(Layout layout, Triangle triangle, size_t n, T alpha, OPERAND(x), OPERAND(a),              \
                   QUEUE_AND_EVENT) {                                                                        \
    return run_rank_1_update<Element>(alpha, MAKE_OPERAND(x), {MAKE_OPERAND(a), layout, triangle, n}, queue, \
                                      event);                                                                \
  }                                                                                                          \
  template <class T>                                                                                         \
  StatusCode Packed(Layout layout, Triangle triangle, size_t n, T alpha, OPERAND(x), cl_mem a,               \
                    size_t a_offset, QUEUE_AND_EVENT) {                                                      \
    return run_rank_1_update<Element>(alpha, MAKE_OPERAND(x),                                                \
                                      {{'a', a, a_offset}, layout, triangle, n, gb::storage::packed}, queue, \
                                      event);                                                                \
  }                                                                                                          \
  template <class T>                                                                                         \
  StatusCode Dense##2(Layout layout, Triangle triangle, size_t n, T alpha, OPERAND(x), OPERAND(y),           \
                      OPERAND(a), QUEUE_AND_EVENT) {                                                         \
    return run_rank_2_update(alpha, MAKE_OPERAND(x), MAKE_OPERAND(y),                                        \
                             {MAKE_OPERAND(a), layout, triangle, n}, queue, event);                          \
  }                                                                                                          \
  template <class T>                                                                                         \
  StatusCode Packed##2(Layout layout, Triangle triangle, size_t n, T alpha, OPERAND(x), OPERAND(y),          \
                       cl_mem a, size_t a_offset, QUEUE_AND_EVENT) {                                         \
    return run_rank_2_update(alpha, MAKE_OPERAND(x), MAKE_OPERAND(y),                                        \
                             {{'a', a, a_offset}, layout, triangle, n, gb::storage::packed}, queue, event);  \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace clblast {

template <class T>
StatusCode Gemv(Layout layout, Transpose transpose, size_t m, size_t n, T alpha, OPERAND(a), OPERAND(x),
                T beta, OPERAND(y), QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    enqueue_gemv(call, alpha,
                 apply_op(convert_flag<blas_op>(transpose), call.make_matrix(MAKE_OPERAND(a), layout, m, n)),
                 MAKE_OPERAND(x), beta, MAKE_OPERAND(y));
  });
}

template <class T>
StatusCode Gbmv(Layout layout, Transpose transpose, size_t m, size_t n, size_t lower_bandwidth,
                size_t upper_bandwidth, T alpha, OPERAND(a), OPERAND(x), T beta, OPERAND(y),
                QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    enqueue_gemv(
        call, alpha,
        apply_op(convert_flag<blas_op>(transpose),
                 call.make_band_matrix(MAKE_OPERAND(a), layout, m, n, lower_bandwidth, upper_bandwidth)),
        MAKE_OPERAND(x), beta, MAKE_OPERAND(y));
  });
}

DEFINE_DENSE_MV(Symv)
DEFINE_DENSE_MV(Hemv)
DEFINE_BAND_MV(Sbmv)
DEFINE_BAND_MV(Hbmv)
DEFINE_PACKED_MV(Spmv)
DEFINE_PACKED_MV(Hpmv)
DEFINE_TRIANGULAR_MV(Trmv, Tbmv, Tpmv, false)
DEFINE_TRIANGULAR_MV(Trsv, Tbsv, Tpsv, true)
DEFINE_OUTER_PRODUCT(Ger, false)
DEFINE_OUTER_PRODUCT(Geru, false)
DEFINE_OUTER_PRODUCT(Gerc, true)
DEFINE_RANK_UPDATES(Syr, Spr, T)
DEFINE_RANK_UPDATES(Her, Hpr, std::complex<T>)

}  // namespace clblast
