#include "scheduler.hpp"

#include <gpublas/detail/runtime/program_cache.hpp>
#include <thread>

#include "device_session.hpp"
#include "driver_thread.hpp"
#include "loader_lock.hpp"
#include "settings.hpp"

namespace gpublas::compat {
namespace {

using namespace std::chrono_literals;
using detail::write_log;

// The device cannot be faster for a call that the host completes in less time.
constexpr double min_host_seconds = 1e-4;
// The device is opened once longer calls have taken this time in total, and after a further delay. A program
// that ends within the delay never waits for a driver.
constexpr double host_seconds_before_opening = 0.02;
constexpr auto opening_delay = 200ms, cancellation_poll_interval = 5ms;

}  // namespace

bool is_scheduler_cancelled() { return get_offload_mode() != offload_mode::automatic; }

std::optional<timing_sample> take_fastest_sample(workload work, const std::function<double()>& measure_run) {
  double seconds = INFINITY;
  for (int repetition = 0; repetition < 3; ++repetition) {
    if (is_scheduler_cancelled()) return {};
    seconds = std::min(seconds, measure_run());
  }
  return timing_sample{work, seconds};
}

template <class Member, class... Arguments>
auto automatic_scheduler::use_model(const call_profile& call, Member member, Arguments... arguments) {
  // exit() waits for the driver thread, possibly in a signal handler that interrupted the owner of `mutex_`.
  if (is_scheduler_cancelled()) return std::invoke_result_t<Member, timing_model&, Arguments...>();
  const std::scoped_lock lock(mutex_);
  return std::invoke(member, models_[call.name], arguments...);
}

bool automatic_scheduler::should_offload(const call_profile& call, workload work) {
  return use_model(call, &timing_model::is_device_faster, work) ||
         use_model(call, &timing_model::claim_remeasurement, work);
}

bool automatic_scheduler::try_on_idle_device(const call_profile& call, workload work,
                                             const std::function<bool(offload_device&)>& task) {
  bool is_complete = false;
  const auto run_compiled_kernels = [&](offload_device& device) {
    const detail::compilation_blocker compilation_disabled;
    is_complete = task(device);
  };
  try {
    const std::unique_lock lock(submission_mutex_, std::try_to_lock);
    if (!lock || is_scheduler_cancelled() || !is_driver_thread_idle() ||
        !wait_for_loader_lock(cancellation_poll_interval))
      return false;
    const double seconds = measure_seconds(
        [&] { submit_driver_task([&] { use_device(call.type, true, run_compiled_kernels); }).get(); });
    if (is_complete) use_model(call, &timing_model::record_device_time, work, seconds);
  } catch (const detail::program_not_cached&) {
    const std::scoped_lock lock(mutex_);
    calibration_queue_.push_back(call);
    start_calibrations();
  } catch (const process_exiting&) {
    write_log("blas: the process is exiting, so the host runs ", call.name);
  } catch (const std::exception& failure) {
    record_device_failure(failure);
  }
  return is_complete;
}

void automatic_scheduler::record_host_time(const call_profile& call, timing_sample sample) {
  use_model(call, &timing_model::record_host_time, sample.work, sample.seconds);
}

void automatic_scheduler::record_host_call(const call_profile& call, double seconds) {
  record_host_time(call, {call.work, seconds});
  if (seconds >= min_host_seconds) request_calibration(call, seconds);
}

bool automatic_scheduler::request_early_calibration(const call_profile& call) {
  return request_calibration(call, host_seconds_before_opening);
}

bool automatic_scheduler::request_calibration(const call_profile& call, double host_seconds) {
  const bool is_new = use_model(call, &timing_model::claim_calibration, call.work);
  const std::scoped_lock lock(mutex_);
  total_host_seconds_ += host_seconds;
  if (is_new) calibration_queue_.push_back(call);
  start_calibrations();
  return is_new;
}

void automatic_scheduler::start_calibrations() try {
  if (is_calibrating_ || calibration_queue_.empty() || total_host_seconds_ < host_seconds_before_opening ||
      is_scheduler_cancelled())
    return;
  submit_driver_task([this] { run_calibrations(); });
  is_calibrating_ = true;
} catch (const std::exception& failure) {
  record_device_failure(failure);
}

// After a failure, the remaining calls wait for the next request.
void automatic_scheduler::run_calibrations() {
  static const auto opening_time = std::chrono::steady_clock::now() + opening_delay;
  while (std::chrono::steady_clock::now() < opening_time && !is_scheduler_cancelled())
    std::this_thread::sleep_for(cancellation_poll_interval);
  for (bool has_failed = false; !is_scheduler_cancelled();) {
    std::unique_lock lock(mutex_);
    is_calibrating_ = !has_failed && !calibration_queue_.empty();
    if (!is_calibrating_) return;
    const call_profile call = std::move(calibration_queue_.back());  // the most likely to recur
    calibration_queue_.pop_back();
    lock.unlock();
    try {
      std::optional<timing_sample> sample;
      use_device(call.type, true, [&](offload_device& device) {
        // exit() waits for this task, and one factorization builds many programs.
        const detail::compilation_blocker cancellation(is_scheduler_cancelled);
        sample = call.calibrate(device);
      });
      if (!sample) continue;
      use_model(call, &timing_model::record_device_time, sample->work, sample->seconds);
      write_log("blas: the calibration of ", call.name, " with ", sample->work.flops, " operations took ",
                sample->seconds * 1e3, " ms");
    } catch (const detail::program_not_cached&) {
      write_log("blas: the calibration of ", call.name, " was cancelled");
    } catch (const std::exception& failure) {
      record_device_failure(failure);
      use_model(call, &timing_model::release_calibration, call.work);
      has_failed = true;
    }
  }
}

automatic_scheduler& get_scheduler() {
  static auto* const scheduler = new automatic_scheduler;  // programs call BLAS from their destructors
  return *scheduler;
}

}  // namespace gpublas::compat
