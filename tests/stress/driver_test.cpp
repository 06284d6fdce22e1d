// Injected driver failures, many threads, and many contexts.
#include <malloc.h>

#include <fstream>
#include <future>

#include "../support/checks.hpp"
#include "../support/fault_injection.hpp"

using namespace test;

namespace {

enum job_kind { batched_gemm_job, dot_job, trmm_job, gemv_job, job_kind_count };

// Together, the kinds of job use every kind of launch, transfer and scratch memory. Their results are exact.
class test_job {
 public:
  test_job(const gb::queue& q, job_kind kind)
      : kind_(kind),
        ones_(upload(std::vector<float>(8 * k_, 1), q)),
        output_(upload(std::vector<float>(64, 16), q)) {}

  gb::event run(const gb::queue& q) {
    const auto a = gb::row_major<float>(ones_, 8, k_), c = gb::row_major<float>(output_, 8, 8);
    const auto ones_vector = gb::vector<float>(ones_, 8 * k_);
    if (kind_ == batched_gemm_job)
      return gb::gemm(q, gb::per_entry(std::array{1.0F, 1.0F}), a.block(0, 0, 4, k_), gb::transposed(a), 0,
                      gb::batch(c.block(0, 0, 4, 8), {32, 0}));
    if (kind_ == dot_job)
      return gb::fill(q, gb::dot(q, ones_vector, ones_vector) / 8, gb::vector<float>(output_, 64));
    const gb::event filled = gb::fill(q, k_, gb::vector<float>(output_, 64));
    if (kind_ == trmm_job)
      return gb::trmm(q.after(filled), gb::left, 1, gb::triangular(a.block(0, 0, 1, 1), gb::lower),
                      gb::row_major<float>(output_, 1, 64));
    return gb::gemv(q.after(filled), 1, a, a.row(0), 0, c.col(3));
  }

  bool has_expected_result(const gb::queue& q, const gb::event& done) const {
    return download<float>(output_, q, done) == std::vector<float>(64, k_);
  }

