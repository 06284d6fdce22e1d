#include "queues.hpp"

#include <gpublas/detail/runtime/state.hpp>
#include <thread>

#include "cuda_mirror.hpp"

namespace test {
namespace {

std::optional<gb::queue> shared_instance, portable_instance;

// The cases that inject faults into OpenCL launches, or that test OpenCL's events and buffers, need its
// executor.
bool should_use_cuda() {
  if (get_integer_variable("GPUBLAS_TEST_CUDA", 0) == 0) return false;
  const std::string_view file = doctest::getContextOptions()->currentTest->m_file.c_str();
  return file.contains("routines/") || file.contains("stress/random") || file.contains("runtime/api");
}

const gb::queue& select_executor(const gb::queue& q) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<gb::detail::stream_executor>& executor = q.get_state().stream;
  if (should_use_cuda() != (executor != nullptr))
    executor = executor ? nullptr : make_cuda_mirror(q.get_state());
  return q;  // NOLINT(bugprone-return-const-ref-from-parameter): no caller passes a temporary
}

}  // namespace

const gb::queue& get_shared_queue() {
  return select_executor(shared_instance ? *shared_instance : shared_instance.emplace());
}

const gb::queue& get_portable_queue() {
  return select_executor(portable_instance ? *portable_instance
                                           : portable_instance.emplace(make_cold_portable_queue()));
}

void release_shared_queues() {
  shared_instance.reset();
  portable_instance.reset();
}

gb::queue make_queue(const bc::context& context, cl_command_queue_properties properties) {
  return gb::queue(bc::command_queue(context, context.get_device(), properties));
}

gb::queue make_cold_queue() {
  const gb::queue q = make_queue(bc::context(get_shared_queue().device()));
  select_executor(q);
  return q;
}

gb::queue make_cold_portable_queue() {
  gb::queue q = make_cold_queue();
  gb::detail::device_properties& properties = get_properties(q);
  properties.is_cpu = false;
  properties.cuda_arch = 0;
  properties.local_memory_bytes = std::min<index_t>(properties.local_memory_bytes, 49152);
  return q;
}

gb::queue make_queue_with_compute_units(const gb::queue& model, int compute_units) {
  gb::queue q = make_cold_queue();
  get_properties(q) = get_properties(model);
  get_properties(q).compute_units = compute_units;
  return q;
}

gb::detail::device_properties& get_properties(const gb::queue& q) { return q.get_state().device->properties; }

int get_build_count(const gb::queue& q) { return q.get_state().device->programs.get_build_count(); }

index_t get_workspace_bytes(const gb::queue& q) { return q.get_state().workspace_bytes; }

bool wait_until(const std::function<bool()>& condition, std::chrono::seconds timeout) {
  constexpr std::chrono::milliseconds poll_interval(10);
  for (auto polls_left = timeout / poll_interval; polls_left > 0 && !condition(); --polls_left)
    std::this_thread::sleep_for(poll_interval);
  return condition();
}

bool wait_for_reference_count(const bc::context& context, cl_uint expected_count) {
  return wait_until([&] { return context.get_info<cl_uint>(CL_CONTEXT_REFERENCE_COUNT) == expected_count; },
                    std::chrono::seconds(5));
}

bool is_on_oclgrind() { return get_properties().is_oclgrind; }

int scale_call_count(int calls_per_round) {
  return get_round_count() * (is_on_oclgrind() ? (calls_per_round + 7) / 8 : calls_per_round);
}

index_t clamp_size_for_oclgrind(index_t size, index_t max_size) {
  return !is_on_oclgrind() || size <= max_size ? size : max_size - (max_size % 8 + 8 - size % 8) % 8;
}

std::launch get_thread_launch_policy() {
  return is_on_oclgrind() ? std::launch::deferred : std::launch::async;
}

}  // namespace test
