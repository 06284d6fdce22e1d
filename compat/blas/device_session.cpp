#include "device_session.hpp"

#include <atomic>

#include "device.hpp"
#include "driver_thread.hpp"
#include "loader_lock.hpp"
#include "settings.hpp"

namespace gpublas::compat {
namespace {

constexpr long first_suspension_call_count = 16;
constexpr int max_attempts_without_host = 3;

constinit std::atomic<int> consecutive_failure_count{0};
constinit std::atomic<long> suspended_call_count{0};

// Only driver tasks use these. The device is never destroyed, since programs call BLAS from their
// destructors.
constinit offload_device* device = nullptr;
constinit bool has_fp64 = false, has_pending_commands = false;

void open_device(const bc::device& selected) {
  const auto default_limit =
      static_cast<index_t>(std::min<cl_ulong>(selected.global_memory_size() / 4, cl_ulong{8} << 30));
  has_fp64 = selected.supports_extension("cl_khr_fp64");
  device = new offload_device(selected, get_memory_limit() != 0 ? get_memory_limit() : default_limit);
}

// A CPU device would compete with the host BLAS for the same cores.
bool is_allowed_by_mode(const bc::device& selected) {
  return get_offload_mode() != offload_mode::automatic || (selected.type() & CL_DEVICE_TYPE_GPU) != 0 ||
         !get_requested_device().empty();
}

}  // namespace

bool use_device(blas_type type, bool has_host, const device_task& task) {
  if (has_host && get_offload_mode() == offload_mode::none) return false;
  const bc::device selected = device != nullptr ? device->q.device() : select_process_device();
  if (has_host && !is_allowed_by_mode(selected)) throw error(errc::no_device, "no OpenCL driver has a GPU");
  if (device == nullptr) open_device(selected);
  if (has_host && is_double(type) && !has_fp64) return false;
  if (has_pending_commands) device->drain_queues();
  has_pending_commands = true;
  task(*device);
  has_pending_commands = false;
  consecutive_failure_count = 0;
  return true;
}

void record_device_failure(const std::exception& failure) {
  const offload_mode mode = get_offload_mode();
  std::string message = "blas: the host runs ";
  if (const auto* cause = dynamic_cast<const error*>(&failure);
      cause != nullptr && cause->code() == errc::no_device) {
    disable_offload();
    message += "all further calls: ";
  } else {
    const long call_count = first_suspension_call_count << std::min(consecutive_failure_count++, 40);
    suspended_call_count = call_count;
    message += "the next " + std::to_string(call_count) + " offloadable calls: ";
  }
  message += failure.what();
  mode == offload_mode::automatic || mode == offload_mode::none ? detail::write_log(message)
                                                                : print_warning(message);
}

bool consume_suspended_call() {
  if (suspended_call_count <= 0) return false;
  return suspended_call_count-- > 0;
}

bool try_on_device(const char* routine_name, blas_type type, bool has_host, const device_task& task) {
  if (has_host && (get_offload_mode() == offload_mode::none || consume_suspended_call())) return false;
  for (int attempt = 1;; ++attempt) {
    try {
      bool has_run = false;
      if (!has_host || wait_for_loader_lock(loader_lock_timeout))
        run_driver_task([&] { has_run = use_device(type, has_host, task); });
      return has_run;
    } catch (const process_exiting&) {
      if (has_host) return false;
      block_until_process_ends();
    } catch (const std::exception& failure) {
      if (has_host) {
        record_device_failure(failure);
        return false;
      }
      if (attempt < max_attempts_without_host) continue;
      print_warning(std::string(routine_name) +
                    " cannot run on the device, and there is no host BLAS: " + failure.what());
      std::abort();
    }
  }
}

}  // namespace gpublas::compat
