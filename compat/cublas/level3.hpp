// The adapters of cuBLAS's level 3. After `context`, each takes the arguments of its cuBLAS functions.
#pragma once

#include <gpublas/layout.hpp>

#include "host.hpp"
#include "offload.hpp"

namespace gpublas::compat::cublas {

// What the exported function adds to its arguments.
struct routine_context {
  const host_cublas& host;
  data_type type = data_type::float32;             // that of the function's name, if it has one
  gpublas::structure kind = structure::symmetric;  // of the square matrix of symm, syrk and syr2k
};

outcome run_gemm(const routine_context& context, cublasHandle_t handle, cublasOperation_t op_a,
                 cublasOperation_t op_b, index_t m, index_t n, index_t k, const void* alpha, const void* a,
                 index_t lda, const void* b, index_t ldb, const void* beta, void* c, index_t ldc);

outcome run_strided_gemm(const routine_context& context, cublasHandle_t handle, cublasOperation_t op_a,
                         cublasOperation_t op_b, index_t m, index_t n, index_t k, const void* alpha,
                         const void* a, index_t lda, index_t stride_a, const void* b, index_t ldb,
                         index_t stride_b, const void* beta, void* c, index_t ldc, index_t stride_c,
                         index_t batch_count);

// cublasSgemmEx and cublasCgemmEx, whose compute type is that of their names.
outcome run_typed_gemm_ex(const routine_context& context, cublasHandle_t handle, cublasOperation_t op_a,
                          cublasOperation_t op_b, index_t m, index_t n, index_t k, const void* alpha,
                          const void* a, cudaDataType a_type, index_t lda, const void* b, cudaDataType b_type,
                          index_t ldb, const void* beta, void* c, cudaDataType c_type, index_t ldc);

outcome run_gemm_ex(const routine_context& context, cublasHandle_t handle, cublasOperation_t op_a,
                    cublasOperation_t op_b, index_t m, index_t n, index_t k, const void* alpha, const void* a,
                    cudaDataType a_type, index_t lda, const void* b, cudaDataType b_type, index_t ldb,
                    const void* beta, void* c, cudaDataType c_type, index_t ldc,
                    cublasComputeType_t compute_type, cublasGemmAlgo_t algorithm);

outcome run_strided_gemm_ex(const routine_context& context, cublasHandle_t handle, cublasOperation_t op_a,
                            cublasOperation_t op_b, index_t m, index_t n, index_t k, const void* alpha,
                            const void* a, cudaDataType a_type, index_t lda, index_t stride_a, const void* b,
                            cudaDataType b_type, index_t ldb, index_t stride_b, const void* beta, void* c,
                            cudaDataType c_type, index_t ldc, index_t stride_c, index_t batch_count,
                            cublasComputeType_t compute_type, cublasGemmAlgo_t algorithm);

outcome run_symm(const routine_context& context, cublasHandle_t handle, cublasSideMode_t side_mode,
                 cublasFillMode_t fill_mode, index_t m, index_t n, const void* alpha, const void* a,
                 index_t lda, const void* b, index_t ldb, const void* beta, void* c, index_t ldc);

outcome run_syrk(const routine_context& context, cublasHandle_t handle, cublasFillMode_t fill_mode,
                 cublasOperation_t op, index_t n, index_t k, const void* alpha, const void* a, index_t lda,
                 const void* beta, void* c, index_t ldc);

outcome run_syr2k(const routine_context& context, cublasHandle_t handle, cublasFillMode_t fill_mode,
                  cublasOperation_t op, index_t n, index_t k, const void* alpha, const void* a, index_t lda,
                  const void* b, index_t ldb, const void* beta, void* c, index_t ldc);

outcome run_trmm(const routine_context& context, cublasHandle_t handle, cublasSideMode_t side_mode,
                 cublasFillMode_t fill_mode, cublasOperation_t op, cublasDiagType_t diagonal_type, index_t m,
                 index_t n, const void* alpha, const void* a, index_t lda, const void* b, index_t ldb,
                 void* c, index_t ldc);

outcome run_trsm(const routine_context& context, cublasHandle_t handle, cublasSideMode_t side_mode,
                 cublasFillMode_t fill_mode, cublasOperation_t op, cublasDiagType_t diagonal_type, index_t m,
                 index_t n, const void* alpha, const void* a, index_t lda, void* b, index_t ldb);

}  // namespace gpublas::compat::cublas
