// gpublas/cuda.hpp: pointers, streams, events and graphs. It runs on the mock driver and on the real one.
#include <future>
#include <gpublas/cuda.hpp>
#include <gpublas/tune.hpp>
#include <numeric>

#include "../harness/harness.hpp"
#include "../support/common.hpp"
#include "cuda_fixtures.hpp"

using namespace test;
using float_vector = std::vector<float>;

namespace {

// Keeps the programs of device 0 from one case to the next.
const gb::queue& get_default_stream_queue() {
  select_device(0);
  static const gb::queue& q = *new gb::queue(CUstream{});
  return q;
}

struct stream_fixture {
  const gb::queue& default_stream_queue = get_default_stream_queue();
  cuda_stream stream;
  gb::queue q{stream.get()};
};

// Adds 2 k to each element of a square matrix, by a product that needs the workspace on every device.
struct gemm_accumulator {
  explicit gemm_accumulator(index_t matrix_order = mock::find_driver() != nullptr ? 300 : 2048)
      : order(matrix_order) {}

  gb::event enqueue_addition(const gb::queue& q, gb::detail::call_scope&& scope = {}) const {
    return gb::gemm(q, 1, gb::col_major(ones.data(), order, order), gb::col_major(twos.data(), order, order),
                    1, gb::col_major(sum.data(), order, order), std::move(scope));
  }

  bool has_additions(int count, CUstream stream = nullptr) const {
    return sum.is_filled_with(static_cast<float>(2 * order * count), stream);
  }

  index_t order;
  size_t size = order * order;
  cuda_array<float> ones{size, 1}, twos{size, 2}, sum{size, 0};
};

const gb::detail::cuda_executor& get_executor(const gb::queue& q) {
  return dynamic_cast<const gb::detail::cuda_executor&>(*q.get_state().stream);
}

int count_commands(const std::string& function, CUstream stream) {
  return static_cast<int>(
      std::ranges::count_if(require_mock_driver().commands, [&](const mock::stream_command& command) {
        return command.function == function && command.stream == stream;
      }));
}

}  // namespace

TEST_SUITE_BEGIN("cuda");

TEST_CASE_FIXTURE(stream_fixture, "views of pointers anywhere in an allocation") {
  float_vector values(200);
  std::iota(values.begin(), values.end(), 0.0F);
  const cuda_array<float> data(values), result(8, -1);
  const float* input = data.data();
  gb::gemm(q, 1, gb::row_major(input + 1, 2, 2), gb::col_major(input + 67, 2, 2, 3, 2), 0,
           gb::col_major(result.data() + 1, 2, 2));
  gb::copy(q, gb::vector(input + 65, 2, -3), gb::vector(result.data() + 5, 2));
  CHECK(result.download() ==
        float_vector{-1, 69 + 2 * 70, 3 * 69 + 4 * 70, 72 + 2 * 73, 3 * 72 + 4 * 73, 68, 65, -1});
}

TEST_CASE_FIXTURE(stream_fixture, "scalars on the device and on the host") {
  const cuda_array<float> x({3, -4, 0}), scalars({0, 0, 2});
  const cuda_array<index_t> index(2, 7);
  const auto vector = gb::vector(x.data(), 3);
  gb::nrm2(q, vector, gb::scalar(scalars.data() + 1));
  gb::scal(q, gb::scalar(scalars.data(), 1) / gb::scalar(scalars.data() + 1, 1), vector);
  gb::iamax(q, vector, gb::scalar(index.data() + 1));
  CHECK(gb::asum(q, vector) == 17.5F);
  CHECK(index.download() == std::vector<index_t>{7, 1});
  CHECK(gb::asum(gb::queue(stream.get()), gb::vector(x.data(), 0)) == 0);
  CHECK(gb::potrf(gb::queue(stream.get()), gb::symmetric(gb::col_major(x.data(), 0, 0), gb::lower)) == 0);
}

