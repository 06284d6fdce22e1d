// Keeps OpenCL drivers from changing process-wide state. On an isolated thread, and on every thread that it
// creates:
// - sigaction and signal report the current disposition and install nothing,
// - setenv, putenv and unsetenv change a private overlay, which getenv reads first,
// - exit handlers and static destructors are deferred until run_driver_exit_handlers,
// - the floating-point environment is the default one.
// Restoring this state after each driver call would race with the program's own threads. So the first
// isolation redirects those C library functions to wrappers, which pass through on all other threads.
#pragma once

#include <cfenv>

namespace gpublas::compat {

// Isolates the current thread for its lifetime. At most one may exist at a time.
class isolation_scope {
 public:
  // Throws std::system_error if the functions cannot be redirected.
  isolation_scope();
  isolation_scope(const isolation_scope&) = delete;
  isolation_scope& operator=(const isolation_scope&) = delete;
  ~isolation_scope();

 private:
  std::fenv_t saved_float_environment_{};
};

bool is_current_thread_isolated();

// Runs the deferred handlers in reverse order of registration. No driver call may be in progress.
void run_driver_exit_handlers();
// The deferred handlers will never run. It takes no lock, so a forked child may call it.
void discard_driver_exit_handlers();

}  // namespace gpublas::compat