 private:
  index_t k_ = clamp_size_for_oclgrind(8192, 256);
  job_kind kind_;
  bc::buffer ones_, output_;
};

// Runs a job in which one OpenCL call returns `status`: the one at `failing_call_index` among those that
// `is_eligible` selects. Checks that the queue recovers, and returns whether the job reached that call. No
// queue may exist on `context`, so that the library's caches for it start empty.
bool run_with_failure(const bc::context& context, job_kind kind, int failing_call_index,
                      const std::function<bool(const std::string&)>& is_eligible, int status) {
  const auto initial_reference_count = context.get_info<cl_uint>(CL_CONTEXT_REFERENCE_COUNT);
  std::string failed_function;
  {
    const bc::command_queue raw_queue(context, context.get_device(),
                                      kind % 2 == 0 ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    test_job job(gb::queue(raw_queue), kind);
    std::optional<gb::queue> q;
    std::optional<gb::event> done;
    try {
      const faulty_calls injected_failure([&, call_index = 0](const std::string& function) mutable {
        return is_eligible(function) && call_index++ == failing_call_index
                   ? (failed_function = function, status)
                   : CL_SUCCESS;
      });
      const gb::event result = job.run(q.emplace(raw_queue));
      result.wait();
      done = result;
    } catch (const gb::error& failure) {
      INFO(failed_function, ": ", std::string(failure.what()));
      CHECK((failure.code() == gb::errc::kernel_failed || failure.opencl_status() == status));
      CHECK(std::string(failure.what()).rfind("gpublas::", 0) == 0);
    }
    INFO("job ", kind, ", call ", failing_call_index, ", ", failed_function);
    if (done) CHECK(job.has_expected_result(*q, *done));
    if (!q) q.emplace(raw_queue);
    q->finish();
    // A program that failed to build is not built again, so a different job follows that failure.
    test_job retry_job(*q, done || status != CL_BUILD_PROGRAM_FAILURE ? kind
                           : kind == batched_gemm_job                 ? dot_job
                                                                      : batched_gemm_job);
    CHECK(retry_job.has_expected_result(*q, retry_job.run(*q)));
  }
  CHECK(wait_for_reference_count(context, initial_reference_count));
  return !failed_function.empty();
}

void check_each_failure(job_kind kind) {
  const auto is_frequent = [](const std::string& function) {
    return function == "clSetKernelArg" || function == "clGetMemObjectInfo";
  };
  const auto is_build = [](const std::string& function) { return function == "clBuildProgram"; };
  const bc::context context(get_shared_queue().device());
  int failing_call_index = 0;
  while (run_with_failure(context, kind, failing_call_index, std::not_fn(is_frequent), CL_OUT_OF_HOST_MEMORY))
    failing_call_index += is_on_oclgrind() ? 7 : 1;
  CHECK(failing_call_index > 5);
  for (failing_call_index = 0;
       run_with_failure(context, kind, failing_call_index, is_frequent, CL_OUT_OF_HOST_MEMORY);)
    failing_call_index += get_round_count() > 1 ? 1 : 13;
  for (failing_call_index = 0;
       run_with_failure(context, kind, failing_call_index, is_build, CL_BUILD_PROGRAM_FAILURE);)
    ++failing_call_index;
}

long get_allocated_kib() {
  const auto heap = mallinfo2();
  return static_cast<long>((heap.uordblks + heap.hblkhd) / 1024);
}

// This excludes the freed pages that the allocator keeps, which vary by megabytes and could hide a leak.
long get_resident_kib() {
  malloc_trim(0);
  long page_count = 0;
  std::ifstream("/proc/self/statm") >> page_count >> page_count;
  return page_count * 4;
}

}  // namespace

TEST_SUITE_BEGIN("stress");

TEST_CASE("each OpenCL call fails in turn in a batched GEMM") { check_each_failure(batched_gemm_job); }
TEST_CASE("each OpenCL call fails in turn in a dot product that returns to the host") {
  check_each_failure(dot_job);
}
TEST_CASE("each OpenCL call fails in turn in trmm") { check_each_failure(trmm_job); }
TEST_CASE("each OpenCL call fails in turn in gemv") { check_each_failure(gemv_job); }

TEST_CASE("sixteen threads start with cold caches, on shared and private, in-order and out-of-order queues") {
  const gb::queue in_order_queue = make_cold_queue(),
                  out_of_order_queue =
                      make_queue(in_order_queue.context(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  std::vector<std::future<bool>> threads(16);
  for (int thread_index = 0; thread_index < 16; ++thread_index)
    threads[thread_index] = std::async(get_thread_launch_policy(), [&, thread_index] {
      const gb::queue q = thread_index < 4 ? in_order_queue
                          : thread_index < 8
                              ? out_of_order_queue
                              : make_queue(in_order_queue.context(),
                                           thread_index < 12 ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
      bool is_correct = true;
      for (int call = 0; call < scale_call_count(20); ++call) {
        test_job job(q, static_cast<job_kind>((thread_index + call) % job_kind_count));
        is_correct = job.has_expected_result(q, job.run(q)) && is_correct;
      }
      return is_correct;
    });
  for (auto& thread : threads) CHECK(thread.get());
}

// With 25 rounds, it creates 1,000 contexts.
TEST_CASE("contexts that are created and destroyed leak no memory") {
  const auto use_contexts = [](int count) {
    for (int i = 0; i < count; ++i) {
      const bc::context context(get_shared_queue().device());
      const auto initial_reference_count = context.get_info<cl_uint>(CL_CONTEXT_REFERENCE_COUNT);
      {
        const gb::queue q = make_queue(context);
        test_job job(q, batched_gemm_job);
        REQUIRE(job.has_expected_result(q, job.run(q)));
      }
      REQUIRE(wait_for_reference_count(context, initial_reference_count));
    }
  };
  // malloc_trim does not reach the ends of other threads' arenas.
  mallopt(M_TRIM_THRESHOLD, 0);
  use_contexts(10);
  const long allocated_before = get_allocated_kib(), resident_before = get_resident_kib();
  use_contexts(scale_call_count(40));
  const long allocated = get_allocated_kib() - allocated_before,
             resident = get_resident_kib() - resident_before;
  MESSAGE("grew by ", allocated, " KiB allocated and ", resident, " KiB resident");
  // Each context has over 300 KiB of buffers.
  CHECK(allocated < 4096);
  CHECK(resident < 4096);
}

TEST_SUITE_END();