TEST_CASE_FIXTURE(stream_fixture, "consecutive calls have tables of their own") {
  const cuda_array<float> x(64, 1);
  float_vector expected(64, 1);
  for (index_t count = 1; count <= 32; ++count) {
    std::vector<index_t> offsets(count);
    std::iota(offsets.begin(), offsets.end(), count);
    for (const index_t offset : offsets) expected[offset] *= 2;
    gb::scal(q, gb::per_entry(float_vector(count, 2)), gb::batch(gb::vector(x.data(), 1), offsets));
  }
  CHECK(x.download() == expected);
}

TEST_CASE_FIXTURE(stream_fixture, "invalid pointers are rejected, and nothing changes") {
  const cuda_array<float> x(1024, 1);
  const auto check_rejected = [&](gb::errc code, const char* text,
                                  const gb::const_vector_view<float>& input) {
    check_throws(code, text, [&] { gb::copy(q, input, gb::vector(x.data(), input.size())); });
  };
  const float_vector host(4);
  void* pinned = nullptr;
  REQUIRE_CUDA(cuMemAllocHost(&pinned, 16));
  check_rejected(gb::errc::invalid_argument, "gpublas::copy: x points to host memory",
                 gb::vector(host.data(), 4));
  check_rejected(gb::errc::invalid_argument, "x points to pinned host memory",
                 gb::vector(static_cast<float*>(pinned), 4));
  REQUIRE_CUDA(cuMemFreeHost(pinned));
  check_rejected(gb::errc::invalid_argument, "x has a null buffer",
                 gb::vector(static_cast<float*>(nullptr), 4));
  check_rejected(gb::errc::invalid_argument, "not a multiple of its element size, 4",
                 gb::vector(reinterpret_cast<float*>(reinterpret_cast<char*>(x.data()) + 514), 4));
  check_rejected(gb::errc::out_of_bounds, "x (4 x 1", gb::vector(x.data() + 1021, 4));
  check_rejected(gb::errc::out_of_bounds, "negative offset", gb::vector(x.data() + 10, 4, 1, -1));
  check_rejected(gb::errc::overlap, "overlaps", gb::vector(x.data() + 64, 65));
  CHECK(x.is_filled_with(1));
  CHECK_NOTHROW(gb::copy(q, gb::vector(x.data() + 1020, 4), gb::vector(x.data(), 4)));
}

TEST_CASE_FIXTURE(stream_fixture, "managed memory is accepted") {
  CUdeviceptr address = 0;
  REQUIRE_CUDA(cuMemAllocManaged(&address, 16, CU_MEM_ATTACH_GLOBAL));
  auto* values = std::bit_cast<float*>(address);
  gb::fill(q, 3, gb::vector(values, 4)).wait();
  CHECK(values[3] == 3);
  REQUIRE_CUDA(cuMemFree(address));
}

TEST_CASE_FIXTURE(stream_fixture, "OpenCL's objects and CUDA's do not mix") {
  const gb::queue opencl_queue(q.device());
  const boost::compute::buffer buffer(opencl_queue.context(), 16);
  const cuda_array<float> x(4, 1);
  const auto in_buffer = gb::vector<float>(buffer, 4), at_pointer = gb::vector(x.data(), 4);
  const auto check_rejected = [](const char* text, const auto& call) {
    check_throws(gb::errc::wrong_context, text, call);
  };
  check_rejected("x is an OpenCL buffer", [&] { gb::copy(q, in_buffer, at_pointer); });
  check_rejected("x is a CUDA pointer", [&] { gb::copy(opencl_queue, at_pointer, in_buffer); });
  const gb::event on_stream = gb::fill(q, 2, at_pointer), on_queue = gb::fill(opencl_queue, 2, in_buffer);
  check_rejected("an event is OpenCL's", [&] { return q.after(on_queue); });
  check_rejected("an event is CUDA's", [&] { return opencl_queue.after(on_stream); });
  check_rejected("no OpenCL event", [&] { return on_stream.get(); });
  check_rejected("did not run on a CUDA stream", [&] { return gb::to_cuda(on_queue); });
  check_rejected("no OpenCL command queue", [&] { return q.command_queue(); });
  on_queue.wait();
}

