#include "driver_thread.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "driver_isolation.hpp"
#include "loader_lock.hpp"
#include "settings.hpp"
#include "worker_pool.hpp"

namespace gpublas::compat {
namespace {

using namespace std::chrono_literals;

// exit() may be called from a signal handler, so the state that it reads is lock-free.
constinit std::atomic<bool> is_started{false}, is_forked_child{false};
constinit std::atomic<int> pending_task_count{0};
constinit std::atomic<unsigned> task_sequence{0};  // odd while a task runs
constinit std::atomic<pid_t> exiting_thread{0}, finalizing_thread{0};

class running_task_scope {
 public:
  running_task_scope() { ++task_sequence; }
  running_task_scope(const running_task_scope&) = delete;
  running_task_scope& operator=(const running_task_scope&) = delete;
  ~running_task_scope() {
    ++task_sequence;
    --pending_task_count;
  }
};

void run_task(const std::function<void()>& task, pid_t submitter) {
  static constinit std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const running_task_scope running;
  if (const pid_t finalizer = finalizing_thread; finalizer != 0 && finalizer != submitter)
    throw process_exiting();
  const isolation_scope isolation;
  task();
}

// False if the task cannot finish: the driver called exit(), or a constructor did and holds the loader's
// lock.
bool wait_for_running_task() try {
  const unsigned sequence = task_sequence;
  while (sequence % 2 == 1 && task_sequence == sequence) {
    if (is_current_thread_isolated() || owns_loader_lock()) return false;
    std::this_thread::sleep_for(1ms);
  }
  return true;
} catch (const std::exception&) {
  return false;
}

// Without the wait, the process would have ended already. So a thread that calls exit() meanwhile finds this
// handler registered again, and blocks in it instead of replacing the exit status.
void stop_offloading_at_exit() {
  if (is_forked_child) return;
  pid_t first_thread = 0;
  const bool is_first = exiting_thread.compare_exchange_strong(first_thread, gettid());
  if (first_thread == gettid()) return;
  std::atexit(stop_offloading_at_exit);
  if (!is_first) block_until_process_ends();
  disable_offload();
  wait_for_running_task();
}

// It runs after the program's exit handlers, which may call BLAS, and before the drivers' ELF destructors.
[[gnu::destructor]] void finalize_drivers() {
  if (!is_started || is_forked_child) return;
  disable_offload();
  finalizing_thread = gettid();
  wait_for_running_task() ? run_driver_exit_handlers() : discard_driver_exit_handlers();
}

void handle_fork_in_child() {
  disable_offload();
  if (!is_started) return;
  is_forked_child = true;
  discard_driver_exit_handlers();
}

[[gnu::constructor]] void register_fork_handler() { pthread_atfork(nullptr, nullptr, handle_fork_in_child); }

worker_pool& get_driver_thread() {
  if (is_forked_child)
    throw std::runtime_error("OpenCL does not work in a process that was forked after using it");
  is_started = true;
  static auto* const thread = [] {
    auto* const pool = new worker_pool;
    std::atexit(stop_offloading_at_exit);
    return pool;
  }();
  return *thread;
}

}  // namespace

void block_until_process_ends() {
  while (true) pause();
}

std::shared_future<void> submit_driver_task(std::function<void()> task) {
  worker_pool& thread = get_driver_thread();
  ++pending_task_count;
  return thread.submit_task([task = std::move(task), submitter = gettid()] { run_task(task, submitter); });
}

void run_driver_task(const std::function<void()>& task) {
  get_driver_thread();
  if (wait_for_loader_lock(loader_lock_timeout)) return submit_driver_task(task).get();
  // The lock is recursive, and this thread may be its owner.
  ++pending_task_count;
  run_task(task, gettid());
}

bool is_driver_thread_idle() { return pending_task_count == 0; }

}  // namespace gpublas::compat
