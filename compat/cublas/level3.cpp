#include "level3.hpp"

#include "operands.hpp"

namespace gpublas::compat::cublas {
namespace {

using detail::untyped_view;

constexpr const char* mixed_types_reason = "operands of different types";

// The TF32 and BF16x9 modes concern only floats, and the flag about reductions only 16-bit outputs.
bool is_default_math(cublasMath_t mode, data_type type) {
  constexpr int bf16x9_mode = 4;  // the headers before CUDA 12.9 lack its name
  const int method = mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
  return method == CUBLAS_DEFAULT_MATH ||
         (detail::is_double(type) && (method == CUBLAS_TF32_TENSOR_OP_MATH || method == bf16x9_mode));
}

// Calls enqueue(q, is_on_device) if `size` and the state of `handle` allow it. `is_on_device` is the pointer
// mode.
template <class Enqueue>
outcome run_on_handle(const host_cublas& host, cublasHandle_t handle, const problem_size& size,
                      const Enqueue& enqueue) {
  if (const outcome checked = check_size(size); checked.forward_reason != nullptr) return checked;
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
  int multiprocessor_target = 0;
  if (handle == nullptr || host.cublasGetStream_v2(handle, &stream) != CUBLAS_STATUS_SUCCESS ||
      host.cublasGetPointerMode_v2(handle, &pointer_mode) != CUBLAS_STATUS_SUCCESS ||
      host.cublasGetMathMode(handle, &math_mode) != CUBLAS_STATUS_SUCCESS ||
      host.cublasGetSmCountTarget(handle, &multiprocessor_target) != CUBLAS_STATUS_SUCCESS)
    return {invalid_arguments_reason, size.get_flop_count()};
  if (!is_default_math(math_mode, size.type))
    return {"a pedantic, TF32 or emulated math mode", size.get_flop_count()};
  if (multiprocessor_target != 0) return {"the handle has an SM count target", size.get_flop_count()};
  return run_on_stream(stream, size,
                       [&](const queue& q) { enqueue(q, pointer_mode == CUBLAS_POINTER_MODE_DEVICE); });
}

side convert_side(cublasSideMode_t mode) {
  require_valid(mode == CUBLAS_SIDE_LEFT || mode == CUBLAS_SIDE_RIGHT, "the side");
  return mode == CUBLAS_SIDE_LEFT ? left : right;
}

data_type get_real_type(data_type type) {
  return detail::is_double(type) ? data_type::float64 : data_type::float32;
}

// The view of op(A), where `fill_mode` is the triangle of A.
untyped_view make_square_view(data_type type, const void* data, index_t order, index_t ld, structure kind,
                              cublasFillMode_t fill_mode, cublasOperation_t op = CUBLAS_OP_N,
                              cublasDiagType_t diagonal_type = CUBLAS_DIAG_NON_UNIT) {
  require_valid(fill_mode == CUBLAS_FILL_MODE_LOWER || fill_mode == CUBLAS_FILL_MODE_UPPER, "the fill mode");
  require_valid(diagonal_type == CUBLAS_DIAG_NON_UNIT || diagonal_type == CUBLAS_DIAG_UNIT,
                "the diagonal type");
  return detail::make_structured_view(
      "cublas", make_view(type, {data, {order, order}, ld}, op), kind,
      (fill_mode == CUBLAS_FILL_MODE_LOWER) == (op == CUBLAS_OP_N) ? lower : upper,
      diagonal_type == CUBLAS_DIAG_UNIT ? unit : non_unit);
}

// A rank-k update has no `b`. A rank-2k update counts as two of them.
outcome run_rank_update(const routine_context& context, cublasHandle_t handle, cublasFillMode_t fill_mode,
                        cublasOperation_t op, index_t n, index_t k, const void* alpha,
                        const stored_matrices& a, const stored_matrices* b, const void* beta, void* c,
                        index_t ldc) {
  const data_type type = context.type;
  const problem_size size{type, n, n, k, b != nullptr ? 2 : 1, product_kind::rank_update};
  return run_on_handle(context.host, handle, size, [&](const queue& q, bool is_on_device) {
    const bool is_hermitian = context.kind == structure::hermitian;
    require_valid(!detail::is_complex(type) || op != (is_hermitian ? CUBLAS_OP_T : CUBLAS_OP_C),
                  "the operation");
    const data_type beta_type = is_hermitian ? get_real_type(type) : type;
    const untyped_view b_view = b != nullptr ? make_view(type, *b, op) : untyped_view{};
    enqueue_call(q, detail::syrk_call{b != nullptr ? "syr2k" : "syrk", context.kind,
                                      make_coefficient(b != nullptr ? type : beta_type, alpha, is_on_device),
                                      make_view(type, a, op), b != nullptr ? &b_view : nullptr,
                                      make_coefficient(beta_type, beta, is_on_device),
                                      make_square_view(type, c, n, ldc, context.kind, fill_mode)});
  });
}

// Of a routine whose square matrix is on the side `side_mode` of an m x n matrix.
problem_size make_sided_size(data_type type, cublasSideMode_t side_mode, index_t m, index_t n,
                             product_kind kind) {
  return {type, m, n, side_mode == CUBLAS_SIDE_LEFT ? m : n, 1, kind};
}

}  // namespace

outcome run_strided_gemm(const routine_context& context, cublasHandle_t handle, cublasOperation_t op_a,
                         cublasOperation_t op_b, index_t m, index_t n, index_t k, const void* alpha,
                         const void* a, index_t lda, index_t stride_a, const void* b, index_t ldb,
                         index_t stride_b, const void* beta, void* c, index_t ldc, index_t stride_c,
                         index_t batch_count) {
  const data_type type = context.type;
  return run_on_handle(
      context.host, handle, {type, m, n, k, batch_count}, [&](const queue& q, bool is_on_device) {
        enqueue_call(
            q, detail::gemm_call{
                   "gemm", make_view(type, {a, apply_op(op_a, {m, k}), lda, stride_a, batch_count}, op_a),
                   make_view(type, {b, apply_op(op_b, {k, n}), ldb, stride_b, batch_count}, op_b),
                   make_view(type, {c, {m, n}, ldc, stride_c, batch_count}),
                   make_coefficient(type, alpha, is_on_device), make_coefficient(type, beta, is_on_device)});
      });
}

outcome run_gemm(const routine_context& context, cublasHandle_t handle, cublasOperation_t op_a,
                 cublasOperation_t op_b, index_t m, index_t n, index_t k, const void* alpha, const void* a,
                 index_t lda, const void* b, index_t ldb, const void* beta, void* c, index_t ldc) {
  return run_strided_gemm(context, handle, op_a, op_b, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0,
                          1);
}

outcome run_strided_gemm_ex(const routine_context& context, cublasHandle_t handle, cublasOperation_t op_a,
                            cublasOperation_t op_b, index_t m, index_t n, index_t k, const void* alpha,
                            const void* a, cudaDataType a_type, index_t lda, index_t stride_a, const void* b,
                            cudaDataType b_type, index_t ldb, index_t stride_b, const void* beta, void* c,
                            cudaDataType c_type, index_t ldc, index_t stride_c, index_t batch_count,
                            cublasComputeType_t compute_type, cublasGemmAlgo_t algorithm) {
  const std::optional<data_type> type = convert_type(a_type);
  if (!type) return {other_type_reason};
  if (b_type != a_type || c_type != a_type) return {mixed_types_reason};
  if (compute_type != get_default_compute_type(*type)) return {compute_type_reason};
  if (algorithm != CUBLAS_GEMM_DEFAULT && algorithm != CUBLAS_GEMM_DEFAULT_TENSOR_OP)
    return {"the caller chose an algorithm"};
  return run_strided_gemm({context.host, *type}, handle, op_a, op_b, m, n, k, alpha, a, lda, stride_a, b, ldb,
                          stride_b, beta, c, ldc, stride_c, batch_count);
}

outcome run_gemm_ex(const routine_context& context, cublasHandle_t handle, cublasOperation_t op_a,
                    cublasOperation_t op_b, index_t m, index_t n, index_t k, const void* alpha, const void* a,
                    cudaDataType a_type, index_t lda, const void* b, cudaDataType b_type, index_t ldb,
                    const void* beta, void* c, cudaDataType c_type, index_t ldc,
                    cublasComputeType_t compute_type, cublasGemmAlgo_t algorithm) {
  return run_strided_gemm_ex(context, handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, 0, b, b_type, ldb,
                             0, beta, c, c_type, ldc, 0, 1, compute_type, algorithm);
}

outcome run_typed_gemm_ex(const routine_context& context, cublasHandle_t handle, cublasOperation_t op_a,
                          cublasOperation_t op_b, index_t m, index_t n, index_t k, const void* alpha,
                          const void* a, cudaDataType a_type, index_t lda, const void* b, cudaDataType b_type,
                          index_t ldb, const void* beta, void* c, cudaDataType c_type, index_t ldc) {
  if (convert_type(a_type) != context.type) return {other_type_reason};
  return run_gemm_ex(context, handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c,
                     c_type, ldc, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

outcome run_symm(const routine_context& context, cublasHandle_t handle, cublasSideMode_t side_mode,
                 cublasFillMode_t fill_mode, index_t m, index_t n, const void* alpha, const void* a,
                 index_t lda, const void* b, index_t ldb, const void* beta, void* c, index_t ldc) {
  const data_type type = context.type;
  const problem_size size = make_sided_size(type, side_mode, m, n, product_kind::full);
  return run_on_handle(context.host, handle, size, [&](const queue& q, bool is_on_device) {
    enqueue_call(
        q, detail::symm_call{"symm", context.kind, convert_side(side_mode),
                             make_coefficient(type, alpha, is_on_device),
                             make_square_view(type, a, size.k, lda, context.kind, fill_mode),
                             make_view(type, {b, {m, n}, ldb}), make_coefficient(type, beta, is_on_device),
                             make_view(type, {c, {m, n}, ldc})});
  });
}

outcome run_syrk(const routine_context& context, cublasHandle_t handle, cublasFillMode_t fill_mode,
                 cublasOperation_t op, index_t n, index_t k, const void* alpha, const void* a, index_t lda,
                 const void* beta, void* c, index_t ldc) {
  return run_rank_update(context, handle, fill_mode, op, n, k, alpha, {a, apply_op(op, {n, k}), lda}, nullptr,
                         beta, c, ldc);
}

outcome run_syr2k(const routine_context& context, cublasHandle_t handle, cublasFillMode_t fill_mode,
                  cublasOperation_t op, index_t n, index_t k, const void* alpha, const void* a, index_t lda,
                  const void* b, index_t ldb, const void* beta, void* c, index_t ldc) {
  const stored_matrices stored_b{b, apply_op(op, {n, k}), ldb};
  return run_rank_update(context, handle, fill_mode, op, n, k, alpha, {a, stored_b.size, lda}, &stored_b,
                         beta, c, ldc);
}

// cuBLAS's trmm writes to C, which may be B itself.
outcome run_trmm(const routine_context& context, cublasHandle_t handle, cublasSideMode_t side_mode,
                 cublasFillMode_t fill_mode, cublasOperation_t op, cublasDiagType_t diagonal_type, index_t m,
                 index_t n, const void* alpha, const void* a, index_t lda, const void* b, index_t ldb,
                 void* c, index_t ldc) {
  const data_type type = context.type;
  const problem_size size = make_sided_size(type, side_mode, m, n, product_kind::triangular_input);
  return run_on_handle(context.host, handle, size, [&](const queue& q, bool is_on_device) {
    const side a_side = convert_side(side_mode);
    const detail::untyped_coefficient factor = make_coefficient(type, alpha, is_on_device);
    const untyped_view a_view = make_square_view(type, a, size.k, lda, structure::triangular, fill_mode, op,
                                                 diagonal_type),
                       b_view = make_view(type, {b, {m, n}, ldb});
    if (b == c && ldb == ldc)
      return enqueue_call(q, detail::trmm_call{{"trmm", a_side, factor, a_view, b_view}});
    enqueue_call(q, detail::gemm_call{"trmm",
                                      a_side == left ? a_view : b_view,
                                      a_side == left ? b_view : a_view,
                                      make_view(type, {c, {m, n}, ldc}),
                                      factor,
                                      {0}});
  });
}

outcome run_trsm(const routine_context& context, cublasHandle_t handle, cublasSideMode_t side_mode,
                 cublasFillMode_t fill_mode, cublasOperation_t op, cublasDiagType_t diagonal_type, index_t m,
                 index_t n, const void* alpha, const void* a, index_t lda, void* b, index_t ldb) {
  const data_type type = context.type;
  const problem_size size = make_sided_size(type, side_mode, m, n, product_kind::solve);
  return run_on_handle(context.host, handle, size, [&](const queue& q, bool is_on_device) {
    enqueue_call(
        q, detail::trsm_call{
               {"trsm", convert_side(side_mode), make_coefficient(type, alpha, is_on_device),
                make_square_view(type, a, size.k, lda, structure::triangular, fill_mode, op, diagonal_type),
                make_view(type, {b, {m, n}, ldb})}});
  });
}

}  // namespace gpublas::compat::cublas