TEST_CASE_FIXTURE(stream_fixture, "a call runs on its stream's device, whichever is current") {
  int device_count = 0;
  REQUIRE_CUDA(cuDeviceGetCount(&device_count));
  SKIP_UNLESS(device_count > 1, "it needs two devices");
  const cuda_array<float> x(4, 1);
  const cuda_stream other_stream(1);
  const cuda_array<float> y(4, 2);
  const gb::queue other_queue(other_stream.get());
  CHECK(gb::asum(q, gb::vector(x.data(), 4)) == 4);
  CHECK(gb::asum(other_queue, gb::vector(y.data(), 4)) == 8);
  check_throws(gb::errc::wrong_context, "x is on CUDA device 1, and the stream is on device 0",
               [&] { gb::asum(q, gb::vector(y.data(), 4)); });
  CUdevice current = 0;
  REQUIRE_CUDA(cuCtxGetDevice(&current));
  CHECK(current == 1);
}

TEST_CASE("a default stream needs a current context") {
  select_device(0);
  std::async(std::launch::async, [] {
    check_throws(gb::errc::wrong_context, "no CUDA context is current", [] { return gb::queue(CUstream{}); });
  }).get();
}

TEST_CASE_FIXTURE(stream_fixture, "events order calls across streams") {
  const cuda_stream other_stream;
  const gb::queue other_queue(other_stream.get());
  const gemm_accumulator accumulator;
  gb::event done = accumulator.enqueue_addition(q);
  for (int round = 0; round < 3; ++round) {
    done = accumulator.enqueue_addition(other_queue.after(done));
    done = accumulator.enqueue_addition(q.after({done, done}));
    done = accumulator.enqueue_addition(other_queue.after(gb::to_cuda(done)));
    done = accumulator.enqueue_addition(q.after(std::vector{done}));
  }
  done.wait();
  CHECK(done.status() == CL_COMPLETE);
  CHECK(accumulator.has_additions(13, other_stream.get()));
  CHECK(get_executor(q).get_workspace_bytes() > 0);
  if (mock::find_driver() != nullptr) CHECK(count_commands("cuStreamWaitEvent", other_stream.get()) >= 6);
}

TEST_CASE_FIXTURE(stream_fixture, "a small call enqueues one launch, and an event only if that is kept") {
  const cuda_array<float> x(4, 1);
  require_mock_driver().commands.clear();
  gb::scal(q, 2, gb::vector(x.data(), 4));
  CHECK(count_commands("cuLaunchKernel", stream.get()) == 1);
  CHECK(require_mock_driver().commands.size() == 1);
  const gb::event done = gb::scal(q, 2, gb::vector(x.data(), 4));
  CHECK(count_commands("cuEventRecord", stream.get()) == 1);
}

TEST_CASE_FIXTURE(stream_fixture, "threads share a queue, have their own, or use their default streams") {
  const gb::queue per_thread_queue(CU_STREAM_PER_THREAD);
  std::vector<std::future<bool>> results(6);
  for (size_t thread = 0; thread < results.size(); ++thread)
    results[thread] = std::async(std::launch::async, [&, thread] {
      const cuda_stream own_stream;
      const gb::queue used = thread % 3 == 0   ? q
                             : thread % 3 == 1 ? per_thread_queue
                                               : gb::queue(own_stream.get());
      const gemm_accumulator accumulator;
      for (int call = 0; call < 5; ++call) accumulator.enqueue_addition(used);
      const auto first_column = gb::vector(accumulator.sum.data(), 4);
      return gb::asum(used, first_column) == static_cast<float>(40 * accumulator.order) &&
             accumulator.has_additions(5);
    });
  for (auto& result : results) CHECK(result.get());
}

