// The ways to share queues and memory that docs/interop.md shows, and the standard's 16-bit types.
#include <boost/compute/container/vector.hpp>
#include <gpublas/gpublas.hpp>
#include <stdfloat>

#include "../support/queues.hpp"
#include "../support/skip.hpp"

using namespace test;

TEST_SUITE_BEGIN("interop");

TEST_CASE("a user's kernel runs between two calls, on the same queue or on another") {
  const gb::queue q = make_queue(get_shared_queue().context());
  bc::vector<float> values(100, q.context());
  auto kernel = bc::kernel::create_with_source(
      "kernel void square(global float* x) { x[get_global_id(0)] *= x[get_global_id(0)]; }", "square",
      q.context());
  kernel.set_arg(0, values.get_buffer());
  gb::fill(q, 3, gb::vector(values));
  q.command_queue().enqueue_1d_range_kernel(kernel, 0, values.size(), 0);
  const gb::event scaled = gb::scal(q, 2, gb::vector(values));
  q.command_queue().flush();
  const gb::queue other = make_queue(q.context());
  const bc::event squared =
      other.command_queue().enqueue_1d_range_kernel(kernel, 0, values.size(), 0, scaled);
  CHECK(gb::sum(q.after(squared), gb::vector(std::as_const(values))) == 100 * 18 * 18);
}

TEST_CASE("a routine sees what was written to a mapped buffer") {
  const gb::queue& q = get_shared_queue();
  const bc::buffer buffer(q.context(), 100 * sizeof(float), CL_MEM_ALLOC_HOST_PTR);
  auto* values =
      static_cast<float*>(q.command_queue().enqueue_map_buffer(buffer, CL_MAP_WRITE, 0, buffer.size()));
  std::fill_n(values, 100, 2.0F);
  q.command_queue().enqueue_unmap_buffer(buffer, values);
  CHECK(gb::sum(q, gb::vector<float>(buffer, 100)) == 200);
}

TEST_CASE("a buffer on shared virtual memory is that memory") {
  const gb::queue& q = get_shared_queue();
  cl_device_svm_capabilities capabilities = 0;
  clGetDeviceInfo(q.device().id(), CL_DEVICE_SVM_CAPABILITIES, sizeof capabilities, &capabilities, nullptr);
  SKIP_UNLESS(capabilities != 0, "the device has no shared virtual memory");
  std::array<float, 100> actual{};
  void* memory = clSVMAlloc(q.context(), CL_MEM_READ_WRITE, sizeof actual, 0);
  REQUIRE(memory != nullptr);
  {
    const bc::buffer buffer(q.context(), sizeof actual, CL_MEM_USE_HOST_PTR, memory);
    gb::fill(q, 7, gb::vector<float>(buffer, 100));
    q.command_queue().enqueue_svm_memcpy(actual.data(), memory, sizeof actual);
  }
  clSVMFree(q.context(), memory);
  CHECK(std::ranges::count(actual, 7) == 100);
}

#if defined(__STDCPP_FLOAT16_T__) && defined(__STDCPP_BFLOAT16_T__)
TEST_CASE_TEMPLATE("the standard's 16-bit type is an element type", T, std::float16_t, std::bfloat16_t) {
  const gb::queue& q = get_shared_queue();
  std::vector<T> values{T(1.5), T(-2), T(0.25), T(3)};
  const bc::buffer buffer = gb::detail::create_buffer_from(q.context(), values);
  gb::scal(q, values[1], gb::vector<T>(buffer, 4));
  q.command_queue().enqueue_read_buffer(buffer, 0, buffer.size(), values.data());
  CHECK((values == std::vector<T>{T(-3), T(4), T(-0.5), T(-6)}));
}
#endif

TEST_SUITE_END();
