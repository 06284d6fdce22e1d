// A mock of cuBLAS and cuBLASLt: handles, descriptors, and the routines that the drop-in intercepts.
#include "mock_cublas.hpp"

#include <map>

#include "../../compat/signature.hpp"

extern "C" {
mock::cublas_state gpublas_mock_cublas;  // NOLINT(misc-use-internal-linkage): find_cublas() looks it up
}

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
  int multiprocessor_target = 0;
};

struct cublasLtContext {};

namespace {

// A descriptor is a map from attributes to their bytes.
using descriptor = std::map<int, std::string>;

template <class Value>
std::string to_bytes(Value value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class Value>
cublasStatus_t assign(Value* target, Value value) {
  *target = std::move(value);
  return CUBLAS_STATUS_SUCCESS;
}

template <class Object>
cublasStatus_t destroy(void* object) {
  delete static_cast<Object*>(object);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t get_attribute(void* handle, int attribute, void* target, size_t size, size_t* written_size) {
  const descriptor& attributes = *static_cast<descriptor*>(handle);
  const auto found = attributes.find(attribute);
  if (found == attributes.end() || (size != 0 && size != found->second.size()))
    return CUBLAS_STATUS_INVALID_VALUE;
  found->second.copy(static_cast<char*>(target), size);
  return assign(written_size, found->second.size());
}

cublasStatus_t set_attribute(void* handle, int attribute, const void* source, size_t size) {
  std::string& bytes = static_cast<descriptor*>(handle)->at(attribute);
  return size == bytes.size() ? assign(&bytes, std::string(static_cast<const char*>(source), size))
                              : CUBLAS_STATUS_INVALID_VALUE;
}

template <class... Arguments>
cublasStatus_t record_call(const std::string& function, Arguments... arguments) {
  mock::cublas_state& state = gpublas_mock_cublas;
  state.last_function = function;
  state.last_arguments = mock::encode_arguments(arguments...);
  return state.nested_call != nullptr && function != "cublasLtMatmul" ? state.nested_call()
                                                                      : mock::forwarded_status;
}

}  // namespace

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) { return assign(handle, new cublasContext); }
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) { return destroy<cublasContext>(handle); }
cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) { return assign(handle, new cublasLtContext); }
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) { return destroy<cublasLtContext>(handle); }

#define HANDLE_PROPERTY(name, member)                                                              \
  cublasStatus_t cublasSet##name(cublasHandle_t handle, decltype(cublasContext::member) value) {   \
    return assign(&handle->member, value);                                                         \
  }                                                                                                \
  cublasStatus_t cublasGet##name(cublasHandle_t handle, decltype(cublasContext::member)* target) { \
    return assign(target, handle->member);                                                         \
  }

HANDLE_PROPERTY(Stream_v2, stream)
HANDLE_PROPERTY(PointerMode_v2, pointer_mode)
HANDLE_PROPERTY(MathMode, math_mode)
HANDLE_PROPERTY(SmCountTarget, multiprocessor_target)

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* operation, cublasComputeType_t compute_type,
                                        cudaDataType_t scale_type) {
  return assign(operation, reinterpret_cast<cublasLtMatmulDesc_t>(new descriptor{
                               {CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, to_bytes(compute_type)},
                               {CUBLASLT_MATMUL_DESC_SCALE_TYPE, to_bytes(scale_type)},
                               {CUBLASLT_MATMUL_DESC_POINTER_MODE, to_bytes(CUBLASLT_POINTER_MODE_HOST)},
                               {CUBLASLT_MATMUL_DESC_TRANSA, to_bytes(CUBLAS_OP_N)},
                               {CUBLASLT_MATMUL_DESC_TRANSB, to_bytes(CUBLAS_OP_N)},
                               {CUBLASLT_MATMUL_DESC_FILL_MODE, to_bytes(CUBLAS_FILL_MODE_FULL)},
                               {CUBLASLT_MATMUL_DESC_EPILOGUE, to_bytes(CUBLASLT_EPILOGUE_DEFAULT)},
                               {CUBLASLT_MATMUL_DESC_BIAS_POINTER, to_bytes(std::uintptr_t{0})},
                               {CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, to_bytes(-1)},
                               {mock::future_attribute, to_bytes(-1)}}));
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type, uint64_t rows,
                                          uint64_t cols, int64_t ld) {
  return assign(layout, reinterpret_cast<cublasLtMatrixLayout_t>(new descriptor{
                            {CUBLASLT_MATRIX_LAYOUT_TYPE, to_bytes(type)},
                            {CUBLASLT_MATRIX_LAYOUT_ORDER, to_bytes(CUBLASLT_ORDER_COL)},
                            {CUBLASLT_MATRIX_LAYOUT_ROWS, to_bytes(rows)},
                            {CUBLASLT_MATRIX_LAYOUT_COLS, to_bytes(cols)},
                            {CUBLASLT_MATRIX_LAYOUT_LD, to_bytes(ld)},
                            {CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, to_bytes(1)},
                            {CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, to_bytes(int64_t{0})},
                            {mock::future_attribute, to_bytes(-1)}}));
}

