// The CLBlast drop-in's C interface, and behaviour that CLBlast's own tests do not cover.
#include <clblast.h>
#include <clblast_c.h>
#include <doctest/doctest.h>

#include <chrono>
#include <gpublas/level1.hpp>
#include <thread>

#include "../harness/harness.hpp"
#include "buffer_tracker.hpp"

namespace bc = boost::compute;
namespace gb = gpublas;

namespace {

// A new context, and a raw queue that the drop-in has not cached.
struct queue_fixture {
  template <class T>
  cl_mem upload(std::vector<T> values, cl_mem_flags flags = CL_MEM_READ_WRITE) {
    return buffers
        .emplace_back(context, values.size() * sizeof(T), flags | CL_MEM_COPY_HOST_PTR, values.data())
        .get();
  }
  template <class T>
  std::vector<T> download(cl_mem buffer) {
    std::vector<T> values(bc::buffer(buffer).size() / sizeof(T));
    command_queue.enqueue_read_buffer(bc::buffer(buffer), 0, values.size() * sizeof(T), values.data());
    return values;
  }

  bc::device device = gb::queue().device();
  bc::context context{device};
  bc::command_queue command_queue{context, device};
  cl_command_queue* q = &command_queue.get();
  std::vector<bc::buffer> buffers;
};

using floats = std::vector<float>;
constexpr auto column_major = CLBlastLayoutColMajor;
constexpr auto no_transpose = CLBlastTransposeNo;

// Runs calls that need a workspace, on any queue of the fixture's context.
struct workspace_fixture : queue_fixture {
  static constexpr size_t m = 16, n = 200'000, operand_bytes = (m * m + m * n + 1) * sizeof(float);

  void run_calls(bc::command_queue queue) {
    REQUIRE(CLBlastStrmm(column_major, CLBlastSideLeft, CLBlastTriangleLower, no_transpose,
                         CLBlastDiagonalUnit, m, n, 1, a, 0, m, b, 0, m, &queue.get(),
                         nullptr) == CLBlastSuccess);
    // A GPU multiplies a triangle of one tile in place, but every device needs a workspace for a long sum.
    REQUIRE(CLBlastSasum(m * n, sum, 0, b, 0, 1, &queue.get(), nullptr) == CLBlastSuccess);
    queue.finish();
  }

