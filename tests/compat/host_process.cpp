// A BLAS client that prints what it observes in one scenario. transparency.sh runs it with and without the
// drop-in. Usage: host_process SCENARIO [ARGUMENT...]. The host BLAS is preloaded, or loaded by a plug-in.
#include <dlfcn.h>
#include <glob.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <complex>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <map>
#include <numeric>
#include <span>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace {

using namespace std::chrono_literals;
using complex_double = std::complex<double>;
using argument_list = std::span<char*>;

constexpr int column_major = 102, no_transpose = 111, conjugate_no_transpose = 114, skip_status = 77;

struct argument_error {
  int position;
};

template <class Result = void, class... Arguments>
Result call_function(void* library, const char* name, Arguments... arguments) {
  void* address = dlsym(library, name);
  if (address == nullptr) throw std::runtime_error(dlerror());
  return reinterpret_cast<Result (*)(Arguments...)>(address)(arguments...);
}

template <class Result = void, class... Arguments>
Result call_blas(const char* name, Arguments... arguments) {
  return call_function<Result>(RTLD_DEFAULT, name, arguments...);
}

// The sum of the elements of the square of a matrix of ones.
template <class Integer = int>
double square_ones(Integer n, const char* name = "dgemm_") {
  const std::vector<double> a(static_cast<size_t>(n) * n, 1);
  std::vector<double> c(a.size());
  const double alpha = 1, beta = 0;
  call_blas(name, "No", "Not", &n, &n, &n, &alpha, a.data(), &n, a.data(), &n, &beta, c.data(), &n, size_t{2},
            size_t{3});
  return std::reduce(c.begin(), c.end());
}

// Long enough for the default mode to start opening a driver.
void multiply_repeatedly(std::chrono::milliseconds duration = 600ms) {
  const auto end = std::chrono::steady_clock::now() + duration;
  do {
    if (square_ones(250) != 250 * 250 * 250) std::abort();
  } while (std::chrono::steady_clock::now() < end);
}

void print_small_dgemm(const char* op_a, int m, int k, int ldb, const double* alpha) {
  const int n = 1, ld = 2;
  const double a[] = {1, 2}, b[] = {3}, beta = 0;
  double c[] = {5, 7};
  try {
    call_blas("dgemm_", op_a, "N", &m, &n, &k, alpha, a, &ld, b, &ldb, &beta, c, &ld, size_t{1}, size_t{1});
  } catch (const argument_error& error) {
    std::printf("caught an error in argument %d\n", error.position);
  }
  std::printf("c = %g %g\n", c[0], c[1]);
}

// Hosts differ in which of these calls they accept.
void pass_nonstandard_arguments(argument_list) {
  const double one = 1;
  print_small_dgemm("N", 2, 0, 0, &one);
  print_small_dgemm("R", 2, 1, 1, &one);
  print_small_dgemm("?", 2, 1, 1, &one);
  print_small_dgemm("N", -1, 1, 1, &one);
  double x[] = {1, 2};
  call_blas("cblas_dscal", 2, 3.0, x, -1);
  std::printf("x = %g %g, nrm2 = %g\n", x[0], x[1], call_blas<double>("cblas_dnrm2", 2, x, -1));
  const complex_double a(1, 2), b(3, 4), alpha = 1, beta = 0;
  complex_double c;
  call_blas("cblas_zgemm", column_major, conjugate_no_transpose, no_transpose, 1, 1, 1, &alpha, &a, 1, &b, 1,
            &beta, &c, 1);
  std::printf("c = %g%+gi\n", c.real(), c.imag());
}

void pass_64_bit_integers(argument_list) {
  const int64_t n = 2, negative_n = 2 - (int64_t{1} << 32), incx = 1;
  const double x[] = {3, 4};
  std::printf("dgemm %g\n", square_ones<int64_t>(300));
  std::printf("ddot %g %g\n", call_blas<double>("ddot_", &n, x, &incx, x, &incx),
              call_blas<double>("ddot_", &negative_n, x, &incx, x, &incx));
}

