// Enqueues a command list on an OpenCL command queue, and supplies its internal buffers.
#pragma once

#include <algorithm>
#include <mutex>
#include <vector>

#include "command_list.hpp"
#include "host_result.hpp"
#include "state.hpp"

namespace gpublas::detail {

// A launch or an allocation failed. If `is_retryable`, no output has changed, and another attempt would use
// another kernel or a smaller workspace, within `workspace_limit`.
struct launch_error : bc::opencl_error {
  launch_error(cl_int status, bool retryable, index_t retry_workspace_limit = index_max)
      : bc::opencl_error(status), is_retryable(retryable), workspace_limit(retry_workspace_limit) {}

  bool is_retryable;
  index_t workspace_limit;
};

// Holds the queue's lock, so that the launches of one call are consecutive.
class opencl_executor {
 public:
  opencl_executor(queue_state& state, const command_list& commands)
      : state_(state), commands_(commands), lock_(state.mutex) {
    state.enqueue_pending_marker();
  }

  void enqueue_launches(const bc::wait_list& dependencies, index_t workspace_limit) {
    if (state_.is_dry_run) return generate_machine_code();
    wait_list_ = dependencies;
    acquire_internal_buffers(workspace_limit);
    for (const command_list::launch& command : commands_.get_launches())
      enqueue_launch(command, [&](cl_mem buffer) { return resolve_placeholder(buffer); });
  }

  // Reads the 16 bytes at host_result_offset, after the launches.
  void enqueue_host_read(host_result& result) {
    if (state_.is_dry_run) return;
    check_status(clEnqueueReadBuffer(state_.queue, state_.counters.get(), CL_FALSE, host_result_offset,
                                     sizeof(host_value), result.get_target(), wait_list_.size(),
                                     wait_list_.get_event_ptr(), &result.pending_read.get()));
    chain_event(result.pending_read);
  }

  // An event that covers every launch and dependency, or null if `marker` gets one when that is needed.
  bc::event get_completion_event(deferred_marker* marker) {
    if (last_event_.get() == nullptr && (!wait_list_.empty() || state_.creates_events()))
      check_status(clEnqueueMarkerWithWaitList(state_.queue, wait_list_.size(), wait_list_.get_event_ptr(),
                                               &last_event_.get()));
    if (last_event_.get() == nullptr) state_.pending_marker = marker;
    return std::move(last_event_);
  }

 private:
  bool uses_scratch_memory() const {
    return commands_.get_workspace_bytes() > 0 || commands_.uses_counters();
  }

  void acquire_internal_buffers(index_t workspace_limit) {
    const bc::context& context = state_.device->context;
    if (const auto& table = commands_.get_table(); !table.empty())
      table_ = create_buffer_from(context, table);
    if (uses_scratch_memory() && state_.workspace_user.get() != nullptr) {
      // Waiting for a failed command would fail this one too, and the commands before it may still be
      // running.
      if (state_.workspace_user.status() < 0) {
        state_.release_scratch_buffers();
      } else {
        wait_list_.insert(state_.workspace_user);
      }
    }
    if (commands_.uses_counters() && state_.counters.get() == nullptr)
      state_.counters = create_buffer_from(
          context, std::vector<unsigned char>(reserved_scratch_offset + reserved_scratch_bytes));
    if (commands_.get_workspace_bytes() > state_.workspace_bytes) grow_workspace(workspace_limit);
  }

  // Doubling keeps the outgrown buffers that enqueued calls still hold below the size of the new one.
  void grow_workspace(index_t limit) {
    const index_t required_bytes = commands_.get_workspace_bytes(),
                  bytes = std::max(required_bytes, std::min(2 * state_.workspace_bytes, limit));
    state_.workspace = bc::buffer();
    state_.workspace_bytes = 0;
    try {
      state_.workspace = bc::buffer(state_.device->context, to_size(bytes));
    } catch (const bc::opencl_error& failure) {
      throw_allocation_error(failure.error_code(), bytes);
    }
    state_.workspace_bytes = bytes;
  }

  // A workspace of `attempted_bytes` was not available. The next attempt allocates only what the call
  // requires, or plans the call under a lower limit. That would hardly help a call that requires little.
  [[noreturn]] void throw_allocation_error(cl_int status, index_t attempted_bytes) const {
    constexpr index_t min_replanned_bytes = index_t{16} << 20;
    const index_t required_bytes = commands_.get_workspace_bytes();
    if (attempted_bytes > required_bytes) throw launch_error(status, !has_modified_output_);
    throw launch_error(status, !has_modified_output_ && required_bytes > min_replanned_bytes,
                       required_bytes / 4);
  }

  cl_mem resolve_placeholder(cl_mem buffer) const {
    if (buffer == get_placeholder(internal_buffer::workspace)) return state_.workspace.get();
    if (buffer == get_placeholder(internal_buffer::counters)) return state_.counters.get();
    return buffer == get_placeholder(internal_buffer::table) ? table_.get() : buffer;
  }

