// The real cuBLAS. A process may hold both major versions, and each call goes to the one that it was linked
// to.
#pragma once

#include <cublasLt.h>
#include <cublas_v2.h>

namespace gpublas::compat::cublas {

// The loaded definition of `name` with the symbol version `version`, other than this library's. Null if there
// is none. Its library stays loaded from then on.
void* find_host_symbol(const char* name, const char* version);

template <class Function>
Function* find_host_function(const char* name, const char* version) {
  return reinterpret_cast<Function*>(find_host_symbol(name, version));
}

#define HOST_FUNCTION(name) \
  decltype(::name)* const name = find_host_function<decltype(::name)>(#name, version)

// The functions that read the state of a handle. Every release of cuBLAS 12 and 13 has them.
struct host_cublas {
  const char* const version;
  HOST_FUNCTION(cublasGetStream_v2);
  HOST_FUNCTION(cublasGetPointerMode_v2);
  HOST_FUNCTION(cublasGetMathMode);
  HOST_FUNCTION(cublasGetSmCountTarget);
};

// The same for cuBLASLt's descriptors.
struct host_cublas_lt {
  const char* const version;
  HOST_FUNCTION(cublasLtMatmulDescCreate);
  HOST_FUNCTION(cublasLtMatmulDescDestroy);
  HOST_FUNCTION(cublasLtMatmulDescGetAttribute);
  HOST_FUNCTION(cublasLtMatrixLayoutCreate);
  HOST_FUNCTION(cublasLtMatrixLayoutDestroy);
  HOST_FUNCTION(cublasLtMatrixLayoutGetAttribute);
};

#undef HOST_FUNCTION

}  // namespace gpublas::compat::cublas