// The low 32 bits of `lda` and of the negative m are valid values, so truncation would change the output.
void call_ilp64_names(argument_list) {
  const int64_t n = 2, lda = n + (int64_t{1} << 32);
  void* const mapping = mmap(nullptr, (lda + n) * sizeof(float), PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) std::exit(skip_status);
  auto* const a = static_cast<float*>(mapping);
  std::iota(a, a + n, 1.0F);
  std::iota(a + lda, a + lda + n, 3.0F);
  const float alpha = 1, beta = 0, b[] = {5, 6, 7, 8};
  for (const std::string name :
       {"sgemm_64_", "scipy_sgemm_64_", "cblas_sgemm64_", "cblas_sgemm_64", "scipy_cblas_sgemm64_"})
    for (const int64_t m : {n, n - (int64_t{1} << 32)}) {
      float c[4] = {};
      if (name.contains("cblas")) {
        call_blas(name.c_str(), column_major, no_transpose, no_transpose, m, n, n, alpha, a, lda, b, n, beta,
                  c, n);
      } else {
        call_blas(name.c_str(), "N", "N", &m, &n, &n, &alpha, a, &lda, b, &n, &beta, c, &n, size_t{1},
                  size_t{1});
      }
      std::printf("%s: c = %g %g %g %g\n", name.c_str(), c[0], c[1], c[2], c[3]);
    }
}

// Uses dgemm_64_ only if the process has that symbol.
void probe_for_ilp64_gemm(argument_list) {
  const bool has_symbol = dlsym(RTLD_DEFAULT, "dgemm_64_") != nullptr;
  std::printf("dgemm %g\n", has_symbol ? square_ones<int64_t>(250, "dgemm_64_") : square_ones(250));
}

void use_f2c_convention(argument_list) {
  const int n = 1;
  const complex_double x(1, 2), y(3, 4);
  complex_double result;
  call_blas("zdotc_", &result, &n, &x, &n, &y, &n);
  std::printf("zdotc %g%+gi\n", result.real(), result.imag());
  const float real_x = 3;
  std::printf("sdot %g\n", call_blas<double>("sdot_", &n, &real_x, &n, &real_x, &n));
}

// f2c_host.cpp's dgemm_ returns the hidden string lengths. The larger call is timed in the default mode.
void pass_string_lengths(argument_list) { std::printf("dgemm %g %g\n", square_ones(4), square_ones(250)); }

void call_host_extension(argument_list) {
  const int n = 1;
  const double alpha = 2, beta = 3, x = 5;
  double y = 7;
  call_blas("daxpby_", &n, &alpha, &x, &n, &beta, &y, &n);
  std::printf("daxpby %g\n", y);
}

// Solves a system whose LU factors are exact. It uses dgesv_, or the symbol that its argument names, only if
// the process has that symbol.
template <class Integer>
void probe_for_lapack(argument_list arguments) {
  const char* const name = arguments.empty() ? "dgesv_" : arguments[0];
  const Integer n = 2, rhs_count = 1;
  double a[] = {1, 2, 3, 4}, b[] = {23, 34};
  Integer pivots[] = {-1, -1, -1}, info = -1;
  if (dlsym(RTLD_DEFAULT, name) != nullptr) {
    call_blas(name, &n, &rhs_count, a, &n, pivots, b, &n, &info);
  } else {
    const double multiplier = a[0] / a[1], x1 = (b[0] - multiplier * b[1]) / (a[2] - multiplier * a[3]);
    b[0] = (b[1] - a[3] * x1) / a[1];
    b[1] = x1;
    pivots[0] = pivots[1] = 2;
    info = 0;
  }
  std::printf("x = %g %g, pivots = %ld %ld %ld, info = %ld\n", b[0], b[1], long{pivots[0]}, long{pivots[1]},
              long{pivots[2]}, long{info});
}

