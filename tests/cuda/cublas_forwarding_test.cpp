// Which calls the drop-in takes by default, and what cuBLAS receives of the others. They need both mocks.
#include <list>

#include "cublas_fixtures.hpp"

using namespace test;

namespace {

mock::cublas_state& require_mock_cublas() {
  SKIP_UNLESS(mock::find_cublas() != nullptr, "it needs the mock cuBLAS");
  return *mock::find_cublas();
}

// Calls `function`, and checks that the mock has received it with the same arguments.
template <class... Parameters>
void check_forwarded(const char* name, cublasStatus_t (*function)(Parameters...),
                     std::type_identity_t<Parameters>... arguments) {
  mock::cublas_state& cublas = require_mock_cublas();
  cublas.last_function.clear();
  CHECK(function(arguments...) == mock::forwarded_status);
  CHECK(cublas.last_function == name);
  CHECK(cublas.last_arguments == mock::encode_arguments(arguments...));
}

#define CHECK_FORWARDED(function, ...) check_forwarded(#function, function, __VA_ARGS__)

// A float product that is large enough to be accelerated. Each call adds `order` to every element of C.
struct large_product : cublas_fixture {
  using cublas_fixture::cublas_fixture;

  cublasStatus_t run_gemm() const {
    return cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, order, order, order, &one, ones.data(), order,
                       ones.data(), order, &one, c.data(), order);
  }

  cublasStatus_t run_matmul(const matmul_operation& operation, const matrix_layout& b_layout) const {
    return cublasLtMatmul(lt_handle, operation, &one, ones.data(), layout, ones.data(), b_layout, &one,
                          c.data(), layout, c.data(), layout, nullptr, nullptr, 0, stream.get());
  }

  bool has_additions(int count) const { return c.is_filled_with(static_cast<float>(count * order)); }

  static constexpr int order = 1024;
  static constexpr float one = 1;
  mock::cublas_state& cublas = require_mock_cublas();
  mock::driver_state& driver = require_mock_driver();
  cuda_array<float> ones{order * order, 1}, c{order * order, 0};
  matrix_layout layout{CUDA_R_32F, order, order, order};
};

constexpr cublasOperation_t none = CUBLAS_OP_N;

}  // namespace

TEST_SUITE_BEGIN("forwarding");

TEST_CASE_FIXTURE(large_product,
                  "a large product runs on the handle's stream, and a small one is forwarded") {
  CHECK_FORWARDED(cublasSgemm_v2, handle, none, none, 64, 64, 64, &one, ones.data(), order, ones.data(),
                  order, &one, c.data(), order);
  CHECK(dlopen("libnvidia-opencl.so.1", RTLD_NOW | RTLD_NOLOAD) == nullptr);
  driver.commands.clear();
  REQUIRE_CUBLAS(run_gemm());
  CHECK(std::ranges::all_of(driver.commands,
                            [&](const auto& command) { return command.stream == stream.get(); }));
  REQUIRE_CUBLAS(run_matmul({CUBLAS_COMPUTE_32F, CUDA_R_32F}, layout));
  CHECK(has_additions(2));
}

