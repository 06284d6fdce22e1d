// The `automatic` mode: it measures the host and the device, so that each call can run where it is faster.
#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "timing_model.hpp"

namespace gpublas::compat {

class offload_device;

template <class Body>
double measure_seconds(Body&& body) {
  const auto start = std::chrono::steady_clock::now();
  body();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

struct timing_sample {
  workload work;
  double seconds;
};

// What the scheduler knows about a call.
struct call_profile {
  std::string name;  // of the routine, with its precision
  blas_type type;
  workload work;
  // Builds the call's kernels and times the device on a similar problem. It runs after the call has returned,
  // and so must not access the program's memory.
  std::function<std::optional<timing_sample>(offload_device&)> calibrate;
};

// Whether offloading has been disabled, as at exit.
bool is_scheduler_cancelled();

// Repeats `measure_run`, which returns seconds. The result is empty if the scheduler is cancelled meanwhile.
std::optional<timing_sample> take_fastest_sample(workload work, const std::function<double()>& measure_run);

// In each function, `work` is the part of the call that remains.
class automatic_scheduler {
 public:
  bool should_offload(const call_profile& call, workload work);

  // Runs and times `task`, which returns whether it completed the call. It never waits for another call, nor
  // for a compiler. False if `task` did not run, threw an exception or returned false.
  bool try_on_idle_device(const call_profile& call, workload work,
                          const std::function<bool(offload_device&)>& task);

  // Records the time of a part of a call.
  void record_host_time(const call_profile& call, timing_sample sample);
  // Records the time of a whole call, and requests a calibration if the device could be faster.
  void record_host_call(const call_profile& call, double seconds);

  // Requests a calibration before the host starts a long call. True if no similar call has had one.
  bool request_early_calibration(const call_profile& call);

 private:
  // Calls a member function of the routine's timing model.
  template <class Member, class... Arguments>
  auto use_model(const call_profile& call, Member member, Arguments... arguments);

  bool request_calibration(const call_profile& call, double host_seconds);
  // The caller holds `mutex_`.
  void start_calibrations();
  void run_calibrations();

  std::mutex submission_mutex_;  // held by the call that is using the device

  std::mutex mutex_;  // guards the following members
  std::map<std::string, timing_model> models_;
  std::vector<call_profile> calibration_queue_;
  double total_host_seconds_ = 0;
  bool is_calibrating_ = false;
};

automatic_scheduler& get_scheduler();

}  // namespace gpublas::compat
