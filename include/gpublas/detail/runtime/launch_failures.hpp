// The kernels that a device's driver built but would not launch, and how long each stays disabled.
#pragma once

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>
#include <string>

#include "opencl.hpp"

namespace gpublas::detail {

// Whether a launch that failed with `status` may succeed with another kernel.
constexpr bool is_kernel_specific(cl_int status) {
  return status == CL_INVALID_WORK_GROUP_SIZE || status == CL_OUT_OF_RESOURCES;
}

// CL_INVALID_WORK_GROUP_SIZE is a property of the kernel, and disables it for good. CL_OUT_OF_RESOURCES may
// be one too, or may be transient. It disables the kernel until one call has succeeded without it, and for
// twice as many calls after each further failure in a row.
class launch_failures {
 public:
  // The status that keeps `kernel` disabled, or CL_SUCCESS.
  cl_int find_status(const bc::kernel& kernel) {
    const std::lock_guard<std::mutex> lock(mutex_);
    const auto found = find_record(kernel);
    return found != records_.end() && found->disabled_call_count > 0 ? found->status : CL_SUCCESS;
  }

  void record_failed_launch(const bc::kernel& kernel, cl_int status) {
    constexpr int max_backoff = 4096;
    const std::lock_guard<std::mutex> lock(mutex_);
    auto found = find_record(kernel);
    if (found == records_.end()) found = records_.insert(found, {kernel, get_program(kernel), kernel.name()});
    found->status = status;
    found->disabled_call_count = found->backoff = std::clamp(2 * found->backoff, 1, max_backoff);
    publish_change();
  }

  void record_successful_launch(const bc::kernel& kernel) {
    if (!has_transient_records_) return;
    const std::lock_guard<std::mutex> lock(mutex_);
    if (const auto found = find_record(kernel); found != records_.end()) {
      records_.erase(found);
      publish_change();
    }
  }

  void record_successful_call() {
    if (!has_transient_records_) return;
    const std::lock_guard<std::mutex> lock(mutex_);
    for (record& failure : records_) {
      if (!failure.is_transient() || failure.disabled_call_count == 0) continue;
      --failure.disabled_call_count;
      if (failure.disabled_call_count == 0) publish_change();
    }
  }

  // For a call in which every fallback failed too, which shows that the kernels were not the cause.
  void clear_transient_records() {
    if (!has_transient_records_) return;
    const std::lock_guard<std::mutex> lock(mutex_);
    records_.remove_if([](const record& failure) { return failure.is_transient(); });
    publish_change();
  }

  // Changes whenever a kernel is disabled or enabled, which invalidates cached choices of kernels.
  unsigned get_version() const { return version_; }

 private:
  // Each queue has its own kernel objects, so a record matches by program and name.
  struct record {
    bc::kernel kernel;  // keeps the handle `program` from being reused
    cl_program program;
    std::string name;
    cl_int status = CL_SUCCESS;
    int backoff = 0, disabled_call_count = 0;

    bool is_transient() const { return status == CL_OUT_OF_RESOURCES; }
  };

  static cl_program get_program(const bc::kernel& kernel) {
    return kernel.get_info<cl_program>(CL_KERNEL_PROGRAM);
  }

  std::list<record>::iterator find_record(const bc::kernel& kernel) {
    return std::find_if(records_.begin(), records_.end(), [&](const record& failure) {
      return failure.program == get_program(kernel) && failure.name == kernel.name();
    });
  }

  void publish_change() {
    has_transient_records_ = std::any_of(records_.begin(), records_.end(),
                                         [](const record& failure) { return failure.is_transient(); });
    ++version_;
  }

  std::mutex mutex_;
  std::list<record> records_;
  std::atomic<bool> has_transient_records_{false};
  std::atomic<unsigned> version_{0};
};

}  // namespace gpublas::detail
