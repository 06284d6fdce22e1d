// Converts cuBLAS's matrices and scalars to views and coefficients. An invalid argument throws
// gpublas::error.
#pragma once

#include <cublas_v2.h>

#include <gpublas/cuda.hpp>
#include <optional>

#include "../flags.hpp"

namespace gpublas::compat::cublas {

inline void require_valid(bool is_valid, const char* parameter) {
  if (!is_valid) detail::throw_error(errc::invalid_argument, "cublas", parameter, " is invalid");
}

inline std::optional<data_type> convert_type(cudaDataType type) {
  if (type == CUDA_R_32F) return data_type::float32;
  if (type == CUDA_R_64F) return data_type::float64;
  if (type == CUDA_C_32F) return data_type::complex64;
  if (type == CUDA_C_64F) return data_type::complex128;
  return {};
}

// The compute type that asks for the accuracy of `type`, and leaves the method open.
inline cublasComputeType_t get_default_compute_type(data_type type) {
  return detail::is_double(type) ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
}

// The matrices of a strided batch, as they are stored.
struct stored_matrices {
  const void* data;
  shape size;
  index_t ld, stride = 0, batch_count = 1;
  blas_layout layout = blas_layout::column_major;
};

// The shape of A, if that of op(A) is `size`, and the reverse.
inline shape apply_op(cublasOperation_t op, shape size) {
  return size.apply_op(op == CUBLAS_OP_N ? blas_op::none : blas_op::transpose);
}

// The view of op(A).
inline detail::untyped_view make_view(data_type type, const stored_matrices& a,
                                      cublasOperation_t op = CUBLAS_OP_N) {
  require_valid(op == CUBLAS_OP_N || op == CUBLAS_OP_T || op == CUBLAS_OP_C, "an operation");
  require_valid(a.ld >= a.size.to_column_major(a.layout).rows, "a leading dimension");
  return detail::visit_type(type, [&]<class T>(T) -> detail::untyped_view {
    const detail::pointer_base base(a.data, sizeof(T), 0);
    const matrix_view<T> first =
        compat::apply_op(op == CUBLAS_OP_N   ? blas_op::none
                         : op == CUBLAS_OP_T ? blas_op::transpose
                                             : blas_op::adjoint,
                         make_dense_view<T>(a.layout, base.handle, a.size, a.ld, base.offset));
    return a.batch_count > 1 ? batch(first, a.batch_count, a.stride) : first;
  });
}

// A pointer to alpha or beta of the type `type`.
inline detail::untyped_coefficient make_coefficient(data_type type, const void* pointer, bool is_on_device) {
  require_valid(pointer != nullptr, "a pointer to alpha or beta");
  return detail::visit_type(type, [&]<class T>(T value) -> detail::untyped_coefficient {
    if (is_on_device) return coefficient_t<T>(scalar(static_cast<const T*>(pointer)));
    std::memcpy(static_cast<void*>(&value), pointer, sizeof value);
    return coefficient_t<T>(value);
  });
}

template <class Call>
void enqueue_call(const queue& q, const Call& call) {
  detail::call_scope scope;
  detail::run_call(q, call, scope);
}

}  // namespace gpublas::compat::cublas
