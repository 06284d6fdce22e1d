// The one thread that calls OpenCL. It is isolated from the program's signals, environment and floating-point
// state, and exit() waits for its current task, because drivers crash if they are finalized during a call.
#pragma once

#include <functional>
#include <future>

namespace gpublas::compat {

// The result of a task that was not run, because another thread is finalizing the drivers.
struct process_exiting {};

// Suspends the calling thread while another one completes exit().
[[noreturn]] void block_until_process_ends();

// Tasks run in submission order. The first call starts the thread. Throws in a child that was forked after
// that.
std::shared_future<void> submit_driver_task(std::function<void()> task);

// Waits for the task, and rethrows its exception. While the dynamic loader's lock is unavailable, the task
// runs on the calling thread.
void run_driver_task(const std::function<void()>& task);

// Whether no task is queued or running.
bool is_driver_thread_idle();

}  // namespace gpublas::compat