#define DESCRIPTOR_FUNCTIONS(name, Attribute)                                                                \
  cublasStatus_t name##Destroy(name##_t handle) { return destroy<descriptor>(handle); }                      \
  cublasStatus_t name##SetAttribute(name##_t handle, Attribute attribute, const void* source, size_t size) { \
    return set_attribute(handle, attribute, source, size);                                                   \
  }                                                                                                          \
  cublasStatus_t name##GetAttribute(name##_t handle, Attribute attribute, void* target, size_t size,         \
                                    size_t* written_size) {                                                  \
    return get_attribute(handle, attribute, target, size, written_size);                                     \
  }

DESCRIPTOR_FUNCTIONS(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t)
DESCRIPTOR_FUNCTIONS(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t)

// A routine has the parameters of the function `model`. Those of the 64-bit forms use the same registers and
// stack slots as those of the two overloaded 32-bit forms.
#define PARAMETER(z, index, model) gpublas::compat::parameter<model, index> p##index
#define ROUTINE_LIKE(name, model, count)                                         \
  cublasStatus_t mock_##name(BOOST_PP_ENUM(count, PARAMETER, model)) asm(#name); \
  cublasStatus_t mock_##name(BOOST_PP_ENUM(count, PARAMETER, model)) {           \
    return record_call(#name, BOOST_PP_ENUM_PARAMS(count, p));                   \
  }
#define ROUTINE(name, count) ROUTINE_LIKE(name, name, count) ROUTINE_LIKE(name##_64, name##_64, count)
#define OVERLOADED_ROUTINE(name, count) \
  ROUTINE_LIKE(name, name##_64, count) ROUTINE_LIKE(name##_64, name##_64, count)
#define COMPLEX_ROUTINES(name, count) ROUTINE(cublasC##name, count) ROUTINE(cublasZ##name, count)
#define ROUTINES(name, count) \
  ROUTINE(cublasS##name, count) ROUTINE(cublasD##name, count) COMPLEX_ROUTINES(name, count)

// NOLINTBEGIN(misc-use-internal-linkage): they are exported under their assembler names
ROUTINES(gemm_v2, 14)
ROUTINES(gemmStridedBatched, 18)
ROUTINES(symm_v2, 13)
ROUTINES(syrk_v2, 11)
ROUTINES(syr2k_v2, 13)
ROUTINES(trmm_v2, 14)
ROUTINES(trsm_v2, 12)
COMPLEX_ROUTINES(hemm_v2, 13)
COMPLEX_ROUTINES(herk_v2, 11)
COMPLEX_ROUTINES(her2k_v2, 13)
ROUTINE(cublasSgemmEx, 17)
ROUTINE(cublasCgemmEx, 17)
OVERLOADED_ROUTINE(cublasGemmEx, 19)
OVERLOADED_ROUTINE(cublasGemmStridedBatchedEx, 23)
ROUTINE_LIKE(cublasLtMatmul, cublasLtMatmul, 16)
// NOLINTEND(misc-use-internal-linkage)
