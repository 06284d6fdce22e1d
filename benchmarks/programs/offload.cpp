// Times a routine on pageable host memory through libgpublas_blas, beside the host's own library.
// Usage: offload DROP-IN HOST-BLAS [sgemm|dgesv|dposv|dgels] [ORDER...], which name two shared libraries and
// square sizes. The default, sgemm, also runs on cuBLASXt. The solvers have one right-hand side.
#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <functional>
#include <random>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#ifdef WITH_CUBLAS
#include <cublasXt.h>
#endif

namespace {

using sgemm_function = std::function<void(int n, const float* a, const float* b, float* c)>;

void* load_function(const char* path, const std::string& name) {
  void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  void* address = library != nullptr ? dlsym(library, name.c_str()) : nullptr;
  if (address == nullptr) throw std::runtime_error(dlerror());
  return address;
}

template <class Body>
double measure_seconds(Body&& body) {
  const auto start = std::chrono::steady_clock::now();
  body();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double get_median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[(values.size() - 1) / 2];
}

sgemm_function load_sgemm(const char* path) {
  void* address = load_function(path, "cblas_sgemm");
  return [sgemm = reinterpret_cast<void (*)(int, int, int, int, int, int, float, const float*, int,
                                            const float*, int, float, float*, int)>(address)](
             int n, const float* a, const float* b, float* c) {
    sgemm(102, 111, 111, n, n, n, 1, a, n, b, n, 0, c, n);
  };
}

struct backend {
  std::string name;
  sgemm_function multiply;
  int min_order = 0;
};

// Its default block of 1024 is far from its best.
void add_cublas_backends([[maybe_unused]] std::vector<backend>& backends) {
#ifdef WITH_CUBLAS
  for (const int block : {4096, 8192, 16384}) {
    cublasXtHandle_t handle = nullptr;
    int device = 0;
    if (cublasXtCreate(&handle) != CUBLAS_STATUS_SUCCESS ||
        cublasXtDeviceSelect(handle, 1, &device) != CUBLAS_STATUS_SUCCESS)
      return;
    cublasXtSetBlockDim(handle, block);
    const auto multiply = [handle](int n, const float* a, const float* b, float* c) {
      const float one = 1, zero = 0;
      cublasXtSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, b, n, &zero, c, n);
    };
    backends.push_back({"cuBLASXt/" + std::to_string(block), multiply, 8192});
  }
#endif
}

class product_problem {
 public:
  explicit product_problem(size_t n) : n_(n), a_(n * n), b_(n * n), c_(n * n) {
    std::minstd_rand random(1);
    for (auto* x : {&a_, &b_})
      for (float& value : *x) value = static_cast<float>(random() % 2000001) * 1e-6F - 1;
  }

  double measure_seconds_per_call(const backend& library, long call_count) {
    const double seconds = measure_seconds([&] {
      for (long i = 0; i < call_count; ++i)
        library.multiply(static_cast<int>(n_), a_.data(), b_.data(), c_.data());
    });
    return seconds / static_cast<double>(call_count);
  }

  // Checks samples of C, and overwrites them with NaN for the next library.
  bool verify_result() {
    std::minstd_rand random(2);
    bool is_correct = true;
    std::vector<size_t> indices(64);
    for (size_t& index : indices) {
      index = random() % c_.size();
      double sum = 0, scale = 0;
      for (size_t p = 0; p < n_; ++p) {
        const double term = double{a_[index % n_ + p * n_]} * b_[p + index / n_ * n_];
        sum += term;
        scale += std::abs(term);
      }
      is_correct = is_correct && std::abs(c_[index] - sum) <= 0x1p-20 * scale;
    }
    for (const size_t index : indices) c_[index] = NAN;
    return is_correct;
  }

 private:
  size_t n_;
  std::vector<float> a_, b_, c_;
};

// Returns whether all results are correct.
bool time_products(const char* drop_in_path, const char* host_path, const std::vector<int>& orders) {
  const sgemm_function host = load_sgemm(host_path);
  std::vector<backend> backends = {{"gpublas", load_sgemm(drop_in_path)}, {"host", host}};
  add_cublas_backends(backends);
  bool all_correct = true;
  for (const int n : orders) {
    product_problem operands(n);
    const double first_call_seconds = operands.measure_seconds_per_call(backends[0], 1);
    const long call_count =
        std::lround(std::max(1.0, 0.02 / operands.measure_seconds_per_call(backends[0], 1)));
    // Time for the drop-in to open the device and calibrate it in the background.
    if (n > 128) {
      operands.measure_seconds_per_call(backends[0], call_count);
      std::this_thread::sleep_for(std::chrono::seconds(1));
    }
    std::vector<std::vector<double>> times(backends.size());
    for (int burst = 0; burst < 9; ++burst)
      for (size_t i = 0; i < backends.size(); ++i) {
        if (n < backends[i].min_order || (burst > 1 && times[i][0] * burst > 1.5)) continue;
        times[i].push_back(operands.measure_seconds_per_call(backends[i], call_count));
        all_correct = operands.verify_result() && all_correct;
      }
    std::printf("%6d | first call %.3f ms", n, first_call_seconds * 1e3);
    double drop_in_seconds = 0;
    for (size_t i = 0; i < backends.size(); ++i) {
      if (times[i].empty()) continue;
      const double median = get_median(times[i]);
      if (i == 0) drop_in_seconds = median;
      std::printf(" | %s %.3f us %.2fx", backends[i].name.c_str(), median * 1e6, median / drop_in_seconds);
    }
    std::puts(all_correct ? "" : " WRONG");
    std::fflush(stdout);
  }
  return all_correct;
}

