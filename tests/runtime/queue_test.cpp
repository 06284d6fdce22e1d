// Events, threads, and the lifetime of a queue's resources.
#include <boost/compute/user_event.hpp>
#include <future>
#include <gpublas/detail/runtime/state.hpp>
#include <thread>

#include "../support/checks.hpp"
#include "../support/fault_injection.hpp"

using namespace test;

namespace {

index_t get_k() { return clamp_size_for_oclgrind(4096, 256); }
float_vector make_expected_sums(index_t call_count, index_t extra = 0) {
  return float_vector(64, static_cast<float>(call_count * get_k() + extra));
}

// Adds k to each element of an 8 x 8 matrix, by a GEMM whose k is large enough to need the workspace.
struct gemm_accumulator {
  explicit gemm_accumulator(const gb::queue& q)
      : ones(upload(float_vector(8 * get_k(), 1), q)), sum(upload(float_vector(64, 0), q)) {}

  gb::event enqueue_addition(const gb::queue& q) const {
    const auto a = gb::row_major<float>(ones, 8, get_k());
    return gb::gemm(q, 1, a, gb::transposed(a), 1, gb::row_major<float>(sum, 8, 8));
  }

  bc::buffer ones, sum;
};

// A queue that creates an event only for a caller that keeps its result, as on NVIDIA, or for every call.
gb::queue make_queue_with_markers(bool has_costly_events) {
  const gb::queue q = make_cold_queue();
  get_properties(q).has_costly_events = has_costly_events;
  return q;
}

// Polls, so that a test fails where waiting would block.
bool wait_until_complete(const gb::event& done) {
  return wait_until([&] { return done.status() == CL_COMPLETE; }, std::chrono::seconds(60));
}

// Runs `action` while the stack below the caller holds a pattern, and returns whether that is intact
// afterwards.
[[gnu::noinline]] bool is_stack_preserved_by(const std::function<void()>& action) {
  volatile unsigned char stack[65536];
  for (volatile unsigned char& byte : stack) byte = 0xA5;
  action();
  return std::all_of(std::begin(stack), std::end(stack), [](unsigned char byte) { return byte == 0xA5; });
}

}  // namespace

TEST_SUITE_BEGIN("queue");

TEST_CASE("a first call that depends on an incomplete user event returns at once, and runs after it") {
  const gb::queue q = make_cold_queue();
  const gemm_accumulator accumulator(q);
  bc::user_event blocker(q.context());
  const auto empty_matrix = gb::row_major<float>(accumulator.sum, 0, 0);
  const auto empty = gb::gemm(q.after(blocker), 1, empty_matrix, empty_matrix, 0, empty_matrix);
  const auto done = accumulator.enqueue_addition(q.after(blocker));
  CHECK(empty.status() > CL_COMPLETE);
  CHECK(done.status() > CL_COMPLETE);
  blocker.set_status(CL_COMPLETE);
  done.wait();
  CHECK(download<float>(accumulator.sum, q) == make_expected_sums(1));
}

TEST_CASE("a stored event covers its call and nothing enqueued later") {
  const gb::queue q = make_queue_with_markers(true);
  const gemm_accumulator accumulator(q);
  const auto a = gb::row_major<float>(accumulator.ones, 8, 8),
             c = gb::row_major<float>(accumulator.sum, 8, 8);
  const auto stored = gb::gemm(q, 1, a, a, 1, c);
  const bc::event converted = gb::gemm(q, 1, a, a, 1, c);
  gb::event assigned;
  assigned = gb::gemm(q, 1, a, a, 1, c);
  const gb::event from_function = accumulator.enqueue_addition(q);
  bc::user_event blocker(q.context());
  q.command_queue().enqueue_barrier(bc::wait_list(blocker));
  for (const bc::event& done : {stored.native(), converted, assigned.native(), from_function.native()})
    done.wait();
  CHECK(download<float>(accumulator.sum, make_queue(q.context())) == make_expected_sums(1, 24));
  blocker.set_status(CL_COMPLETE);
  q.finish();
}

TEST_CASE("an event does not wait for later work in the same statement") {
  SKIP_UNLESS(!is_on_oclgrind(), "Oclgrind runs a queue only as a whole");
  for (const bool has_costly_events : {false, true}) {
    CAPTURE(has_costly_events);
    const gb::queue q = make_queue_with_markers(has_costly_events);
    const gemm_accumulator accumulator(q);
    const auto sum = gb::vector<float>(accumulator.sum, 64), empty = gb::vector<float>(accumulator.sum, 0);
    const auto check_completes_before = [&](const gb::event& first, const auto& enqueue_blocked_work) {
      bc::user_event blocker(q.context());
      enqueue_blocked_work(blocker);
      CHECK(wait_until_complete(first));
      blocker.set_status(CL_COMPLETE);
    };
    const auto call = [&](const bc::event& blocker) { gb::scal(q.after(blocker), 2, sum); };
    check_completes_before(gb::scal(q, 2, sum), call);
    check_completes_before(gb::scal(q, 2, empty), call);
    check_completes_before(accumulator.enqueue_addition(q),
                           [&](const bc::event& blocker) { std::thread(call, blocker).join(); });
    check_completes_before(accumulator.enqueue_addition(q),
                           [&](const bc::event& blocker) { q.command_queue().enqueue_barrier(blocker); });

    bc::user_event blocker(q.context());
    const std::vector<gb::event> events{gb::scal(q, 2, sum), gb::scal(q.after(blocker), 2, sum)};
    CHECK(wait_until_complete(events[0]));
    CHECK(events[1].status() > CL_COMPLETE);
    blocker.set_status(CL_COMPLETE);
    q.finish();
  }
}