TEST_CASE_FIXTURE(large_product, "other sizes, types and algorithms are forwarded") {
  float *a = ones.data(), *output = c.data();
  CHECK_FORWARDED(cublasSgemm_v2_64, handle, none, none, order, order, 127, &one, a, order, a, order, &one,
                  output, order);
  CHECK_FORWARDED(cublasSgemmStridedBatched, handle, none, none, 128, 128, order, &one, a, 128, 0, a, order,
                  0, &one, output, 128, 128 * 128, 64);
  CHECK_FORWARDED(cublasDgemm_v2, handle, none, none, order, order, order, nullptr, nullptr, order, nullptr,
                  order, nullptr, nullptr, order);
  const auto check_ex = [&](cudaDataType input_type, cudaDataType output_type,
                            cublasComputeType_t compute_type, cublasGemmAlgo_t algorithm) {
    CHECK_FORWARDED(cublasGemmEx_64, handle, none, none, order, order, order, &one, a, input_type, order, a,
                    input_type, order, &one, output, output_type, order, compute_type, algorithm);
  };
  check_ex(CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  check_ex(CUDA_R_32F, CUDA_R_16F, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  check_ex(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_PEDANTIC, CUBLAS_GEMM_DEFAULT);
  check_ex(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32, CUBLAS_GEMM_DEFAULT);
  check_ex(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_ALGO3);
  CHECK(has_additions(0));
}

TEST_CASE_FIXTURE(large_product, "invalid arguments are forwarded") {
  float *a = ones.data(), *output = c.data();
  const std::vector<float> host(size_t{order} * order);
  const auto check_gemm = [&](cublasHandle_t used_handle, cublasOperation_t op, int m, const float* alpha,
                              const float* input, int ld) {
    CHECK_FORWARDED(cublasSgemm_v2, used_handle, op, none, m, order, order, alpha, input, ld, a, order, &one,
                    output, order);
  };
  check_gemm(nullptr, none, order, &one, a, order);
  check_gemm(handle, CUBLAS_OP_CONJG, order, &one, a, order);
  check_gemm(handle, none, -order, &one, a, order);
  check_gemm(handle, none, order, nullptr, a, order);
  check_gemm(handle, none, order, &one, a, order - 1);
  for (const float* input : std::initializer_list<const float*>{nullptr, host.data(), a + 1, output})
    check_gemm(handle, none, order, &one, input, order);
  CHECK_FORWARDED(cublasSsymm_v2, handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_FULL, order, order, &one, a,
                  order, a, order, &one, output, order);
  CHECK_FORWARDED(cublasLtMatmul, lt_handle, nullptr, &one, a, layout, a, nullptr, &one, output, layout,
                  output, layout, nullptr, nullptr, 0, stream.get());
  CHECK(has_additions(0));
}

TEST_CASE_FIXTURE(large_product, "a handle's math mode and SM count target are honoured") {
  for (const cublasMath_t mode : {CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH}) {
    REQUIRE_CUBLAS(cublasSetMathMode(handle, mode));
    CHECK(run_gemm() == mock::forwarded_status);
  }
  REQUIRE_CUBLAS(cublasSetMathMode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
  REQUIRE_CUBLAS(run_gemm());
  REQUIRE_CUBLAS(cublasSetSmCountTarget(handle, 64));
  CHECK(run_gemm() == mock::forwarded_status);
  CHECK(has_additions(1));
}

TEST_CASE_FIXTURE(large_product, "matmul forwards any attribute that it does not implement") {
  const std::pair<int, int> operation_attributes[] = {
      {CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, CUBLAS_COMPUTE_32F_PEDANTIC},
      {CUBLASLT_MATMUL_DESC_SCALE_TYPE, CUDA_R_64F},
      {CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_DEVICE_VECTOR},
      {CUBLASLT_MATMUL_DESC_FILL_MODE, CUBLAS_FILL_MODE_LOWER},
      {CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_GELU},
      {CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_RELU_AUX},
      {CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS},  // without its pointer
      {CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, CUDA_R_16F},
      {mock::future_attribute, 0}};
  for (const auto& [attribute, value] : operation_attributes) {
    const matmul_operation operation(CUBLAS_COMPUTE_32F, CUDA_R_32F);
    operation.set(attribute, value);
    CHECK(run_matmul(operation, layout) == mock::forwarded_status);
  }
  const std::pair<int, int> layout_attributes[] = {{CUBLASLT_MATRIX_LAYOUT_TYPE, CUDA_R_16F},
                                                   {CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_COL32},
                                                   {CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 2},
                                                   {mock::future_attribute, 0}};
  for (const auto& [attribute, value] : layout_attributes) {
    const matrix_layout b_layout(CUDA_R_32F, order, order, order);
    b_layout.set(attribute, value);
    CHECK(run_matmul({CUBLAS_COMPUTE_32F, CUDA_R_32F}, b_layout) == mock::forwarded_status);
  }
  CHECK(has_additions(0));
}

TEST_CASE_FIXTURE(large_product, "a call that cuBLAS makes for a forwarded call is forwarded too") {
  static const large_product* product = this;
  cublas.nested_call = [] { return product->run_matmul({CUBLAS_COMPUTE_32F, CUDA_R_32F}, product->layout); };
  REQUIRE_CUBLAS(cublasSetMathMode(handle, CUBLAS_PEDANTIC_MATH));
  CHECK(run_gemm() == mock::forwarded_status);
  CHECK(cublas.last_function == "cublasLtMatmul");
}

TEST_CASE("another GPU's calls are forwarded") {
  const large_product product(1);
  CHECK(product.run_gemm() == mock::forwarded_status);
  CHECK(dlopen("libnvidia-opencl.so.1", RTLD_NOW | RTLD_NOLOAD) == nullptr);
}

TEST_CASE_FIXTURE(large_product, "cuBLAS takes a call that fails before its first write") {
  for (const char* function : {"cuMemAlloc", "cuModuleLoadDataEx", "cuLaunchKernel"}) {
    const injected_error failure(function, CUDA_ERROR_OUT_OF_MEMORY);
    CHECK(run_gemm() == mock::forwarded_status);
  }
  REQUIRE_CUBLAS(run_gemm());
  CHECK(has_additions(1));
}

TEST_CASE_FIXTURE(large_product, "a call that fails after its first write returns an error") {
  constexpr int size = 1280;
  const cuComplex alpha{1, 0};
  const cuda_array<cuComplex> a(size * size, {}), b(size * size, {});
  const injected_error failure("cuLaunchKernel", CUDA_ERROR_LAUNCH_FAILED, 1);
  CHECK(cublasCtrsm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, none, CUBLAS_DIAG_UNIT, size, size,
                    &alpha, a.data(), size, b.data(), size) == CUBLAS_STATUS_EXECUTION_FAILED);
  CHECK(cublas.last_function.empty());
}

TEST_CASE_FIXTURE(large_product, "cuBLAS takes the calls once a kernel does not build") {
  driver.rejected_source_text = "gemm/cpu/mainloop.cl";
  CHECK(run_gemm() == mock::forwarded_status);
  driver.rejected_source_text.clear();
  CHECK(run_gemm() == mock::forwarded_status);
  CHECK(has_additions(0));
}

TEST_CASE_FIXTURE(large_product, "streams share one workspace, through events") {
  REQUIRE_CUBLAS(run_gemm());
  const cuda_stream other_stream;
  const size_t allocated_bytes = driver.allocated_bytes;
  driver.commands.clear();
  REQUIRE_CUBLAS(cublasSetStream(handle, other_stream.get()));
  REQUIRE_CUBLAS(run_gemm());
  CHECK(driver.allocated_bytes == allocated_bytes);
  CHECK(driver.commands.front().function == "cuStreamWaitEvent");
  CHECK(driver.commands.back().function == "cuEventRecord");
  CHECK(has_additions(2));
}

TEST_CASE_FIXTURE(large_product, "graphs get scratch memory up to GPUBLAS_OFFLOAD_MEMORY in all") {
  constexpr size_t limit_bytes = size_t{64} << 20, max_graph_count = 1000, counter_bytes = 96 << 10;
  const size_t initial_bytes = driver.allocated_bytes;
  std::list<cuda_graph> graphs;
  cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
  const auto capture_graph = [&] { graphs.emplace_back(stream.get(), [&] { status = run_gemm(); }); };
  while (status == CUBLAS_STATUS_SUCCESS && graphs.size() < max_graph_count) capture_graph();
  CHECK(status == mock::forwarded_status);
  CHECK(driver.allocated_bytes - initial_bytes <= limit_bytes + graphs.size() * counter_bytes);
  graphs.front().replay(stream.get());
  CHECK(has_additions(1));
  graphs.clear();
  capture_graph();
  CHECK(status == CUBLAS_STATUS_SUCCESS);
}

TEST_CASE("a lookup without a symbol version finds the real cuBLAS, not the drop-in") {
  require_mock_cublas();
  Dl_info library{};
  REQUIRE(dladdr(dlsym(RTLD_DEFAULT, "cublasSgemm_v2"), &library) != 0);
  CHECK(std::string(library.dli_fname).contains("cublas_mock"));
}

TEST_SUITE_END();