  cl_mem a = upload(floats(m * m)), b = upload(floats(m * n, 1)), sum = upload(floats(1));
};

// Drivers release the objects of a command some time after it completes.
template <class Predicate>
bool wait_until(Predicate&& predicate) {
  for (int poll = 0; poll < 1000 && !predicate(); ++poll)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return predicate();
}

cl_uint get_reference_count(const bc::context& context) {
  return context.get_info<cl_uint>(CL_CONTEXT_REFERENCE_COUNT);
}

// Launches a reduction on a new queue, and releases the queue and the buffers.
void run_on_temporary_queue(const bc::context& context) {
  bc::command_queue queue(context, context.get_device());
  floats values(100'000, 1);
  const bc::buffer x(context, values.size() * sizeof(float), CL_MEM_COPY_HOST_PTR, values.data());
  const bc::buffer result(context, sizeof(float));
  REQUIRE(CLBlastSasum(values.size(), result.get(), 0, x.get(), 0, 1, &queue.get(), nullptr) ==
          CLBlastSuccess);
  float sum = 0;
  queue.enqueue_read_buffer(result, 0, sizeof sum, &sum);
  CHECK(sum == 100'000);
}

constexpr size_t max_cached_queues = 32;

}  // namespace

TEST_SUITE_BEGIN("clblast");

TEST_CASE_FIXTURE(queue_fixture, "complex and half scalars, and events") {
  cl_mem y = upload<float>({1, 1});
  cl_event event = nullptr;
  CHECK(CLBlastCaxpy(1, {{0, 2}}, upload<float>({3, 4}), 0, 1, y, 0, 1, q, &event) == CLBlastSuccess);
  bc::event(event, false).wait();
  CHECK(download<float>(y) == floats{-7, 7});

  const auto to_bits = [](float x) { return gb::half(x).bits(); };
  cl_mem a = upload<gb::half>({1, 2, 3, 4}), c = upload<gb::half>({1, 1, 1, 1});
  size_t temporary_bytes = 1;
  CHECK(CLBlastHGemmTempBufferSize(column_major, no_transpose, no_transpose, 2, 2, 2, 0, 2, 0, 2, 0, 2, q,
                                   &temporary_bytes) == CLBlastSuccess);
  CHECK(temporary_bytes == 0);
  CHECK(CLBlastHgemmWithTempBuffer(column_major, no_transpose, no_transpose, 2, 2, 2, to_bits(2), a, 0, 2, a,
                                   0, 2, to_bits(-1), c, 0, 2, q, nullptr, nullptr) == CLBlastSuccess);
  CHECK(download<gb::half>(c) == std::vector<gb::half>{13, 19, 29, 43});

  const cl_half alphas[] = {to_bits(1), to_bits(-2)};
  const size_t offsets[] = {2, 0};
  CHECK(CLBlastHaxpyBatched(2, alphas, a, offsets, 1, c, offsets, 1, 2, q, nullptr) == CLBlastSuccess);
  CHECK(download<gb::half>(c) == std::vector<gb::half>{11, 15, 32, 47});
}

TEST_CASE_FIXTURE(queue_fixture,
                  "indices have 32 bits, and real results of complex vectors fill a real part") {
  cl_mem x = upload<float>({2, -9, 5, 0, -1, 1}), indices = upload<cl_uint>({7, 7, 7, 7, 7});
  CHECK(CLBlastiCamax(3, indices, 0, x, 0, 1, q, nullptr) == CLBlastSuccess);
  CHECK(CLBlastiCmax(3, indices, 1, x, 0, 1, q, nullptr) == CLBlastSuccess);
  CHECK(CLBlastiSamin(6, indices, 2, x, 0, 1, q, nullptr) == CLBlastSuccess);
  CHECK(CLBlastiSmin(3, indices, 3, x, 0, 2, q, nullptr) == CLBlastSuccess);
  CHECK(download<cl_uint>(indices) == std::vector<cl_uint>{0, 1, 3, 2, 7});
  cl_mem sums = upload<float>({7, 7, 7, 7});
  CHECK(CLBlastScsum(3, sums, 0, x, 0, 1, q, nullptr) == CLBlastSuccess);
  CHECK(CLBlastScsum(2, sums, 1, x, 0, 2, q, nullptr) == CLBlastSuccess);
  CHECK(download<float>(sums) == floats{-2, 7, -7, 7});
}

TEST_CASE_FIXTURE(queue_fixture, "routines that CLBlast declares but does not implement") {
  cl_mem scalars = upload<float>({0, 4, 7, 7});
  CHECK(CLBlastSrotg(scalars, 0, scalars, 1, scalars, 2, scalars, 3, q, nullptr) == CLBlastSuccess);
  CHECK(download<float>(scalars) == floats{4, 1, 0, 1});
  CHECK(CLBlastSrot(2, scalars, 0, 1, scalars, 2, 1, 0, 1, q, nullptr) == CLBlastSuccess);
  CHECK(download<float>(scalars) == floats{0, 1, -4, -1});

  cl_mem inputs = upload<float>({1, 1, 2, 1}), param = upload<float>({0, 0, 0, 0, 0}),
         x = upload<float>({2, 1});
  CHECK(CLBlastSrotmg(inputs, 0, inputs, 1, inputs, 2, inputs, 3, param, 0, q, nullptr) == CLBlastSuccess);
  CHECK(CLBlastSrotm(1, x, 0, 1, x, 1, 1, param, 0, q, nullptr) == CLBlastSuccess);
  CHECK(download<float>(x) == floats{2.5, 0});

  cl_mem lower = upload<float>({2, 1, 4, NAN}), b = upload<float>({8, 20});
  CHECK(CLBlastStbsv(column_major, CLBlastTriangleLower, no_transpose, CLBlastDiagonalNonUnit, 2, 1, lower, 0,
                     2, b, 0, 1, q, nullptr) == CLBlastSuccess);
  CHECK(download<float>(b) == floats{4, 4});
  CHECK(CLBlastStpsv(column_major, CLBlastTriangleLower, no_transpose, CLBlastDiagonalUnit, 2, lower, 0, b, 0,
                     1, q, nullptr) == CLBlastSuccess);
  CHECK(download<float>(b) == floats{4, 0});
}

TEST_CASE_FIXTURE(queue_fixture, "status codes name the operand") {
  cl_mem a = upload(floats(4)), c = upload(floats(4, 7));
  const auto call_gemm = [&](size_t m, cl_mem b, size_t ldb, cl_mem output, size_t offset) {
    return CLBlastSgemm(column_major, no_transpose, no_transpose, m, 2, 2, 1, a, 0, 2, b, 0, ldb, 0, output,
                        offset, 2, q, nullptr);
  };
  CHECK(call_gemm(0, a, 2, c, 0) == CLBlastInvalidDimension);
  CHECK(call_gemm(SIZE_MAX, a, 2, c, 0) == CLBlastInvalidDimension);
  CHECK(call_gemm(3, a, 2, c, 0) == CLBlastInvalidLeadDimA);
  CHECK(call_gemm(2, a, 1, c, 0) == CLBlastInvalidLeadDimB);
  CHECK(call_gemm(2, a, 3, c, 0) == CLBlastInsufficientMemoryB);
  CHECK(call_gemm(2, a, SIZE_MAX, c, 0) == CLBlastInsufficientMemoryB);
  CHECK(call_gemm(2, nullptr, 2, c, 0) == CLBlastInvalidMatrixB);
  CHECK(call_gemm(2, a, 2, c, SIZE_MAX) == CLBlastInsufficientMemoryC);
  CHECK(call_gemm(2, c, 2, c, 0) == CLBlastInvalidValue);
  CHECK(CLBlastScopy(2, a, 0, 1, c, 0, 0, q, nullptr) == CLBlastInvalidIncrementY);
  CHECK(CLBlastScopy(3, a, 0, 2, c, 0, 1, q, nullptr) == CLBlastInsufficientMemoryX);
  CHECK(CLBlastSasum(2, c, 4, a, 0, 1, q, nullptr) == CLBlastInsufficientMemoryScalar);
  CHECK(CLBlastSaxpyBatched(2, nullptr, a, nullptr, 1, c, nullptr, 1, 0, q, nullptr) ==
        CLBlastInvalidBatchCount);
  CHECK(CLBlastSscal(2, 0, c, 0, 1, nullptr, nullptr) == CLBlastInvalidCommandQueue);
  queue_fixture other_context;
  CHECK(call_gemm(2, other_context.upload(floats(4)), 2, c, 0) == CLBlastInvalidMatrixB);
  CHECK(download<float>(c) == floats(4, 7));
}

TEST_CASE_FIXTURE(queue_fixture, "Had reports an invalid z with the status codes of Z") {
  constexpr int invalid_vector_z = -2038, invalid_increment_z = -2037, insufficient_memory_z = -2036;
  cl_mem x = upload(floats(4)), z = upload(floats(4));
  const auto call_had = [&](size_t y_increment, cl_mem output, size_t z_increment) -> int {
    return CLBlastShad(4, 1, x, 0, 1, x, 0, y_increment, 0, output, 0, z_increment, q, nullptr);
  };
  CHECK(call_had(1, nullptr, 1) == invalid_vector_z);
  CHECK(call_had(1, z, 0) == invalid_increment_z);
  CHECK(call_had(1, z, 2) == insufficient_memory_z);
  CHECK(call_had(2, z, 1) == CLBlastInsufficientMemoryY);
}

TEST_CASE_FIXTURE(queue_fixture, "the drop-in ignores the access flags that the native API checks") {
  cl_mem x = upload<float>({1, 2, 3, 4}, CL_MEM_WRITE_ONLY), y = upload(floats(4, 1), CL_MEM_READ_ONLY);
  CHECK(CLBlastSaxpy(4, 2, x, 0, 1, y, 0, 1, q, nullptr) == CLBlastSuccess);
  CHECK(download<float>(y) == floats{3, 5, 7, 9});
  CHECK(CLBlastSgemm(column_major, no_transpose, no_transpose, 2, 2, 2, 1, x, 0, 2, x, 0, 2, 1, y, 0, 2, q,
                     nullptr) == CLBlastSuccess);
  CHECK(download<float>(y) == floats{10, 15, 22, 31});
  CHECK(CLBlastSasum(4, y, 1, x, 0, 1, q, nullptr) == CLBlastSuccess);
  CHECK(download<float>(y) == floats{10, 10, 22, 31});
  CHECK(CLBlastSaxpy(4, 2, x, 1, 1, y, 0, 1, q, nullptr) == CLBlastInsufficientMemoryX);
  CHECK_THROWS_AS(gb::scal(gb::queue(command_queue), 2, gb::vector<float>(y, 4)), gb::error);
}

TEST_CASE_FIXTURE(workspace_fixture, "memory stays flat while queues are created and released") {
  // Retained queues simulate a driver whose reference counts never show that a queue was released.
  for (const bool retain_queues : {false, true}) {
    CAPTURE(retain_queues);
    std::vector<bc::command_queue> retained_queues;
    const auto use_new_queues = [&](int queue_count) {
      for (int i = 0; i < queue_count; ++i) {
        const bc::command_queue queue(context, device);
        run_calls(queue);
        if (retain_queues) retained_queues.push_back(queue);
      }
    };
    REQUIRE(CLBlastClearCache() == CLBlastSuccess);
    const size_t allocated_before = test::allocated_buffer_bytes;
    REQUIRE(wait_until([] { return test::live_buffer_bytes == operand_bytes; }));
    use_new_queues(1);
    const size_t bytes_per_queue = test::allocated_buffer_bytes - allocated_before;
    REQUIRE(bytes_per_queue > 0);
    use_new_queues(99);
    CHECK(wait_until([&] { return test::live_buffer_bytes <= operand_bytes + 2 * bytes_per_queue; }));
  }
}

TEST_CASE_FIXTURE(workspace_fixture, "queues that are used in turn keep their workspaces") {
  std::vector<bc::command_queue> queues;
  std::generate_n(std::back_inserter(queues), 6, [&] { return bc::command_queue(context, device); });
  const auto count_allocated_bytes_in_round = [&] {
    const size_t allocated_before = test::allocated_buffer_bytes;
    for (const bc::command_queue& queue : queues) run_calls(queue);
    return test::allocated_buffer_bytes - allocated_before;
  };
  CHECK(count_allocated_bytes_in_round() > 0);
  count_allocated_bytes_in_round();  // restores the workspaces that new queues displaced
  for (int round = 0; round < 3; ++round) {
    CHECK(count_allocated_bytes_in_round() == 0);
    run_calls(bc::command_queue(context, device));
  }
}

TEST_CASE_FIXTURE(queue_fixture,
                  "a queue's state lasts until ClearCache, or until the program releases the queue") {
  const bc::context first_context(device), second_context(device);
  const cl_uint initial_count = get_reference_count(first_context);
  run_on_temporary_queue(first_context);
  CHECK(get_reference_count(first_context) > initial_count);
  for (int i = 0; i < 20; ++i) run_on_temporary_queue(second_context);
  CHECK(wait_until([&] { return get_reference_count(first_context) == initial_count; }));
  CHECK(get_reference_count(second_context) > initial_count);
  CHECK(CLBlastClearCache() == CLBlastSuccess);
  CHECK(wait_until([&] { return get_reference_count(second_context) == initial_count; }));
  run_on_temporary_queue(second_context);
}

TEST_CASE_FIXTURE(queue_fixture, "the drop-in releases old queues whose reference counts stay high") {
  const cl_uint initial_count = get_reference_count(context);
  const auto cache_queue = [](bc::command_queue& queue) {
    size_t temporary_bytes = 0;
    REQUIRE(CLBlastSGemmTempBufferSize(column_major, no_transpose, no_transpose, 1, 1, 1, 0, 1, 0, 1, 0, 1,
                                       &queue.get(), &temporary_bytes) == CLBlastSuccess);
  };
  cache_queue(command_queue);
  const bc::context other_context(device);
  std::vector<bc::command_queue> other_queues;
  while (other_queues.size() < max_cached_queues) {
    CHECK(get_reference_count(context) > initial_count);
    cache_queue(other_queues.emplace_back(other_context, device));
  }
  CHECK(get_reference_count(context) == initial_count);
}

TEST_CASE_FIXTURE(queue_fixture, "tuning and cache calls succeed on a real device") {
  std::unordered_map<std::string, size_t> parameters{{"WGS", 64}};
  CHECK(clblast::OverrideParameters(device.id(), "Xaxpy", clblast::Precision::kSingle, parameters) ==
        clblast::StatusCode::kSuccess);
  CHECK(clblast::TuneXaxpy<float>(q, 1024, 1, parameters) == clblast::StatusCode::kSuccess);
  CHECK(parameters.empty());
  CHECK(CLBlastFillCache(device.id()) == CLBlastSuccess);
  CHECK(static_cast<int>(CLBlastFillCache(nullptr)) == CL_INVALID_DEVICE);
}

TEST_SUITE_END();

int main(int argc, char** argv) {
  return test::run_tests(argc, argv, {.isolated_cases = {"*/memory stays flat*"}});
}