  // Most buffer arguments are null in most calls, and each costs a call into the driver unless it is skipped.
  static void set_buffer_argument(const kernel_object& kernel, cl_uint index, cl_mem buffer) {
    const std::uint64_t bit = std::uint64_t{1} << index;
    if (buffer == nullptr && (kernel.null_argument_mask & bit) != 0) return;
    kernel.null_argument_mask &= ~bit;
    check_status(clSetKernelArg(kernel, index, sizeof(cl_mem[1]), static_cast<const void*>(&buffer)));
    if (buffer == nullptr) kernel.null_argument_mask |= bit;
  }

  // `map_buffer` gives the buffer to pass for each buffer argument.
  template <class BufferMap>
  void enqueue_launch(const command_list::launch& command, BufferMap&& map_buffer) {
    const kernel_object& kernel = *command.kernel.handle;
    const unsigned char* argument = commands_.get_arguments(command);
    for (cl_uint index = 0; index < command.parameter_count; ++index) {
      const auto [bytes, is_buffer] = command.parameters[index];
      if (is_buffer) {
        cl_mem buffer = nullptr;
        std::memcpy(static_cast<void*>(&buffer), argument, sizeof(cl_mem[1]));
        set_buffer_argument(kernel, index, map_buffer(buffer));
      } else {
        check_status(clSetKernelArg(kernel, index, bytes, argument));
      }
      argument += bytes;
    }
    const auto local_size = static_cast<size_t>(command.kernel.group_size),
               global_size = static_cast<size_t>(command.group_count) * local_size;
    bc::event completion;
    const auto try_launch = [&] {
      return clEnqueueNDRangeKernel(state_.queue, kernel, 1, nullptr, &global_size, &local_size,
                                    wait_list_.size(), wait_list_.get_event_ptr(),
                                    state_.creates_events() ? &completion.get() : nullptr);
    };
    cl_int status = try_launch();
    // A fallback kernel may sum in another order, so a single transient failure must not select one.
    if (status == CL_OUT_OF_RESOURCES) status = try_launch();
    if (status != CL_SUCCESS) throw_launch_error(kernel, status);
    has_modified_output_ = has_modified_output_ || command.modifies_output;
    chain_event(std::move(completion));
    state_.device->failures.record_successful_launch(kernel);
  }

  [[noreturn]] void throw_launch_error(const bc::kernel& kernel, cl_int status) {
    const index_t workspace_bytes = state_.workspace_bytes;
    if (status != CL_INVALID_WORK_GROUP_SIZE) state_.release_scratch_buffers();
    // Drivers allocate a buffer at its first launch, so the workspace may be what failed.
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE && commands_.get_workspace_bytes() > 0)
      throw_allocation_error(status, workspace_bytes);
    if (is_kernel_specific(status)) state_.device->failures.record_failed_launch(kernel, status);
    throw launch_error(status, !has_modified_output_ && is_kernel_specific(status));
  }

  // On an out-of-order queue, the next command of this call, and the next user of the scratch memory, wait
  // for it.
  void chain_event(bc::event completion) {
    wait_list_.clear();
    if (state_.is_out_of_order) {
      wait_list_.insert(completion);
      if (uses_scratch_memory()) state_.workspace_user = completion;
    }
    last_event_ = std::move(completion);
  }

  // Where only a launch generates a kernel's code, each kernel runs once, with zeros in place of every
  // buffer.
  void generate_machine_code() {
    if (!state_.device->properties.defers_code_generation) return;
    acquire_internal_buffers(0);
    struct launched_kernels : std::vector<bc::kernel> {};
    for (const command_list::launch& command : commands_.get_launches()) {
      auto& launched = state_.get_cache<launched_kernels>();
      if (std::count(launched.begin(), launched.end(), *command.kernel.handle) > 0) continue;
      launched.push_back(*command.kernel.handle);
      std::vector<bc::buffer> zero_buffers;
      enqueue_launch(command, [&](cl_mem buffer) -> cl_mem {
        if (buffer == nullptr) return nullptr;
        const bc::buffer& zeros =
            zero_buffers.emplace_back(state_.device->context, bc::buffer(resolve_placeholder(buffer)).size());
        const cl_uchar zero = 0;
        check_status(
            clEnqueueFillBuffer(state_.queue, zeros.get(), &zero, 1, 0, zeros.size(), 0, nullptr, nullptr));
        return zeros.get();
      });
      state_.queue.finish();
    }
  }

  queue_state& state_;
  const command_list& commands_;
  std::lock_guard<std::mutex> lock_;
  bc::wait_list wait_list_;
  bc::event last_event_;
  bc::buffer table_;
  bool has_modified_output_ = false;
};

// For self-tests: runs `commands` on a new queue, which waits for nothing of the user's, and then reads all
// of `result` into `target`.
inline void execute_on_private_queue(const std::shared_ptr<device_state>& device,
                                     const command_list& commands, const bc::buffer& result, void* target) {
  queue_state state(create_command_queue(*device), device);
  opencl_executor(state, commands).enqueue_launches({}, 0);
  state.queue.enqueue_read_buffer(result, 0, result.size(), target);
}

}  // namespace gpublas::detail
