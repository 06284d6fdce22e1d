// Opens the device on first use, and applies the policy for its failures.
#pragma once

#include <functional>

#include "problem.hpp"

namespace gpublas::compat {

class offload_device;
using device_task = std::function<void(offload_device&)>;

// Runs `task` and rethrows its exception. It must be called from a driver task. False, without running
// `task`, if the device is unsuitable for `type` or for the current mode and `has_host` is true.
bool use_device(blas_type type, bool has_host, const device_task& task);

// Suspends offloading for a number of calls, which doubles with each consecutive failure.
void record_device_failure(const std::exception& failure);
// Whether offloading is suspended. A true result counts as one of the skipped calls.
bool consume_suspended_call();

// Runs `task` on the driver thread and waits for it. A task that fails must be safe to run again. False means
// that the host must complete the call. If `has_host` is false, a persistent failure ends the program.
bool try_on_device(const char* routine_name, blas_type type, bool has_host, const device_task& task);

}  // namespace gpublas::compat
