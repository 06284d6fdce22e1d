// CLBlast's matrix-matrix routines.
#pragma once

#include "call.hpp"

namespace gpublas::compat {

// GEMM's A, B and C. `make_batch(view, operand_index)` makes a batch of each.
struct gemm_operands {
  clblast::Layout layout;
  clblast::Transpose a_transpose, b_transpose;
  size_t m, n, k;
  operand a, b, c;

  template <class T, class MakeBatch>
  std::array<matrix_view<T>, 3> make_views(clblast_call<T>& call, MakeBatch&& make_batch) const {
    return {make_batch(call.make_matrix(a, layout, m, k, a_transpose), 0),
            make_batch(call.make_matrix(b, layout, k, n, b_transpose), 1),
            make_batch(call.make_matrix(c, layout, m, n), 2)};
  }
};

template <class T, structure Structure>
StatusCode run_symm_or_hemm(clblast::Layout layout, clblast::Side side_flag, clblast::Triangle triangle,
                            size_t m, size_t n, T alpha, const operand& a, const operand& b, T beta,
                            const operand& c, QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    const side a_side = to_side(convert_flag<blas_side>(side_flag));
    const auto a_view = call.make_matrix(a, make_square(layout, Structure, triangle, a_side == left ? m : n));
    const auto b_view = call.make_matrix(b, layout, m, n), c_view = call.make_matrix(c, layout, m, n);
    call.return_event(Structure == structure::hermitian
                          ? hemm(call.q, a_side, to_scalar(alpha), a_view, b_view, to_scalar(beta), c_view)
                          : symm(call.q, a_side, to_scalar(alpha), a_view, b_view, to_scalar(beta), c_view));
  });
}

// As in CLBlast, kYes and kConjugate both mean the adjoint if C is Hermitian, and the transpose otherwise.
// `b` is null for a rank-k update, and non-null for a rank-2k update.
template <class T, structure Structure, class Alpha, class Beta>
StatusCode run_rank_k_update(clblast::Layout layout, clblast::Triangle triangle, clblast::Transpose transpose,
                             size_t n, size_t k, Alpha alpha, const operand& a, const operand* b, Beta beta,
                             const operand& c, QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    constexpr bool is_hermitian = Structure == structure::hermitian;
    if (convert_flag<blas_op>(transpose) != blas_op::none)
      transpose = is_hermitian ? clblast::Transpose::kConjugate : clblast::Transpose::kYes;
    const auto a_view = call.make_matrix(a, layout, n, k, transpose),
               b_view = b ? call.make_matrix(*b, layout, n, k, transpose) : a_view;
    const auto c_view = call.make_matrix(c, make_square(layout, Structure, triangle, n));
    if constexpr (is_hermitian) {
      call.return_event(b ? her2k(call.q, alpha, a_view, b_view, beta, c_view)
                          : herk(call.q, std::real(alpha), a_view, beta, c_view));
    } else {
      call.return_event(b ? syr2k(call.q, to_scalar(alpha), a_view, b_view, to_scalar(beta), c_view)
                          : syrk(call.q, to_scalar(alpha), a_view, to_scalar(beta), c_view));
    }
  });
}

template <class T, bool IsSolve>
StatusCode run_trmm_or_trsm(clblast::Layout layout, clblast::Side side_flag, clblast::Triangle triangle,
                            clblast::Transpose transpose, clblast::Diagonal diagonal, size_t m, size_t n,
                            T alpha, const operand& a, const operand& b, QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    const side a_side = to_side(convert_flag<blas_side>(side_flag));
    const square_descriptor a_descriptor = make_square(layout, structure::triangular, triangle,
                                                       a_side == left ? m : n, storage::dense, 0, diagonal);
    const auto a_view = apply_op(convert_flag<blas_op>(transpose), call.make_matrix(a, a_descriptor)),
               b_view = call.make_matrix(b, layout, m, n);
    call.return_event(IsSolve ? trsm(call.q, a_side, to_scalar(alpha), a_view, b_view)
                              : trmm(call.q, a_side, to_scalar(alpha), a_view, b_view));
  });
}

}  // namespace gpublas::compat

namespace clblast {

// Scratch memory is the queue's workspace, so the temporary buffer is never accessed.
template <class T>
StatusCode Gemm(Layout layout, Transpose a_transpose, Transpose b_transpose, size_t m, size_t n, size_t k,
                T alpha, OPERAND(a), OPERAND(b), T beta, OPERAND(c), QUEUE_AND_EVENT, cl_mem /*temporary*/) {
  return run_routine<T>(queue, event, [&](auto& call) {
    const auto [a_view, b_view, c_view] =
        gemm_operands{layout,          a_transpose,     b_transpose,    m, n, k,
                      MAKE_OPERAND(a), MAKE_OPERAND(b), MAKE_OPERAND(c)}
            .make_views(call, [](const auto& view, int) { return view; });
    call.return_event(gb::gemm(call.q, to_scalar(alpha), a_view, b_view, to_scalar(beta), c_view));
  });
}

template <class T>
StatusCode GemmTempBufferSize(Layout, Transpose, Transpose, size_t, size_t, size_t, size_t, size_t, size_t,
                              size_t, size_t, size_t, cl_command_queue* queue, size_t& bytes) {
  return run_routine<T>(queue, nullptr, [&](auto&) { bytes = 0; });
}

template <class T>
StatusCode GemmBatched(Layout layout, Transpose a_transpose, Transpose b_transpose, size_t m, size_t n,
                       size_t k, const T* alphas, cl_mem a, const size_t* a_offsets, size_t lda, cl_mem b,
                       const size_t* b_offsets, size_t ldb, const T* betas, cl_mem c, const size_t* c_offsets,
                       size_t ldc, size_t batch_count, QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    const size_t* const offsets[] = {a_offsets, b_offsets, c_offsets};
    const auto [a_view, b_view, c_view] =
        gemm_operands{layout,           a_transpose,      b_transpose,     m, n, k,
                      {'a', a, 0, lda}, {'b', b, 0, ldb}, {'c', c, 0, ldc}}
            .make_views(call, [&](const auto& view, int operand_index) {
              return call.make_offset_batch(view, batch_count, offsets[operand_index]);
            });
    call.return_event(gb::gemm(call.q, make_per_entry_coefficient(alphas, batch_count), a_view, b_view,
                               make_per_entry_coefficient(betas, batch_count), c_view));
  });
}

