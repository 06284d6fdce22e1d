// The adapters of axpby and omatcopy, with OpenBLAS's signatures.
//
// Programs test for these symbols and use them if they exist. So where the host BLAS lacks one, its export
// must not make the program depend on a device, and a loop on the CPU is the fallback.
#pragma once

#include <gpublas/extras.hpp>

#include "level1.hpp"
#include "settings.hpp"

namespace gpublas::compat::blas {

template <class T, class DeviceBody, class CpuBody>
bool run_extension(const call_context& context, DeviceBody&& device_body, CpuBody&& cpu_body) {
  if (context.host != nullptr) return run_staged<T>(context, device_body);
  const bool has_host = find_host_blas(context.caller.address) != nullptr;
  if ((has_host && get_offload_mode() != offload_mode::all) ||
      !run_staged<T>(context.name, has_host, device_body))
    cpu_body();
  return true;
}

template <class T>
bool axpby(call_context& context, int n, T alpha, const T* x, int incx, T beta, T* y, int incy) {
  if (n <= 0) return true;
  const auto run_on_cpu = [&] {
    for (index_t i = 0; i < n; ++i) {
      T& output = y[get_element_offset(i, n, incy)];
      const T scaled_y = beta == T{0} ? T{0} : beta == T{1} ? output : beta * output;
      output = alpha == T{0} ? scaled_y : alpha * x[get_element_offset(i, n, incx)] + scaled_y;
    }
  };
  if (incy == 0) {  // a recurrence
    if (context.host == nullptr) run_on_cpu();
    return context.host == nullptr;
  }
  const auto run_on_device = [&](operand_stager& stager) {
    gpublas::axpby(stager.q, alpha, stager.stage_vector(x, n, incx, read_if(alpha != T{0})), beta,
                   stager.stage_vector(y, n, incy, get_output_access(beta)));
  };
  return run_extension<T>(context, run_on_device, run_on_cpu);
}

// B = alpha op(A), where A is rows x cols. A row-major call is the same call on the transposes.
template <class T>
bool omatcopy(call_context& context, explicit_layout layout, copy_op op, extent rows, extent cols, T alpha,
              const T* a, leading_dimension lda, T* b, leading_dimension ldb) {
  const bool is_transposed = op == copy_op::transpose || op == copy_op::adjoint;
  const bool is_conjugated = op == copy_op::adjoint || op == copy_op::conjugate;
  const blas_op transposition = is_transposed ? blas_op::transpose : blas_op::none;
  const shape a_shape = shape{rows, cols}.to_column_major(static_cast<blas_layout>(layout));
  const shape b_shape = a_shape.apply_op(transposition);
  context.require_min_ld(lda, a_shape.rows);
  context.require_min_ld(ldb, b_shape.rows);
  if (context.reject_if_invalid() || rows == 0 || cols == 0) return true;
  const auto run_on_cpu = [&] {
    for (index_t j = 0; j < b_shape.cols; ++j)
      for (index_t i = 0; i < b_shape.rows; ++i) {
        T value = alpha == T{0} ? T{0} : a[is_transposed ? j + i * lda : i + j * lda];
        if constexpr (!std::is_floating_point_v<T>) value = is_conjugated ? std::conj(value) : value;
        b[i + j * ldb] = alpha == T{1} ? value : alpha * value;
      }
  };
  const auto run_on_device = [&](operand_stager& stager) {
    constexpr blas_layout column_major = blas_layout::column_major;
    const matrix_view<T> source = apply_op(
        transposition, stager.stage_dense_matrix(a, column_major, a_shape, lda, read_if(alpha != T{0})));
    gpublas::omatcopy(stager.q, alpha, is_conjugated ? conjugated(source) : source,
                      stager.stage_dense_matrix(b, column_major, b_shape, ldb, operand_access::write));
  };
  return run_extension<T>(context, run_on_device, run_on_cpu);
}

}  // namespace gpublas::compat::blas