// Workspace queries, invalid arguments and quick returns, at a size that the default mode inspects.
void pass_lapack_special_cases(argument_list) {
  const int n = 300, short_ld = n - 1, zero = 0, one = 1, query = -1, lwork = 2 * n;
  std::vector<double> a(static_cast<size_t>(n) * n), b(n), work(lwork);
  std::vector<int> pivots(n);
  int info = 0;
  const auto print_call = [&](const char* name, auto... arguments) {
    info = 99;
    b[0] = work[0] = 7;
    try {
      call_blas(name, arguments..., &info, size_t{1});
    } catch (const argument_error& error) {
      std::printf("caught an error in argument %d\n", error.position);
    }
    std::printf("%s: info = %d, work[0] = %g, b[0] = %g\n", name, info, work[0], b[0]);
  };
  print_call("dgeqrf_", &n, &n, a.data(), &n, b.data(), work.data(), &query);
  print_call("dgeqrf_", &n, &n, a.data(), &n, b.data(), work.data(), &short_ld);
  print_call("dgels_", "N", &n, &n, &one, a.data(), &n, b.data(), &n, work.data(), &query);
  print_call("dgels_", "C", &n, &n, &one, a.data(), &n, b.data(), &n, work.data(), &lwork);
  print_call("dgels_", "T", &n, &n, &one, a.data(), &n, b.data(), &n, work.data(), &lwork);
  print_call("dgetrf_", &n, &n, a.data(), &short_ld, pivots.data());
  print_call("dgetrf_", &query, &n, a.data(), &n, pivots.data());
  print_call("dgesv_", &n, &zero, a.data(), &n, pivots.data(), b.data(), &n);
  print_call("dpotrf_", "?", &n, a.data(), &n);
  print_call("dposv_", "L", &n, &one, a.data(), &n, b.data(), &short_ld);
}

template <int Index>
void print_signal(int) {
  if (write(STDOUT_FILENO, &"AB"[Index], 1) != 1) std::abort();
}

// The signal dispositions except SIGUSR2's, the signal mask, the signal stack and the environment.
std::string describe_process_state() {
  std::string state;
  sigset_t mask;
  pthread_sigmask(SIG_SETMASK, nullptr, &mask);
  for (int number = 1; number < NSIG; ++number)
    if (struct sigaction action{}; number != SIGUSR2 && sigaction(number, nullptr, &action) == 0)
      state += std::to_string(reinterpret_cast<uintptr_t>(action.sa_handler)) + ' ' +
               std::to_string(action.sa_flags) + ' ' + std::to_string(sigismember(&mask, number)) + '\n';
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  state += std::to_string(reinterpret_cast<uintptr_t>(stack.ss_sp));
  for (const char* const* variable = environ; *variable != nullptr; ++variable) state += *variable;
  return state;
}

void observe_process_state(argument_list) {
  std::signal(SIGUSR1, print_signal<0>);
  const std::string initial_state = describe_process_state();
  std::atomic<bool> is_done{false};
  bool was_handler_lost = false;
  std::thread installer([&] {
    sighandler_t installed = SIG_DFL;
    for (int i = 0; !is_done; ++i) {
      const sighandler_t next = i % 2 == 0 ? print_signal<0> : print_signal<1>;
      was_handler_lost = std::signal(SIGUSR2, next) != std::exchange(installed, next) || was_handler_lost;
      std::this_thread::sleep_for(1ms);
    }
  });
  multiply_repeatedly();
  std::printf("dgemm %g\n", square_ones(33));  // needs another kernel
  is_done = true;
  installer.join();
  std::printf("unchanged %d, handler lost %d\n", describe_process_state() == initial_state, was_handler_lost);

  // A thread that left SIGTERM unblocked would end the process here.
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &awaited, nullptr);
  kill(getpid(), SIGTERM);
  std::this_thread::sleep_for(20ms);
  std::printf("received signal %d\n", sigwaitinfo(&awaited, nullptr));

  setenv("SET_BY_PROGRAM", "1", 1);
  std::printf("SET_BY_PROGRAM=%s\n", std::getenv("SET_BY_PROGRAM"));
  std::raise(SIGUSR1);
  const volatile int divisor = 0;
  std::printf("quotient %d\n", getpid() / divisor);
}

void count_threads_and_drivers(argument_list) {
  multiply_repeatedly();
  int driver_mapping_count = 0;
  std::ifstream maps("/proc/self/maps"), status("/proc/self/status");
  for (std::string line; std::getline(maps, line);)
    driver_mapping_count += line.contains("libpocl") || line.contains("libnvidia") ? 1 : 0;
  std::printf("%d driver mappings\n", driver_mapping_count);
  for (std::string line; std::getline(status, line);)
    if (line.starts_with("Threads:")) std::puts(line.c_str());
}

