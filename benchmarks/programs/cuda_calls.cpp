// Times cuBLAS calls through the preloaded drop-in beside the real cuBLAS, and small calls of
// gpublas/cuda.hpp. Usage: gpublas run cuda_calls CASE... A case is "native", or a routine and its sizes:
// sgemm=MxNxK, sbatch=MxNxKxCOUNT, ssymm=MxN, ssyrk=NxK, strmm=MxN or strsm=MxN, with s, d, c or z first. The
// first call of a process is reported too.
#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <gpublas/cuda.hpp>
#include <gpublas/detail/tuner/timing.hpp>
#include <random>

namespace gb = gpublas;
using namespace gb::detail;

namespace {

using operation = std::function<void()>;

template <class Status>
void check_success(Status status) {
  if (status != Status{})
    throw std::runtime_error(format_text("a CUDA or cuBLAS call returned ", static_cast<int>(status)));
}

double get_free_mebibytes() {
  size_t free_bytes = 0, total_bytes = 0;
  check_success(cudaMemGetInfo(&free_bytes, &total_bytes));
  return static_cast<double>(free_bytes >> 20);
}

// `count` reals that are uniform in [-scale, scale), with a period of about a million.
template <class Real>
std::shared_ptr<void> upload_random_reals(size_t count, Real scale) {
  std::mt19937 random(count);
  std::vector<Real> values(std::min<size_t>(count, 1000003));
  for (Real& value : values) value = std::uniform_real_distribution<Real>(-scale, scale)(random);
  Real* memory = nullptr;
  check_success(cudaMalloc(reinterpret_cast<void**>(&memory), count * sizeof(Real)));
  for (size_t first = 0; first < count; first += values.size())
    check_success(cudaMemcpy(memory + first, values.data(),
                             std::min(values.size(), count - first) * sizeof(Real), cudaMemcpyHostToDevice));
  return {memory, cudaFree};
}

void compare_operations(const std::string& name, const operation& ours, const operation& theirs) {
  const auto finish = [] { check_success(cudaDeviceSynchronize()); };
  theirs();
  finish();
  const double initial_mebibytes = get_free_mebibytes(), first_seconds = time_burst(1, ours, finish);
  static bool is_first_case = true;
  if (std::exchange(is_first_case, false))
    std::printf("first call: %.3f s and %.0f MiB\n", first_seconds, initial_mebibytes - get_free_mebibytes());
  const int64_t call_count = get_burst_call_count(0.01, time_burst(3, theirs, finish));
  const auto samples = measure_interleaved(
      2, {5, 5}, [&](size_t index) { return time_burst(call_count, index == 0 ? ours : theirs, finish); });
  const double our_seconds = compute_median(samples[0]), their_seconds = compute_median(samples[1]);
  std::printf("%-28s %10.2f us, cuBLAS %10.2f us, ratio %.2f\n", name.c_str(), 1e6 * our_seconds,
              1e6 * their_seconds, their_seconds / our_seconds);
  std::fflush(stdout);
}

// The linked function is the drop-in's, and a lookup without a symbol version finds cuBLAS's.
template <class Function, class... Arguments>
void compare_functions(const std::string& name, Function* linked, const char* symbol,
                       Arguments... arguments) {
  auto* real = reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, symbol));
  compare_operations(
      name, [&] { check_success(linked(arguments...)); }, [&] { check_success(real(arguments...)); });
}