TEST_CASE_FIXTURE(stream_fixture, "a graph has its own scratch memory, and outlives its queue") {
  const gemm_accumulator small(260), large, beside;
  const cuda_array<float> scaled({1, 1, 1}), total(1, 0);
  const cuda_stream other_stream;
  const gb::queue other_queue(other_stream.get());
  const cuda_graph graph(stream.get(), [&] {
    const gb::queue temporary(stream.get());
    small.enqueue_addition(temporary);
    large.enqueue_addition(temporary);
    gb::scal(temporary, gb::per_entry(float_vector{2, 3}), gb::batch(gb::vector(scaled.data(), 1), {2, 0}));
    gb::scal(temporary, 5, gb::batch(gb::vector(scaled.data(), 1), {1}));
    gb::asum(temporary, gb::vector(scaled.data(), 3), gb::scalar(total.data()));
  });
  CHECK(large.has_additions(0));
  for (int round = 0; round < 3; ++round) {
    graph.replay(stream.get());
    beside.enqueue_addition(other_queue);
  }
  CHECK((small.has_additions(3) && large.has_additions(3) && beside.has_additions(3)));
  CHECK(scaled.download() == float_vector{27, 125, 8});
  CHECK(total.is_filled_with(160));
}

TEST_CASE_FIXTURE(stream_fixture, "memory that a graph allocates is accepted, within its bounds") {
  constexpr index_t size = 1024;
  const cuda_array<float> total(1, 0);
  const cuda_graph graph(stream.get(), [&] {
    CUdeviceptr address = 0;
    REQUIRE_CUDA(cuMemAllocAsync(&address, size * sizeof(float), stream.get()));
    auto* values = std::bit_cast<float*>(address);
    gb::fill(q, 2, gb::vector(values, size));
    gb::asum(q, gb::vector(values + 100, size - 100), gb::scalar(total.data()));
    check_throws(gb::errc::out_of_bounds, "its buffer holds",
                 [&] { gb::fill(q, 2, gb::vector(values, size << 20)); });
    float on_host = 0;
    check_throws(gb::errc::invalid_argument, "host memory", [&] { gb::fill(q, 2, gb::vector(&on_host, 1)); });
    REQUIRE_CUDA(cuMemFreeAsync(address, stream.get()));
  });
  graph.replay(stream.get());
  CHECK(total.is_filled_with(2 * (size - 100)));
}

TEST_CASE_FIXTURE(stream_fixture, "a capture forks through events, and rejects only a result for the host") {
  const gemm_accumulator first, second;
  const cuda_stream other_stream;
  const gb::queue other_queue(other_stream.get());
  const auto nothing = gb::vector(first.sum.data(), 0);
  first.enqueue_addition(q);
  const cuda_graph graph(stream.get(), [&] {
    const gb::event branch = second.enqueue_addition(other_queue.after(gb::scal(q, 1, nothing)));
    first.enqueue_addition(q);
    check_throws(gb::errc::unsupported, "gpublas::asum: the stream is being captured",
                 [&] { gb::asum(q, nothing); });
    gb::scal(q.after(branch), 1, nothing);
  });
  graph.replay(stream.get());
  first.enqueue_addition(q);
  graph.replay(stream.get());
  CHECK((first.has_additions(4) && second.has_additions(2)));
}

TEST_CASE_FIXTURE(stream_fixture,
                  "the resources of a destroyed graph are freed, also during another capture") {
  const gemm_accumulator accumulator;
  const auto capture_and_replay = [&] {
    cuda_graph(stream.get(), [&] { accumulator.enqueue_addition(q); }).replay(stream.get());
    REQUIRE_CUDA(cuCtxSynchronize());
  };
  const auto modules = gb::detail::get_module_cache(gb::detail::get_stream_context(stream.get()));
  q.finish();
  const long initial_use_count = modules.use_count();
  for (int round = 0; round < 5; ++round) capture_and_replay();
  CHECK(accumulator.has_additions(5));
  // The driver calls back on a thread of its own.
  for (int poll = 0; poll < 500 && modules.use_count() > initial_use_count; ++poll, q.finish())
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  CHECK(modules.use_count() <= initial_use_count);
}

TEST_CASE_FIXTURE(stream_fixture, "a queue can be destroyed while its work runs, and after its stream") {
  const gemm_accumulator accumulator;
  std::optional<gb::queue> last_handle;
  {
    const cuda_stream temporary_stream;
    last_handle.emplace(temporary_stream.get());
    for (int call = 0; call < 10; ++call) accumulator.enqueue_addition(*last_handle);
  }
  last_handle.reset();
  CHECK(accumulator.has_additions(10));
}

