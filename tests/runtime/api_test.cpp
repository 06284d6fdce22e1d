// The public interface: views, the OpenCL objects that it accepts, and type deduction.
#include <boost/compute/container/vector.hpp>
#include <gpublas/clhpp.hpp>
#include <gpublas/detail/runtime/devices.hpp>

#include "../support/checks.hpp"

using namespace test;

namespace {

template <class Alpha, class A, class B, class C, class = void>
constexpr bool is_valid_gemm = false;
template <class Alpha, class A, class B, class C>
constexpr bool is_valid_gemm<Alpha, A, B, C,
                             std::void_t<decltype(gb::gemm(get_shared_queue(), Alpha{}, gb::matrix_view<A>{},
                                                           gb::matrix_view<B>{}, 0, gb::matrix_view<C>{}))>> =
    true;

static_assert(is_valid_gemm<float, double, double, double>);
static_assert(is_valid_gemm<double, gb::half, gb::half, float>);
static_assert(is_valid_gemm<int, std::complex<float>, std::complex<float>, std::complex<float>>);
// packaging/diagnostics.sh has the mixed precisions, which fail a static_assert.
static_assert(!is_valid_gemm<std::complex<float>, float, float, float>);

}  // namespace

TEST_SUITE_BEGIN("api");

TEST_CASE("row-major views with offsets and leading dimensions") {
  const float sentinel = -77;
  const bc::buffer a = upload<float>({sentinel, 1, 2, sentinel, 3, 4}),
                   b = upload<float>({sentinel, sentinel, sentinel, 5, 6, sentinel, 7, 8}),
                   c = upload(float_vector(10, sentinel));
  gb::gemm(get_shared_queue(), 1, gb::row_major<float>(a, 2, 2, 3, 1), gb::row_major<float>(b, 2, 2, 3, 3), 0,
           gb::row_major<float>(c, 2, 2, 3, 5));
  CHECK(download<float>(c) ==
        float_vector{sentinel, sentinel, sentinel, sentinel, sentinel, 19, 22, sentinel, 43, 50});
}

TEST_CASE("containers, blocks of one matrix, and a row as the bias") {
  const gb::queue& q = get_shared_queue();
  const float_vector host_values = {1, 2, 5, 6, 3, 4, 7, 8, 10, 20, 0, 0, 0, 0, 0, 0};
  bc::vector<float> container(host_values.begin(), host_values.end(), q);
  const auto matrix = gb::row_major(container, 4, 4);
  gb::gemm(q, 1, matrix.block(0, 0, 2, 2), gb::transposed(gb::transposed(matrix.block(0, 2, 2, 2))), 0,
           matrix.block(2, 2, 2, 2), gb::col_bias(matrix.block(2, 0, 2, 2).row(0)));
  float_vector result(16);
  bc::copy(container.begin(), container.end(), result.begin(), q);
  CHECK(result == float_vector{1, 2, 5, 6, 3, 4, 7, 8, 10, 20, 29, 42, 0, 0, 53, 70});
}

TEST_CASE("the adjoint, and alpha as a literal") {
  const bc::buffer a = upload<complex_float>({{1, 1}, {2, -3}}), c = upload<complex_float>({{NAN, NAN}});
  const auto column = gb::col_major<complex_float>(a, 2, 1);
  gb::gemm(get_shared_queue(), 2.0, gb::adjoint(column), column, 0, gb::col_major<complex_float>(c, 1, 1));
  CHECK(download<complex_float>(c)[0] == complex_float(30, 0));

  const bc::buffer one = upload<gb::half>({1}), result_buffer = upload<gb::half>({0});
  const auto unit = gb::col_major<gb::half>(one, 1, 1);
  gb::gemm(get_shared_queue(), 2.0, unit, unit, 0, gb::col_major<gb::half>(result_buffer, 1, 1));
  CHECK(download<gb::half>(result_buffer)[0] == 2);
}

TEST_CASE("a single matrix is broadcast over a batch") {
  const bc::buffer a = upload<float>({1, 2, 3, 4, 5, 6}), b = upload<float>({10, 1}),
                   c = upload(float_vector(3, 1));
  gb::gemm(get_shared_queue(), gb::per_entry(float_vector{1, 2, 0}),
           gb::batch(gb::row_major<float>(a, 1, 2), {4, 0, 2}), gb::row_major<float>(b, 2, 1), 1,
           gb::batch(gb::row_major<float>(c, 1, 1), 3, 1));
  CHECK(download<float>(c) == float_vector{57, 25, 1});
}

