#include "offload.hpp"

#include <gpublas/detail/cuda/executor.hpp>
#include <gpublas/queue.hpp>

#include "../blas/settings.hpp"

namespace gpublas::compat::cublas {
namespace {

constexpr index_t default_memory_limit = index_t{2} << 30;
constexpr const char* build_failure_reason = "a kernel cannot be built";

// A kernel that replaces one that failed may be slower than cuBLAS, so this executor launches none.
class offload_executor final : public detail::cuda_executor {
 public:
  using cuda_executor::cuda_executor;

  bool has_rejected_program() const { return get_device()->programs.has_rejected_program(); }

  void enqueue_launches(const detail::command_list& commands,
                        const detail::call_settings& settings) override {
    if (has_rejected_program()) throw detail::stream_error(errc::kernel_failed, build_failure_reason);
    cuda_executor::enqueue_launches(commands, settings);
  }
};

// All streams of a context share one queue, and so one workspace.
struct context_session {
  std::mutex mutex;  // guards what follows
  const char* unusable_reason = nullptr;
  std::shared_ptr<offload_executor> executor;
  std::optional<queue> shared_queue;
};

// Sessions are never destroyed, because the program may call cuBLAS from its exit handlers.
context_session& get_session(const detail::context_identity& context) {
  static std::mutex mutex;
  static auto* const sessions = new std::map<unsigned long long, context_session>;
  const std::scoped_lock lock(mutex);
  return (*sessions)[context.id];
}

int get_device_attribute(CUdevice device, CUdevice_attribute attribute) {
  int value = 0;
  detail::get_cuda_driver().get_device_attribute(&value, attribute, device);
  return value;
}

// Sets either `shared_queue` or `unusable_reason`.
void open_session(context_session& session, CUdevice device, CUstream stream) try {
  if (get_offload_mode() == offload_mode::automatic &&
      !is_faster_device(get_device_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
                        get_device_attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT))) {
    session.unusable_reason = "the GPU is not a whole H100 or H200";
    return;
  }
  const index_t memory_limit = get_memory_limit() > 0 ? get_memory_limit() : default_memory_limit;
  session.executor = std::make_shared<offload_executor>(stream);
  session.executor->limit_graph_memory(memory_limit);
  session.shared_queue = queue(std::in_place, std::make_shared<detail::queue_state>(
                                                  session.executor, session.executor->get_device()))
                             .workspace_limit(memory_limit);
} catch (const std::exception& failure) {
  detail::write_log("cublas: ", failure.what());
  session.executor.reset();
  session.unusable_reason = "gpublas cannot open the device; see GPUBLAS_LOG=1";
}

const char* get_failure_reason(const std::exception& failure) {
  detail::write_log("cublas: ", failure.what());
  const auto* known = dynamic_cast<const error*>(&failure);
  const errc code = known != nullptr ? known->code() : errc::cuda;
  if (code == errc::kernel_failed) return build_failure_reason;
  return code <= errc::wrong_context ? invalid_arguments_reason
                                     : "no scratch memory, or an error of the driver";
}

}  // namespace

outcome check_size(const problem_size& size) {
  if (std::min(size.get_min_dimension(), size.batch_count) < 1) return {"an empty or negative size"};
  const offload_mode mode = get_offload_mode();
  return {mode == offload_mode::none        ? "GPUBLAS_OFFLOAD=none"
          : mode == offload_mode::lapack    ? "GPUBLAS_OFFLOAD=lapack"
          : mode == offload_mode::automatic ? find_reason_for_no_gain(size)
                                            : nullptr,
          size.get_flop_count()};
}

outcome run_on_stream(cudaStream_t stream, const problem_size& size,
                      const std::function<void(const queue&)>& enqueue) try {
  const detail::context_identity context = detail::get_stream_context(stream);
  context_session& session = get_session(context);
  const std::scoped_lock lock(session.mutex);
  if (!session.shared_queue && session.unusable_reason == nullptr)
    open_session(session, context.device, stream);
  if (!session.shared_queue) return {session.unusable_reason, size.get_flop_count()};
  if (session.executor->has_rejected_program()) return {build_failure_reason, size.get_flop_count()};

  session.executor->set_stream(stream);
  const index_t previous_launch_count = session.executor->get_output_launch_count();
  try {
    enqueue(*session.shared_queue);
  } catch (const std::exception& failure) {
    if (session.executor->get_output_launch_count() == previous_launch_count) throw;
    detail::write_log("cublas: ", failure.what());
    return {nullptr, size.get_flop_count(), CUBLAS_STATUS_EXECUTION_FAILED};
  }
  return {nullptr, size.get_flop_count()};
} catch (const std::exception& failure) {
  return {get_failure_reason(failure), size.get_flop_count()};
}

}  // namespace gpublas::compat::cublas