#define COMPARE(suffix, ...)                                                                               \
  compare_functions(name,                                                                                  \
                    std::get<TypeIndex>(std::make_tuple(cublasS##suffix, cublasD##suffix, cublasC##suffix, \
                                                        cublasZ##suffix)),                                 \
                    format_text("cublas", "SDCZ"[TypeIndex], #suffix).c_str(), handle, __VA_ARGS__)

// A is small and has a unit diagonal, so that repeated products and solves in place stay finite.
template <class T, class Real, size_t TypeIndex>
void run_case(cublasHandle_t handle, const std::string& name) {
  int m = 0, n = 0, k = 0, count = 1;
  char routine[8] = {};
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): a size that fails stays 0
  if (std::sscanf(name.c_str(), "%*c%7[a-z]=%dx%dx%dx%d", routine, &m, &n, &k, &count) < 3 ||
      std::min({m, n, k + 1, count}) < 1)
    throw std::runtime_error("the case " + name + " lacks a routine or positive sizes");
  const size_t inner_size = k > 0 ? k : m,
               real_count = std::max({m * inner_size, inner_size * n, size_t{1} * m * n}) * count *
                            (std::is_same_v<T, Real> ? 1 : 2);
  const auto a_memory = upload_random_reals<Real>(real_count + 1, 0x1p-14),
             b_memory = upload_random_reals<Real>(real_count + 2, 1),
             c_memory = upload_random_reals<Real>(real_count, 1);
  T *a = static_cast<T*>(a_memory.get()), *b = static_cast<T*>(b_memory.get()),
    *c = static_cast<T*>(c_memory.get());
  const Real one_components[] = {1, 0};
  T one{};
  const T zero{};
  std::memcpy(&one, one_components, sizeof one);
  constexpr auto none = CUBLAS_OP_N;
  constexpr auto left = CUBLAS_SIDE_LEFT;
  constexpr auto lower = CUBLAS_FILL_MODE_LOWER;
  const std::string_view kind = routine;
  if (kind == "gemm") return COMPARE(gemm_v2, none, none, m, n, k, &one, a, m, b, k, &zero, c, m);
  if (kind == "batch")
    return COMPARE(gemmStridedBatched, none, none, m, n, k, &one, a, m, 1LL * m * k, b, k, 1LL * k * n, &zero,
                   c, m, 1LL * m * n, count);
  if (kind == "symm") return COMPARE(symm_v2, left, lower, m, n, &one, a, m, b, m, &zero, c, m);
  if (kind == "syrk") return COMPARE(syrk_v2, lower, none, m, n, &one, a, m, &zero, c, m);
  if (kind == "trmm")
    return COMPARE(trmm_v2, left, lower, none, CUBLAS_DIAG_UNIT, m, n, &one, a, m, b, m, c, m);
  if (kind == "trsm") return COMPARE(trsm_v2, left, lower, none, CUBLAS_DIAG_UNIT, m, n, &one, a, m, b, m);
  throw std::runtime_error("the case " + name + " has an unknown routine");
}

void run_native_cases(cublasHandle_t handle, cudaStream_t stream) {
  constexpr int size = 1024, order = 32;
  const auto memory = upload_random_reals<float>(4 * size, 1);
  float *x = static_cast<float*>(memory.get()), *y = x + size, *z = y + size;
  const float one = 1, zero = 0;
  const gb::queue q{stream};
  compare_operations(
      "native axpy=1024", [&] { gb::axpy(q, 1, gb::vector(x, size), gb::vector(z, size)); },
      [&] { check_success(cublasSaxpy(handle, size, &one, x, 1, z, 1)); });
  compare_operations(
      "native gemv=32x32",
      [&] { gb::gemv(q, 1, gb::col_major(x, order, order), gb::vector(y, order), 0, gb::vector(z, order)); },
      [&] {
        check_success(cublasSgemv(handle, CUBLAS_OP_N, order, order, &one, x, order, y, 1, &zero, z, 1));
      });
  compare_operations(
      "native gemm=32x32x32",
      [&] {
        gb::gemm(q, 1, gb::col_major(x, order, order), gb::col_major(y, order, order), 0,
                 gb::col_major(z, order, order));
      },
      [&] {
        check_success(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, order, order, order, &one, x, order, y,
                                  order, &zero, z, order));
      });
  check_success(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  compare_operations(
      "native dot=1024", [&] { gb::dot(q, gb::vector(x, size), gb::vector(y, size), gb::scalar(z)); },
      [&] { check_success(cublasSdot(handle, size, x, 1, y, 1, z)); });
  check_success(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
}

}  // namespace

int main(int argc, char** argv) try {
  cublasHandle_t handle = nullptr;
  cudaStream_t stream = nullptr;
  check_success(cudaStreamCreate(&stream));
  check_success(cublasCreate(&handle));
  check_success(cublasSetStream(handle, stream));
  for (const std::string& name : std::vector<std::string>(argv + 1, argv + argc)) {
    if (name == "native") {
      run_native_cases(handle, stream);
      continue;
    }
    switch (name[0]) {
      case 's': run_case<float, float, 0>(handle, name); break;
      case 'd': run_case<double, double, 1>(handle, name); break;
      case 'c': run_case<cuComplex, float, 2>(handle, name); break;
      case 'z': run_case<cuDoubleComplex, double, 3>(handle, name); break;
      default: throw std::runtime_error("the case " + name + " does not start with s, d, c or z");
    }
  }
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