template <class T>
StatusCode GemmStridedBatched(Layout layout, Transpose a_transpose, Transpose b_transpose, size_t m, size_t n,
                              size_t k, T alpha, OPERAND(a), size_t a_batch_stride, OPERAND(b),
                              size_t b_batch_stride, T beta, OPERAND(c), size_t c_batch_stride,
                              size_t batch_count, QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    const size_t batch_strides[] = {a_batch_stride, b_batch_stride, c_batch_stride};
    const auto [a_view, b_view, c_view] =
        gemm_operands{layout,          a_transpose,     b_transpose,    m, n, k,
                      MAKE_OPERAND(a), MAKE_OPERAND(b), MAKE_OPERAND(c)}
            .make_views(call, [&](const auto& view, int operand_index) {
              return call.make_strided_batch(view, batch_count, batch_strides[operand_index]);
            });
    call.return_event(gb::gemm(call.q, to_scalar(alpha), a_view, b_view, to_scalar(beta), c_view));
  });
}

template <class T>
StatusCode Symm(Layout layout, Side side_flag, Triangle triangle, size_t m, size_t n, T alpha, OPERAND(a),
                OPERAND(b), T beta, OPERAND(c), QUEUE_AND_EVENT) {
  return run_symm_or_hemm<T, gb::structure::symmetric>(layout, side_flag, triangle, m, n, alpha,
                                                       MAKE_OPERAND(a), MAKE_OPERAND(b), beta,
                                                       MAKE_OPERAND(c), queue, event);
}
template <class T>
StatusCode Hemm(Layout layout, Side side_flag, Triangle triangle, size_t m, size_t n, T alpha, OPERAND(a),
                OPERAND(b), T beta, OPERAND(c), QUEUE_AND_EVENT) {
  return run_symm_or_hemm<T, gb::structure::hermitian>(layout, side_flag, triangle, m, n, alpha,
                                                       MAKE_OPERAND(a), MAKE_OPERAND(b), beta,
                                                       MAKE_OPERAND(c), queue, event);
}

template <class T>
StatusCode Syrk(Layout layout, Triangle triangle, Transpose transpose, size_t n, size_t k, T alpha,
                OPERAND(a), T beta, OPERAND(c), QUEUE_AND_EVENT) {
  return run_rank_k_update<T, gb::structure::symmetric>(layout, triangle, transpose, n, k, alpha,
                                                        MAKE_OPERAND(a), nullptr, beta, MAKE_OPERAND(c),
                                                        queue, event);
}
template <class Real>
StatusCode Herk(Layout layout, Triangle triangle, Transpose transpose, size_t n, size_t k, Real alpha,
                OPERAND(a), Real beta, OPERAND(c), QUEUE_AND_EVENT) {
  return run_rank_k_update<std::complex<Real>, gb::structure::hermitian>(layout, triangle, transpose, n, k,
                                                                         alpha, MAKE_OPERAND(a), nullptr,
                                                                         beta, MAKE_OPERAND(c), queue, event);
}
template <class T>
StatusCode Syr2k(Layout layout, Triangle triangle, Transpose transpose, size_t n, size_t k, T alpha,
                 OPERAND(a), OPERAND(b), T beta, OPERAND(c), QUEUE_AND_EVENT) {
  const operand b_operand = MAKE_OPERAND(b);
  return run_rank_k_update<T, gb::structure::symmetric>(layout, triangle, transpose, n, k, alpha,
                                                        MAKE_OPERAND(a), &b_operand, beta, MAKE_OPERAND(c),
                                                        queue, event);
}
template <class T, class Real>
StatusCode Her2k(Layout layout, Triangle triangle, Transpose transpose, size_t n, size_t k, T alpha,
                 OPERAND(a), OPERAND(b), Real beta, OPERAND(c), QUEUE_AND_EVENT) {
  const operand b_operand = MAKE_OPERAND(b);
  return run_rank_k_update<T, gb::structure::hermitian>(layout, triangle, transpose, n, k, alpha,
                                                        MAKE_OPERAND(a), &b_operand, beta, MAKE_OPERAND(c),
                                                        queue, event);
}

template <class T>
StatusCode Trmm(Layout layout, Side side_flag, Triangle triangle, Transpose transpose, Diagonal diagonal,
                size_t m, size_t n, T alpha, OPERAND(a), OPERAND(b), QUEUE_AND_EVENT) {
  return run_trmm_or_trsm<T, false>(layout, side_flag, triangle, transpose, diagonal, m, n, alpha,
                                    MAKE_OPERAND(a), MAKE_OPERAND(b), queue, event);
}
template <class T>
StatusCode Trsm(Layout layout, Side side_flag, Triangle triangle, Transpose transpose, Diagonal diagonal,
                size_t m, size_t n, T alpha, OPERAND(a), OPERAND(b), QUEUE_AND_EVENT) {
  return run_trmm_or_trsm<T, true>(layout, side_flag, triangle, transpose, diagonal, m, n, alpha,
                                   MAKE_OPERAND(a), MAKE_OPERAND(b), queue, event);
}

}  // namespace clblast