TEST_CASE("the last queue of a context frees everything") {
  const mock::driver_state& driver = require_mock_driver();
  get_default_stream_queue().finish();
  const int initial_count = driver.live_object_count;
  {
    const cuda_stream stream(1);
    const gb::queue q(stream.get());
    const gemm_accumulator small(260), large;
    small.enqueue_addition(q);
    large.enqueue_addition(q).wait();
    CHECK(gb::asum(q, gb::vector(large.ones.data(), 4)) == 4);
    cuda_graph(stream.get(), [&] { large.enqueue_addition(q); }).replay(stream.get());
  }
  CHECK(driver.live_object_count == initial_count);
}

TEST_CASE_FIXTURE(stream_fixture, "the workspace stays under its limit") {
  const gemm_accumulator accumulator;
  constexpr index_t limit = 200000;
  accumulator.enqueue_addition(q.workspace_limit(limit));
  CHECK(accumulator.has_additions(1));
  CHECK(get_executor(q).get_workspace_bytes() <= limit);
}

TEST_CASE("after any failure of the driver, nothing has changed and the queue stays usable") {
  require_mock_driver();
  get_default_stream_queue();
  const cuda_stream stream(1);
  const gemm_accumulator accumulator;
  int addition_count = 0;
  for (const std::string function :
       {"cuModuleLoadDataEx", "cuModuleGetFunction", "cuMemAlloc", "cuMemsetD8Async", "cuLaunchKernel"}) {
    CAPTURE(function);
    const gb::queue q(stream.get());
    {
      const injected_error failure(function, CUDA_ERROR_OUT_OF_MEMORY);
      check_throws(gb::errc::cuda, "CUDA_ERROR_OUT_OF_MEMORY", [&] { accumulator.enqueue_addition(q); });
    }
    CHECK(accumulator.has_additions(addition_count));
    accumulator.enqueue_addition(q);
    CHECK(accumulator.has_additions(++addition_count));
  }
  const gb::queue q(stream.get());
  {
    const injected_error failure("cuEventRecord", CUDA_ERROR_OUT_OF_MEMORY);
    const gb::event done = accumulator.enqueue_addition(q);
    check_throws(gb::errc::cuda, "gpublas::wait: cuEventRecord returned", [&] { done.wait(); });
  }
  const injected_error failure("cuModuleLoadDataEx", CUDA_ERROR_INVALID_PTX);
  check_throws(gb::errc::kernel_failed, "gpublas::fill: cannot load the kernel",
               [&] { gb::fill(q, 0, gb::vector(accumulator.sum.data(), 4)); });
}

TEST_CASE_FIXTURE(stream_fixture, "warm_up compiles and loads, and modifies no operand") {
  const cuda_array<double> x(4, 1);
  const auto vector = gb::vector(x.data(), 4);
  gb::warm_up(q, [&](const gb::queue& dry_run) {
    gb::scal(dry_run, 2, vector);
    CHECK(gb::asum(dry_run, vector) == 0);
  });
  CHECK(x.is_filled_with(1));
  const gb::detail::compilation_blocker blocker;
  std::optional<injected_error> load_failure;
  if (mock::find_driver() != nullptr) load_failure.emplace("cuModuleLoadDataEx", CUDA_ERROR_INVALID_PTX);
  gb::scal(q, 2, vector);
  CHECK(gb::asum(q, vector) == 8);
}

TEST_CASE_FIXTURE(stream_fixture, "the tuner accepts a stream's queue") {
  gb::tune_options options;
  options.routines = {"axpy"};
  options.seconds = 1;
  options.file.clear();
  CHECK(gb::tune(q, options).rows.at(0).tried > 0);
}

TEST_SUITE_END();

int main(int argc, char** argv) {
  for (const char* name : {"GPUBLAS_TUNING", "GPUBLAS_CACHE_DIR"}) setenv(name, "off", 1);
  return run_tests(argc, argv);
}
