// The exported functions. Each exists in the symbol versions of cuBLAS 12 and 13, and in no default version.
// So the dynamic linker tells which release a caller expects, and a dlsym that probes for cuBLAS finds
// nothing here.
#include <utility>

#include "../signature.hpp"
#include "level3.hpp"
#include "matmul.hpp"
#include "report.hpp"

namespace gpublas::compat::cublas {
namespace {

// cuBLAS calls cublasLtMatmul for some of the calls that it receives.
[[gnu::tls_model("initial-exec")]] thread_local bool is_forwarding = false;

template <int Major>
const host_cublas& get_cublas() {
  static const host_cublas host{Major == 12 ? "libcublas.so.12" : "libcublas.so.13"};
  return host;
}

// It is never destroyed, because the program may call cuBLAS from its exit handlers.
template <int Major>
const matmul_context& get_matmul_context() {
  static const auto* const context =
      new matmul_context(Major == 12 ? "libcublasLt.so.12" : "libcublasLt.so.13");
  return *context;
}

template <class Function, class Adapter, class... Arguments>
cublasStatus_t intercept_call(const char* name, Function* host_function, const Adapter& run_adapter,
                              Arguments... arguments) {
  if (host_function == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!is_forwarding) {
    const outcome result = run_adapter();
    record_call(name, result);
    if (result.forward_reason == nullptr) return result.status;
  }
  const bool was_forwarding = std::exchange(is_forwarding, true);
  const cublasStatus_t status = host_function(arguments...);
  is_forwarding = was_forwarding;
  return status;
}

}  // namespace

// In C++, the headers overload these two with a form that takes the compute type as a cudaDataType. As inline
// variables they are not emitted, so an unoptimized build does not refer to cuBLAS.
inline constexpr cublasStatus_t (*gemm_ex)(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int,
                                           int, const void*, const void*, cudaDataType, int, const void*,
                                           cudaDataType, int, const void*, void*, cudaDataType, int,
                                           cublasComputeType_t, cublasGemmAlgo_t) = cublasGemmEx;
inline constexpr cublasStatus_t (*strided_gemm_ex)(cublasHandle_t, cublasOperation_t, cublasOperation_t, int,
                                                   int, int, const void*, const void*, cudaDataType, int,
                                                   long long, const void*, cudaDataType, int, long long,
                                                   const void*, void*, cudaDataType, int, long long, int,
                                                   cublasComputeType_t,
                                                   cublasGemmAlgo_t) = cublasGemmStridedBatchedEx;

// Defines `name` in the symbol version `version`, with the `count` parameters of `function`. The arguments
// after `adapter` initialize its context.
#define EXPORT_VERSION(name, major, version, function, count, adapter, ...)                           \
  extern "C" cublasStatus_t gpublas_##major##_##name(                                                 \
      BOOST_PP_ENUM(count, GPUBLAS_DECLARE_PARAMETER, function)) {                                    \
    static_assert(arity<function> == (count));                                                        \
    static const auto host_function =                                                                 \
        find_host_function<decltype(gpublas_##major##_##name)>(#name, version);                       \
    return intercept_call(                                                                            \
        #name, host_function, [&] { return adapter({__VA_ARGS__}, BOOST_PP_ENUM_PARAMS(count, p)); }, \
        BOOST_PP_ENUM_PARAMS(count, p));                                                              \
  }                                                                                                   \
  asm(".symver gpublas_" #major "_" #name ", " #name "@" version);

#define EXPORT_AS(name, function, count, adapter, ...)                                                 \
  EXPORT_VERSION(name, 12, "libcublas.so.12", function, count, adapter, get_cublas<12>(), __VA_ARGS__) \
  EXPORT_VERSION(name, 13, "libcublas.so.13", function, count, adapter, get_cublas<13>(), __VA_ARGS__)

#define EXPORT_WITH_64(name, ...) \
  EXPORT_AS(name, name, __VA_ARGS__) EXPORT_AS(name##_64, name##_64, __VA_ARGS__)

#define EXPORT_PRECISION(letter, type)                                           \
  EXPORT_WITH_64(cublas##letter##gemm_v2, 14, run_gemm, type)                    \
  EXPORT_WITH_64(cublas##letter##gemmStridedBatched, 18, run_strided_gemm, type) \
  EXPORT_WITH_64(cublas##letter##symm_v2, 13, run_symm, type)                    \
  EXPORT_WITH_64(cublas##letter##syrk_v2, 11, run_syrk, type)                    \
  EXPORT_WITH_64(cublas##letter##syr2k_v2, 13, run_syr2k, type)                  \
  EXPORT_WITH_64(cublas##letter##trmm_v2, 14, run_trmm, type)                    \
  EXPORT_WITH_64(cublas##letter##trsm_v2, 12, run_trsm, type)

#define EXPORT_HERMITIAN(letter, type)                                              \
  EXPORT_WITH_64(cublas##letter##hemm_v2, 13, run_symm, type, structure::hermitian) \
  EXPORT_WITH_64(cublas##letter##herk_v2, 11, run_syrk, type, structure::hermitian) \
  EXPORT_WITH_64(cublas##letter##her2k_v2, 13, run_syr2k, type, structure::hermitian)

// NOLINTBEGIN(misc-use-internal-linkage): the .symver directives export them
EXPORT_PRECISION(S, data_type::float32)
EXPORT_PRECISION(D, data_type::float64)
EXPORT_PRECISION(C, data_type::complex64)
EXPORT_PRECISION(Z, data_type::complex128)
EXPORT_HERMITIAN(C, data_type::complex64)
EXPORT_HERMITIAN(Z, data_type::complex128)
EXPORT_WITH_64(cublasSgemmEx, 17, run_typed_gemm_ex, data_type::float32)
EXPORT_WITH_64(cublasCgemmEx, 17, run_typed_gemm_ex, data_type::complex64)
EXPORT_AS(cublasGemmEx, gemm_ex, 19, run_gemm_ex)
EXPORT_AS(cublasGemmEx_64, cublasGemmEx_64, 19, run_gemm_ex)
EXPORT_AS(cublasGemmStridedBatchedEx, strided_gemm_ex, 23, run_strided_gemm_ex)
EXPORT_AS(cublasGemmStridedBatchedEx_64, cublasGemmStridedBatchedEx_64, 23, run_strided_gemm_ex)
EXPORT_VERSION(cublasLtMatmul, 12, "libcublasLt.so.12", cublasLtMatmul, 16, run_matmul,
               get_matmul_context<12>())
EXPORT_VERSION(cublasLtMatmul, 13, "libcublasLt.so.13", cublasLtMatmul, 16, run_matmul,
               get_matmul_context<13>())
// NOLINTEND(misc-use-internal-linkage)

}  // namespace gpublas::compat::cublas
