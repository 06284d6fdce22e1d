// Times a float routine of each family through the C API beside the C++ one. Usage: c_calls ORDER...
#include <gpublas/gpublas.h>

#include <cstdio>
#include <gpublas/detail/tuner/timing.hpp>
#include <gpublas/gpublas.hpp>

namespace gb = gpublas;
using namespace gb::detail;

namespace {

void check_success(gpublas_status status) {
  if (status != GPUBLAS_SUCCESS) throw std::runtime_error(gpublas_get_last_error());
}

// Repeated calls keep the operands finite: A and B are the identity, and so are their factors.
void compare_routines(const gb::queue& q, const gpublas_queue* handle, gb::index_t n) {
  std::vector<float> identity(to_size(n * n));
  for (gb::index_t i = 0; i < n; ++i) identity[to_size(i * n + i)] = 1;
  const bc::buffer a_buffer = create_buffer_from(q.context(), identity),
                   b_buffer = create_buffer_from(q.context(), identity),
                   x_buffer(q.context(), to_size(n) * sizeof(float)),
                   index_buffer(q.context(), to_size(n + 1) * sizeof(n));
  const auto a = gb::col_major<float>(a_buffer, n, n), b = gb::col_major<float>(b_buffer, n, n);
  const auto x = gb::vector<float>(x_buffer, n);
  const auto pivots = gb::vector<gb::index_t>(index_buffer, n);
  const auto info = gb::scalar<gb::index_t>(index_buffer, n);
  const auto make_memory = [](const bc::buffer& buffer) {
    return gpublas_buffer(GPUBLAS_FLOAT, buffer.get(), 0);
  };
  const gpublas_matrix c_a = gpublas_col_major(make_memory(a_buffer), n, n, n),
                       c_b = gpublas_col_major(make_memory(b_buffer), n, n, n);
  const gpublas_vector c_x = gpublas_make_vector(make_memory(x_buffer), n, 1),
                       c_column = gpublas_make_vector(make_memory(a_buffer), n, 1),
                       c_pivots =
                           gpublas_make_vector(gpublas_buffer(GPUBLAS_INDEX, index_buffer.get(), 0), n, 1);
  const gpublas_memory c_info = gpublas_buffer(GPUBLAS_INDEX, index_buffer.get(), n);
  const gpublas_coefficient one = gpublas_number(1), zero = gpublas_number(0);

  const auto compare = [&](const char* name, const std::function<gpublas_status()>& call_c,
                           const std::function<void()>& call_cpp) {
    const std::function<void()> calls[] = {[&] { check_success(call_c()); }, call_cpp};
    const auto finish = [&] { q.finish(); };
    time_burst(1, call_cpp, finish);
    const int64_t call_count = get_burst_call_count(0.003, time_burst(3, call_cpp, finish));
    const auto samples = measure_interleaved(
        2, {3, 15, 0.1}, [&](size_t index) { return time_burst(call_count, calls[index], finish); });
    std::printf("%-9s %6lld: C %10.2f us, C++ %10.2f us\n", name, static_cast<long long>(n),
                1e6 * compute_median(samples[0]), 1e6 * compute_median(samples[1]));
  };
  compare(
      "copy", [&] { return gpublas_copy(handle, c_column, c_x, nullptr); },
      [&] { gb::copy(q, a.col(0), x); });
  compare(
      "iamax", [&] { return gpublas_iamax(handle, c_x, c_info, nullptr); }, [&] { gb::iamax(q, x, info); });
  compare(
      "gemv", [&] { return gpublas_gemv(handle, one, c_a, c_column, zero, c_x, nullptr); },
      [&] { gb::gemv(q, 1, a, a.col(0), 0, x); });
  compare(
      "gemm", [&] { return gpublas_gemm(handle, one, c_a, c_a, zero, c_b, nullptr); },
      [&] { gb::gemm(q, 1, a, a, 0, b); });
  compare(
      "trsm",
      [&] {
        return gpublas_trsm(handle, GPUBLAS_LEFT, one, gpublas_triangular(c_a, GPUBLAS_LOWER, GPUBLAS_UNIT),
                            c_b, nullptr);
      },
      [&] { gb::trsm(q, gb::left, 1, gb::triangular(a, gb::lower, gb::unit), b); });
  compare(
      "omatcopy", [&] { return gpublas_omatcopy(handle, one, c_a, c_b, nullptr); },
      [&] { gb::omatcopy(q, 1, a, b); });
  compare(
      "getrf", [&] { return gpublas_getrf(handle, c_b, c_pivots, c_info, nullptr); },
      [&] { gb::getrf(q, b, pivots, info); });
}

}  // namespace

int main(int argc, char** argv) try {
  const gb::queue q;
  gpublas_queue* handle = nullptr;
  check_success(gpublas_wrap_opencl_queue(q.command_queue(), &handle));
  const std::unique_ptr<gpublas_queue, decltype(&gpublas_release_queue)> owner(handle, gpublas_release_queue);
  for (int i = 1; i < argc; ++i) {
    const gb::index_t order = std::stoi(argv[i]);
    if (order < 1) throw std::runtime_error(format_text("the order ", order, " is not positive"));
    compare_routines(q, handle, order);
  }
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