TEST_CASE("raw handles and CLHPP objects") {
  const bc::buffer a = upload<float>({3}), c = upload<float>({1});
  const gb::queue raw_queue(get_shared_queue().command_queue().get());
  const auto x = gb::row_major<float>(a.get(), 1, 1);
  const gb::event first = gb::gemm(raw_queue, 1, x, x, 1, gb::row_major<float>(c.get(), 1, 1));

  const cl::CommandQueue wrapped(raw_queue.command_queue().get(), true);
  const cl::Buffer wrapped_c(c.get(), true);
  const std::vector<cl::Event> dependencies = {gb::to_clhpp(first)};
  const gb::queue q(wrapped);
  gb::to_clhpp(gb::gemm(q.after(dependencies, dependencies[0], first.get()), 1, x, x, 2,
                        gb::row_major<float>(wrapped_c, 1, 1)))
      .wait();
  CHECK(download<float>(c)[0] == 29);
  CHECK(&q.get_state() == &get_shared_queue().get_state());
}

TEST_CASE("buffers on misaligned host memory") {
  float_vector memory(1 + 3 * 64, 1);
  const auto wrap_memory = [&](int offset) {
    return bc::buffer(get_shared_queue().context(), 256, CL_MEM_USE_HOST_PTR, &memory[offset]);
  };
  const bc::buffer a = wrap_memory(1), c = wrap_memory(129);
  gb::gemm(get_shared_queue(), 1, gb::row_major<float>(a, 8, 8), gb::row_major<float>(a, 8, 8), 1,
           gb::row_major<float>(c, 8, 8));
  CHECK(download<float>(c) == float_vector(64, 9));
}

TEST_CASE("settings change a copy of the queue") {
  const gb::queue modified_queue = get_shared_queue().math(gb::math::plain).workspace_limit(1000);
  CHECK(modified_queue.math() == gb::math::plain);
  CHECK(modified_queue.workspace_limit() == 1000);
  CHECK(get_shared_queue().math() == gb::math::accurate);
  CHECK(gb::queue().context() == get_shared_queue().context());
}

TEST_CASE("devices are chosen by index or by part of the name") {
  const bc::device first = gb::detail::get_all_devices().front();
  CHECK(gb::detail::choose_device("0") == first);
  CHECK(gb::detail::choose_device(gb::detail::to_lower_case(first.name()).substr(1)) == first);
  check_throws(gb::errc::no_device, "0: " + first.name(), [] { gb::detail::choose_device("no such thing"); });
  check_throws(gb::errc::no_device, "GPUBLAS_DEVICE=51", [] { gb::detail::choose_device("51"); });
}

TEST_CASE("offsets past 2^31 elements") {
  const index_t far_offset = (index_t{1} << 31) + 8;
  SKIP_UNLESS(get_properties().max_buffer_bytes >= 2 * far_offset + 64,
              "the device has no buffers of over 4 GiB");
  // Only the pages at the two ends of the buffer are accessed.
  const bc::buffer buffer(get_shared_queue().context(), 2 * far_offset + 64);
  const std::vector<gb::half> near_row = {1, 2}, far_row = {3, 4, 0, 0, 0, 0};
  get_shared_queue().command_queue().enqueue_write_buffer(buffer, 0, 4, near_row.data());
  get_shared_queue().command_queue().enqueue_write_buffer(buffer, 2 * far_offset, 12, far_row.data());
  const auto a = gb::row_major<gb::half>(buffer, 2, 2, far_offset);
  gb::gemm(get_shared_queue(), 1, a, a, 0, gb::row_major<gb::half>(buffer, 2, 2, 2, far_offset + 2));
  std::vector<gb::half> result(4);
  get_shared_queue().command_queue().enqueue_read_buffer(buffer, 2 * far_offset + 4, 8, result.data());
  CHECK(float_vector(result.begin(), result.end()) == float_vector{7, 10, 15, 22});
}

TEST_SUITE_END();