TEST_CASE("polling an event's status flushes its queue" * doctest::test_suite("smoke")) {
  const gemm_accumulator accumulator(get_shared_queue());
  const gb::event done = gb::scal(get_shared_queue(), 2, gb::vector<float>(accumulator.sum, 64));
  CHECK(wait_until_complete(done));
}

TEST_CASE("a host result whose wait fails is not written to the caller's stack later") {
  const gb::queue& q = get_shared_queue();
  const gemm_accumulator accumulator(q);
  const auto ones = gb::vector<float>(accumulator.ones, 64);
  const auto matrix = gb::symmetric(gb::row_major<float>(accumulator.sum, 8, 8), gb::lower);
  const std::function<bool(const gb::queue&)> calls[] = {
      [&](const gb::queue& blocked_queue) { return gb::dot(blocked_queue, ones, ones) == 64; },
      [&](const gb::queue& blocked_queue) { return gb::potrf(blocked_queue, matrix) == 1; }};
  for (const auto& call : calls) {
    bc::user_event blocker(q.context());
    {
      const faulty_calls injected_failure([](const std::string& function) {
        return function == "clWaitForEvents" ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
      });
      check_throws(gb::errc::opencl, "OpenCL error -6", [&] { call(q.after(blocker)); });
    }
    CHECK(is_stack_preserved_by([&] {
      blocker.set_status(CL_COMPLETE);
      q.finish();
    }));
    CHECK(call(q));
  }
}

TEST_CASE("a profiling queue's event is the kernel's own") {
  const gb::queue q = make_queue(get_shared_queue().context(), CL_QUEUE_PROFILING_ENABLE);
  const gemm_accumulator accumulator(q);
  const bc::event done = accumulator.enqueue_addition(q);
  done.wait();
  CHECK(done.get_command_type() == CL_COMMAND_NDRANGE_KERNEL);
}

TEST_CASE("events order calls across queues") {
  const gb::queue first, second;
  const gemm_accumulator accumulator(first);
  gb::event done = accumulator.enqueue_addition(first);
  for (int call = 1; call < 20; ++call)
    done = accumulator.enqueue_addition((call % 2 == 0 ? first : second).after(done));
  CHECK(download<float>(accumulator.sum, second, done) == make_expected_sums(20));
}

TEST_CASE("independent calls on an out-of-order queue serialize their use of the workspace") {
  const gb::queue q = make_queue(get_shared_queue().context(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  std::vector<gemm_accumulator> accumulators;
  std::vector<gb::event> done;
  done.resize(8);
  for (gb::event& first : done) first = accumulators.emplace_back(q).enqueue_addition(q);
  for (int round = 1; round < 10; ++round)
    for (int i = 0; i < 8; ++i) done[i] = accumulators[i].enqueue_addition(q.after(done[i]));
  for (int i = 0; i < 8; ++i)
    CHECK(download<float>(accumulators[i].sum, q, done[i]) == make_expected_sums(10));
}

TEST_CASE("concurrent first calls build each program once") {
  const gb::queue single_thread_queue = make_cold_queue(), concurrent_queue = make_cold_queue();
  gemm_accumulator(single_thread_queue).enqueue_addition(single_thread_queue).wait();
  std::vector<std::future<float_vector>> results;
  results.reserve(8);
  for (int thread = 0; thread < 8; ++thread)
    results.push_back(std::async(get_thread_launch_policy(), [&concurrent_queue, thread] {
      const gb::queue q = thread % 2 == 0 ? concurrent_queue : make_queue(concurrent_queue.context());
      const gemm_accumulator accumulator(q);
      for (int call = 0; call < 5; ++call) accumulator.enqueue_addition(q);
      return download<float>(accumulator.sum, q);
    }));
  for (auto& result : results) CHECK(result.get() == make_expected_sums(5));
  CHECK(get_build_count(concurrent_queue) == get_build_count(single_thread_queue));
}

TEST_CASE("each device of a context gets its own programs") {
  const std::vector<bc::device> devices = get_shared_queue().device().platform().devices();
  const bc::context context(devices);
  std::vector<gb::queue> queues;
  for (const bc::device& device : devices) {
    const gb::queue& q = queues.emplace_back(bc::command_queue(context, device));
    const gemm_accumulator accumulator(q);
    accumulator.enqueue_addition(q);
    CHECK(download<float>(accumulator.sum, q) == make_expected_sums(1));
  }
}

TEST_CASE("destroying the last queue releases all resources") {
  for (int round = 0; round < 3; ++round) {
    const bc::context context(get_shared_queue().device());
    const auto initial_reference_count = context.get_info<cl_uint>(CL_CONTEXT_REFERENCE_COUNT);
    std::weak_ptr<gb::detail::device_state> state;
    {
      const gb::queue q = make_queue(context);
      state = q.get_state().device;
      gemm_accumulator(q).enqueue_addition(q).wait();
    }
    CHECK(state.expired());
    CHECK(wait_for_reference_count(context, initial_reference_count));
  }
}

TEST_CASE("enqueuing many calls needs no more memory than one") {
  const gb::queue q;
  const gemm_accumulator accumulator(q);
  accumulator.enqueue_addition(q);
  cl_mem workspace = q.get_state().workspace.get();
  for (int call = 1; call < scale_call_count(1000); ++call) accumulator.enqueue_addition(q);
  CHECK(q.get_state().workspace.get() == workspace);
  CHECK(download<float>(accumulator.sum, q) == make_expected_sums(scale_call_count(1000)));
}

TEST_SUITE_END();
