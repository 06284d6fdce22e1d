// CLBlast as installed, on gpublas's queue.
#include "opencl_backend.hpp"
// After opencl_backend.hpp, which selects the OpenCL version.
#include <clblast.h>

#include <stdexcept>

namespace bench {
namespace {

using enum vector_routine;
using enum matrix_routine;

void check_status(clblast::StatusCode status) {
  if (status != clblast::StatusCode::kSuccess)
    throw std::runtime_error("CLBlast failed with status " + std::to_string(static_cast<int>(status)));
}

class clblast_backend final : public opencl_backend {
 public:
  using opencl_backend::opencl_backend;

  const char* get_name() const override { return "clblast"; }

  // The half GEMM of CLBlast accumulates in half, so it is not comparable.
  bool supports_case(const gemm_case& call) const override { return !detail::is_16_bit(call.type); }

  void run_case(const gemm_case& call) override {
    detail::visit_type(call.type, [&](auto zero) { run_gemm<gpublas::scalar_t<decltype(zero)>>(call); });
  }

  // One routine for each CLBlast kernel.
  bool supports_case(const vector_case& call) const override {
    return !detail::is_16_bit(call.type) && call.batch_count == 1 &&
           call.is_any_of({copy, axpy, nrm2, gemv, trmv});
  }

  void run_case(const vector_case& call) override {
    detail::visit_type(call.type, [&](auto zero) {
      check_status(run_vector_routine<gpublas::scalar_t<decltype(zero)>>(call));
    });
  }

  bool supports_case(const matrix_case& call) const override {
    return !detail::is_16_bit(call.type) &&
           (call.routine == convgemm
                ? !detail::is_complex(call.type)
                : call.batch_count == 1 && call.is_any_of({symm, syrk, trmm, trsm, omatcopy}));
  }

  void run_case(const matrix_case& call) override {
    detail::visit_type(call.type, [&](auto zero) {
      check_status(run_matrix_routine<gpublas::scalar_t<decltype(zero)>>(call));
    });
  }

  // CLBlast has no factorizations.
  bool supports_case(const factorization_case&) const override { return false; }
  void run_case(const factorization_case&) override {}

 private:
  template <class T>
  clblast::StatusCode run_matrix_routine(const matrix_case& call) {
    cl_command_queue queue = q_.command_queue().get();
    cl_mem x = buffers_[a].get(), y = buffers_[b].get(), output = buffers_[c].get();
    const auto layout = clblast::Layout::kColMajor;
    const auto op = call.is_transposed ? clblast::Transpose::kYes : clblast::Transpose::kNo;
    const auto side = call.is_right_side ? clblast::Side::kRight : clblast::Side::kLeft;
    const auto uplo = call.is_upper ? clblast::Triangle::kUpper : clblast::Triangle::kLower;
    const index_t m = call.get_row_count(), n = call.get_column_count(),
                  ld = call.is_transposed ? call.other_extent : call.n;
    if constexpr (std::is_floating_point_v<T>)
      if (call.routine == convgemm)
        return clblast::Convgemm<T>(clblast::KernelMode::kCrossCorrelation, call.n, call.other_extent,
                                    call.other_extent, 3, 3, 1, 1, call.window_stride, call.window_stride, 1,
                                    1, call.n, call.batch_count, y, 0, x, 0, output, 0, &queue);
    switch (call.routine) {
      case symm:
        return clblast::Symm<T>(layout, side, uplo, m, n, 1, x, 0, call.n, y, 0, m, 0, output, 0, m, &queue);
      case syrk:
        return clblast::Syrk<T>(layout, uplo, op, n, call.other_extent, 1, x, 0, ld, 0, output, 0, n, &queue);
      case omatcopy:
        return clblast::Omatcopy<T>(layout, op, ld, m * n / ld, 1, x, 0, ld, output, 0, m, &queue);
      default:
        return (call.routine == trmm ? clblast::Trmm<T> : clblast::Trsm<T>)(layout, side, uplo, op,
                                                                            clblast::Diagonal::kNonUnit, m, n,
                                                                            1, buffers_[d].get(), 0, call.n,
                                                                            output, 0, m, &queue, nullptr);
    }
  }

  template <class T>
  clblast::StatusCode run_vector_routine(const vector_case& call) {
    cl_command_queue queue = q_.command_queue().get();
    cl_mem input = buffers_[a].get(), output = buffers_[c].get(), d_buffer = buffers_[d].get();
    const auto layout = clblast::Layout::kColMajor;
    const auto op = call.is_transposed ? clblast::Transpose::kYes : clblast::Transpose::kNo;
    switch (call.routine) {
      case copy:
        return clblast::Copy<T>(call.n, input, call.offset, 1, output, call.get_y_offset(), 1, &queue);
      case axpy:
        return clblast::Axpy<T>(call.n, case_alpha, input, call.offset, 1, output, call.get_y_offset(), 1,
                                &queue);
      case nrm2: return clblast::Nrm2<T>(call.n, d_buffer, 0, input, call.offset, 1, &queue);
      case gemv:
        return clblast::Gemv<T>(layout, op, call.n, call.get_column_count(), 1, input, call.offset, call.n,
                                d_buffer, 0, 1, 0, d_buffer, call.get_second_offset(), 1, &queue);
      default:
        return clblast::Trmv<T>(layout, clblast::Triangle::kLower, op, clblast::Diagonal::kUnit, call.n,
                                buffers_[b].get(), call.offset, call.n, d_buffer, 0, 1, &queue);
    }
  }

  template <class T>
  void run_gemm(const gemm_case& call) {
    const auto get_op = [](bool transpose) {
      return transpose ? clblast::Transpose::kYes : clblast::Transpose::kNo;
    };
    const auto layout = clblast::Layout::kColMajor;
    cl_command_queue queue = q_.command_queue().get();
    const clblast::StatusCode status =
        call.batch_count == 1
            ? clblast::Gemm<T>(layout, get_op(call.transpose_a), get_op(call.transpose_b), call.m, call.n,
                               call.k, T(1), buffers_[a].get(), call.a_offset, call.get_lda(),
                               buffers_[b].get(), call.b_offset, call.get_ldb(), T(0), buffers_[c].get(),
                               call.c_offset, call.m, &queue)
            : clblast::GemmStridedBatched<T>(
                  layout, get_op(call.transpose_a), get_op(call.transpose_b), call.m, call.n, call.k, T(1),
                  buffers_[a].get(), call.a_offset, call.get_lda(), call.m * call.k, buffers_[b].get(),
                  call.b_offset, call.get_ldb(), call.k * call.n, T(0), buffers_[c].get(), call.c_offset,
                  call.m, call.m * call.n, call.batch_count, &queue);
    check_status(status);
  }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
[[maybe_unused]] const auto is_registered =
    get_peer_registry().emplace("clblast", [](const peer_config& config) -> std::unique_ptr<backend> {
      return std::make_unique<clblast_backend>(config.q);
    });

}  // namespace
}  // namespace bench