// A x = b, for a random A. For dposv, A is symmetric with a dominant diagonal.
class linear_system {
 public:
  linear_system(std::string routine, int n)
      : routine_(std::move(routine)),
        n_(n),
        a_(static_cast<size_t>(n) * n),
        b_(n),
        pivots_(n),
        work_(static_cast<size_t>(n) * 257) {
    std::minstd_rand random(1);
    for (auto* x : {&a_, &b_})
      for (double& value : *x) value = static_cast<double>(random()) / 1073741823.5 - 1;
    if (routine_ != "dposv") return;
    for (size_t j = 0; j < b_.size(); ++j)
      for (size_t i = 0; i <= j; ++i) a_[i + j * n] = i == j ? n : a_[j + i * n];
  }

  // The time to restore the operands before each call is excluded.
  double measure_seconds_per_call(void* solver, long call_count) {
    const int rhs_count = 1, lwork = static_cast<int>(work_.size());
    double seconds = 0;
    const auto call_solver = [&](auto... arguments) {
      const auto function = reinterpret_cast<void (*)(decltype(arguments)..., int*, size_t)>(solver);
      seconds += measure_seconds([&] { function(arguments..., &info_, 1); });
    };
    for (long i = 0; i < call_count; ++i) {
      factors_ = a_;
      x_ = b_;
      if (routine_ == "dgesv")
        call_solver(&n_, &rhs_count, factors_.data(), &n_, pivots_.data(), x_.data(), &n_);
      if (routine_ == "dposv") call_solver("L", &n_, &rhs_count, factors_.data(), &n_, x_.data(), &n_);
      if (routine_ == "dgels")
        call_solver("N", &n_, &n_, &rhs_count, factors_.data(), &n_, x_.data(), &n_, work_.data(), &lwork);
    }
    return seconds / static_cast<double>(call_count);
  }

  // LAPACK's test ratio for the last call: |b - A x| / (|A| |x| epsilon), in the 1-norm.
  double compute_residual_ratio() const {
    std::vector<double> residual = b_;
    double a_norm = 0, x_norm = 0, residual_norm = 0;
    for (size_t j = 0; j < x_.size(); ++j) {
      double column_norm = 0;
      for (size_t i = 0; i < x_.size(); ++i) {
        residual[i] -= a_[i + j * n_] * x_[j];
        column_norm += std::abs(a_[i + j * n_]);
      }
      a_norm = std::max(a_norm, column_norm);
      x_norm += std::abs(x_[j]);
    }
    for (const double value : residual) residual_norm += std::abs(value);
    return info_ == 0 ? residual_norm / (a_norm * x_norm * 0x1p-53) : INFINITY;
  }

 private:
  std::string routine_;
  int n_, info_ = 0;
  std::vector<double> a_, b_, factors_, x_;
  std::vector<int> pivots_;
  std::vector<double> work_;
};

// Returns whether each residual is within LAPACK's threshold, or twice the host's.
bool time_solves(const char* drop_in_path, const char* host_path, const std::string& routine,
                 const std::vector<int>& orders) {
  void* const host = load_function(host_path, routine + '_');
  void* const solvers[] = {load_function(drop_in_path, routine + '_'), host};
  bool all_correct = true;
  for (const int n : orders) {
    linear_system system(routine, n);
    const double first_call_seconds = system.measure_seconds_per_call(solvers[0], 1);
    // Time for the drop-in to open the device and calibrate it in the background.
    if (n > 128) std::this_thread::sleep_for(std::chrono::seconds(2));
    const long call_count = std::lround(std::max(1.0, 0.02 / system.measure_seconds_per_call(solvers[0], 1)));
    double seconds[2], ratios[2];
    for (const int i : {0, 1}) {
      std::vector<double> times;
      while (times.size() < 3 || (times.size() < 9 && times[0] * static_cast<double>(times.size()) < 1))
        times.push_back(system.measure_seconds_per_call(solvers[i], call_count));
      seconds[i] = get_median(times);
      ratios[i] = system.compute_residual_ratio();
    }
    all_correct = all_correct && ratios[0] <= std::max(30.0, 2 * ratios[1]);
    std::printf(
        "%6d | first call %.3f ms | gpublas %.3f us, residual %.2f | host %.3f us, residual %.2f | %.2fx%s\n",
        n, first_call_seconds * 1e3, seconds[0] * 1e6, ratios[0], seconds[1] * 1e6, ratios[1],
        seconds[1] / seconds[0], all_correct ? "" : " WRONG");
    std::fflush(stdout);
  }
  return all_correct;
}

}  // namespace

int main(int argc, char** argv) try {
  const bool has_routine = argc > 3 && std::isalpha(argv[3][0]) != 0;
  const std::string routine = has_routine ? argv[3] : "sgemm";
  if (argc < 3 || (routine != "sgemm" && routine != "dgesv" && routine != "dposv" && routine != "dgels"))
    throw std::runtime_error("usage: offload DROP-IN HOST-BLAS [sgemm|dgesv|dposv|dgels] [ORDER...]");
  std::vector<int> orders;
  for (int i = has_routine ? 4 : 3; i < argc; ++i) orders.push_back(std::stoi(argv[i]));
  if (orders.empty()) orders = {8, 16, 32, 64, 128, 200, 256, 400, 512, 700, 1024, 2048, 4096, 8192};
  const bool all_correct = routine == "sgemm" ? time_products(argv[1], argv[2], orders)
                                              : time_solves(argv[1], argv[2], routine, orders);
  return all_correct ? 0 : 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 2;
}
