// The adapter of cublasLtMatmul.
#pragma once

#include <string>
#include <vector>

#include "host.hpp"
#include "offload.hpp"

namespace gpublas::compat::cublas {

struct attribute_value {
  int id;
  std::string bytes;
};

// A release of cuBLASLt, with the default value of each of its attributes that the adapter does not read.
// That includes those that are newer than the headers.
struct matmul_context {
  explicit matmul_context(const char* version);

  host_cublas_lt host;
  std::vector<attribute_value> operation_defaults, layout_defaults;  // empty if they cannot be read
};

// `algorithm` and `workspace` serve only cuBLASLt's own kernels.
outcome run_matmul(const matmul_context& context, cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                   const void* alpha, const void* a, cublasLtMatrixLayout_t a_layout, const void* b,
                   cublasLtMatrixLayout_t b_layout, const void* beta, const void* c,
                   cublasLtMatrixLayout_t c_layout, void* d, cublasLtMatrixLayout_t d_layout,
                   const cublasLtMatmulAlgo_t* algorithm, void* workspace, size_t workspace_bytes,
                   cudaStream_t stream);

}  // namespace gpublas::compat::cublas
