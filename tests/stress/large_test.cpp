// Operands that only a large GPU holds. Other devices skip these cases.
#include "../support/checks.hpp"

using namespace test;

namespace {

void skip_unless_large_gpu() {
  SKIP_UNLESS(
      !get_properties().is_cpu && get_shared_queue().device().global_memory_size() >= cl_ulong{32} << 30,
      "the device is not a GPU with 32 GiB of memory");
}

template <class T>
float read_element(const bc::buffer& buffer, index_t index) {
  T value{};
  get_shared_queue().command_queue().enqueue_read_buffer(buffer, index * sizeof value, sizeof value, &value);
  return value;
}

}  // namespace

TEST_SUITE_BEGIN("stress");

TEST_CASE("operands of more than 2^31 elements") {
  skip_unless_large_gpu();
  const gb::queue& q = get_shared_queue();
  constexpr index_t rows = 65600, cols = 32800, size = rows * cols;
  const bc::buffer x_buffer(q.context(), size * 2), y_buffer(q.context(), size * 2),
      small_buffer(q.context(), rows * 64 * 4);
  const auto x = gb::vector<gb::half>(x_buffer, size), y = gb::vector<gb::half>(y_buffer, size);
  gb::fill(q, 0, x);
  gb::fill(q, 3, gb::vector<gb::half>(x_buffer, 1, 1, size - 2));
  CHECK(gb::iamax(q, x) == size - 2);
  gb::fill(q, 1, y);
  gb::axpy(q, 2, x, y);
  CHECK(gb::dot(q, x, y) == 21);

  const auto a = gb::col_major<gb::half>(x_buffer, rows, cols);
  gb::fill(q, 1, gb::vector<gb::half>(small_buffer, rows * 64));
  gb::gemv(q, 1, a, gb::vector<gb::half>(small_buffer, cols), 0, gb::vector<gb::half>(y_buffer, rows));
  CHECK(gb::iamax(q, gb::vector<gb::half>(y_buffer, rows)) == rows - 2);
  gb::gemm(q, 1, a, gb::col_major<gb::half>(small_buffer, cols, 64), 0,
           gb::col_major<gb::half>(y_buffer, rows, 64));
  CHECK(gb::asum(q, gb::vector<gb::half>(y_buffer, rows * 64)) == 3 * 64);
  gb::omatcopy(q, 1, gb::transposed(a), gb::col_major<gb::half>(y_buffer, cols, rows));
  CHECK(gb::iamax(q, y) == size - cols - 1);

  gb::gemm(q, 1, gb::col_major<gb::half>(small_buffer, rows, 32),
           gb::col_major<gb::half>(small_buffer, 32, cols), 1, a);
  gb::ger(q, 1, gb::vector<gb::half>(small_buffer, rows), gb::vector<gb::half>(small_buffer, cols), a);
  CHECK(read_element<gb::half>(x_buffer, size - 2) == 36);
  CHECK(read_element<gb::half>(x_buffer, gb::iamin(q, x)) == 33);
}

TEST_CASE("a float GEMM of order 32,768 stays inside the default workspace") {
  skip_unless_large_gpu();
  const gb::queue q = get_shared_queue().clone_on_new_command_queue();
  constexpr index_t n = 32768;
  const bc::buffer input(q.context(), n * n * 4), output(q.context(), n * n * 4);
  const auto a = gb::col_major<float>(input, n, n), c = gb::col_major<float>(output, n, n);
  gb::fill(q, 1, gb::vector<float>(input, n * n));
  gb::fill(q, 2, a.row(n - 1));
  gb::gemm(q, 1, a, gb::transposed(a), 0, c);
  CHECK(get_workspace_bytes(q) <=
        std::max(gb::default_workspace_limit, get_properties().global_memory_bytes / 16));
  // C is n v v^T, where v is all ones except for a last element of 2.
  gb::ger(q, -n, a.col(0), a.col(0), c);
  CHECK(gb::asum(q, gb::vector<float>(output, n * n)) == 0);
}

TEST_SUITE_END();
