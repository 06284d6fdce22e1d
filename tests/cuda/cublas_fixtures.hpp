// cuBLAS's handles and descriptors, with the real library or its mock.
#pragma once

#include <bit>
#include <memory>

#include "cuda_fixtures.hpp"
#include "mock_cublas.hpp"

#define REQUIRE_CUBLAS(call) REQUIRE((call) == CUBLAS_STATUS_SUCCESS)

namespace test {

// Handles on a new stream.
struct cublas_fixture {
  explicit cublas_fixture(CUdevice device = 0) : stream(device) {
    REQUIRE_CUBLAS(cublasCreate(&handle));
    REQUIRE_CUBLAS(cublasSetStream(handle, stream.get()));
    REQUIRE_CUBLAS(cublasLtCreate(&lt_handle));
  }
  cublas_fixture(const cublas_fixture&) = delete;
  cublas_fixture& operator=(const cublas_fixture&) = delete;
  ~cublas_fixture() {
    cublasLtDestroy(lt_handle);
    cublasDestroy(handle);
  }

  cuda_stream stream;
  cublasHandle_t handle = nullptr;
  cublasLtHandle_t lt_handle = nullptr;
};

class matmul_operation {
 public:
  matmul_operation(cublasComputeType_t compute_type, cudaDataType scale_type) {
    cublasLtMatmulDesc_t created = nullptr;
    REQUIRE_CUBLAS(cublasLtMatmulDescCreate(&created, compute_type, scale_type));
    handle_.reset(created, cublasLtMatmulDescDestroy);
  }

  template <class Value>
  void set(int attribute, Value value) const {
    REQUIRE_CUBLAS(cublasLtMatmulDescSetAttribute(*this,
                                                  std::bit_cast<cublasLtMatmulDescAttributes_t>(attribute),
                                                  static_cast<const void*>(&value), sizeof(Value[1])));
  }

  operator cublasLtMatmulDesc_t() const { return handle_.get(); }

 private:
  std::shared_ptr<cublasLtMatmulDescOpaque_t> handle_;
};

class matrix_layout {
 public:
  matrix_layout(cudaDataType type, int rows, int cols, int ld) {
    cublasLtMatrixLayout_t created = nullptr;
    REQUIRE_CUBLAS(cublasLtMatrixLayoutCreate(&created, type, rows, cols, ld));
    handle_.reset(created, cublasLtMatrixLayoutDestroy);
  }

  template <class Value>
  void set(int attribute, Value value) const {
    REQUIRE_CUBLAS(cublasLtMatrixLayoutSetAttribute(
        *this, std::bit_cast<cublasLtMatrixLayoutAttribute_t>(attribute), &value, sizeof value));
  }

  operator cublasLtMatrixLayout_t() const { return handle_.get(); }

 private:
  std::shared_ptr<cublasLtMatrixLayoutOpaque_t> handle_;
};

}  // namespace test