void run_without_gpu(argument_list arguments) {
  if (glob_t files{};
      glob("/dev/{nvidia[0-9]*,kfd,dri/renderD*,dxg,mali*}", GLOB_BRACE, nullptr, &files) == 0)
    std::exit(skip_status);
  count_threads_and_drivers(arguments);
}

void limit_address_space(argument_list arguments) {
  const rlimit limit{rlim_t{500000} << 10, rlim_t{500000} << 10};
  setrlimit(RLIMIT_AS, &limit);
  count_threads_and_drivers(arguments);
}

// The worker exits after the given milliseconds. The main thread would exit with another status soon after.
void exit_from_worker(argument_list arguments) {
  static std::atomic<bool> is_exiting{false};
  std::thread([delay = std::chrono::milliseconds(std::stoi(arguments[0]))] {
    std::this_thread::sleep_for(delay);
    std::puts("exiting");
    is_exiting = true;
    std::exit(3);
  }).detach();
  while (!is_exiting) multiply_repeatedly(0ms);
  std::this_thread::sleep_for(1s);
}

// Returns while the default mode is building the kernels of dgesv_.
void exit_after_solves(argument_list) {
  const int n = 400, rhs_count = 1;
  int info = -1;
  for (const auto end = std::chrono::steady_clock::now() + 800ms; std::chrono::steady_clock::now() < end;) {
    std::vector<double> a(static_cast<size_t>(n) * n, 1), b(n, 1);
    std::vector<int> pivots(n);
    for (int i = 0; i < n; ++i) a[i + i * n] = n;
    call_blas("dgesv_", &n, &rhs_count, a.data(), &n, pivots.data(), b.data(), &n, &info);
  }
  std::printf("info = %d\n", info);
}

void* load_plugin(const char* path) {
  void* plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (plugin == nullptr) throw std::runtime_error(dlerror());
  return plugin;
}

// Each plug-in brings its own BLAS. In the second round they are loaded in reverse order.
void load_plugins(argument_list paths) {
  for (int round = 0; round < 2; ++round) {
    std::vector<void*> plugins;
    plugins.reserve(paths.size());
    for (size_t i = 0; i < paths.size(); ++i)
      plugins.push_back(load_plugin(paths[round == 0 ? i : paths.size() - 1 - i]));
    for (void* plugin : plugins) call_function(plugin, "print_results");
    for (void* plugin : plugins) dlclose(plugin);
  }
}

// The plug-in's constructor exits, with the loader's lock held, once the default mode is opening a driver.
void exit_from_constructor(argument_list arguments) {
  setenv("PLUGIN_EXITS", "1", 1);
  load_plugin(arguments[0]);
}

}  // namespace

extern "C" void xerbla_(const char*, const int* position, size_t) { throw argument_error{*position}; }

int main(int argc, char** argv) try {
  const std::map<std::string, void (*)(argument_list)> scenarios = {
      {"nonstandard_arguments", pass_nonstandard_arguments},
      {"ilp64", pass_64_bit_integers},
      {"ilp64_names", call_ilp64_names},
      {"ilp64_gemm_probe", probe_for_ilp64_gemm},
      {"f2c_convention", use_f2c_convention},
      {"string_lengths", pass_string_lengths},
      {"host_extension", call_host_extension},
      {"lapack_probe", probe_for_lapack<int>},
      {"ilp64_lapack_probe", probe_for_lapack<int64_t>},
      {"lapack_special_cases", pass_lapack_special_cases},
      {"process_state", observe_process_state},
      {"no_gpu", run_without_gpu},
      {"address_space_limit", limit_address_space},
      {"exit_from_worker", exit_from_worker},
      {"exit_after_solves", exit_after_solves},
      {"plugins", load_plugins},
      {"exit_from_constructor", exit_from_constructor}};
  if (argc < 2) throw std::runtime_error("usage: host_process SCENARIO [ARGUMENT...]");
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  scenarios.at(argv[1])({argv + 2, argv + argc});
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 99;
}
