// An OpenCL driver with no platform, which changes process-wide state as it loads, also from a thread of its
// own.
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

namespace {

void change_process_state() {
  std::signal(SIGUSR1, SIG_IGN);
  struct sigaction action{};
  action.sa_handler = SIG_IGN;
  sigaction(SIGUSR2, &action, nullptr);
  sigaction(SIGFPE, &action, nullptr);
  static char assignment[] = "PUT_BY_DRIVER=1";
  putenv(assignment);
  setenv("SET_BY_DRIVER", "2", 1);
  unsetenv("PATH");
}

bool has_value(const char* name, std::string_view expected) {
  const char* value = std::getenv(name);
  return value != nullptr && value == expected;
}

std::atomic<bool> is_finalized{false};

// The ICD loader unloads this library, so its destructor must not be left for exit().
const struct driver_lifetime {
  driver_lifetime() noexcept {
    change_process_state();
    std::thread(change_process_state).join();
    if (has_value("PUT_BY_DRIVER", "1") && has_value("SET_BY_DRIVER", "2") && std::getenv("PATH") == nullptr)
      std::fputs("driver: it reads its own variables\n", stderr);
  }
  ~driver_lifetime() {
    is_finalized = true;
    std::fputs("driver: it is finalized\n", stderr);
  }
} lifetime;

// Like a real driver, it crashes if exit() destroys its static objects during its start-up.
const struct slow_start {
  slow_start() noexcept {
    if (const char* milliseconds = std::getenv("DRIVER_START_MILLISECONDS"))
      std::this_thread::sleep_for(std::chrono::milliseconds(std::stoi(milliseconds)));
    if (is_finalized) std::abort();
  }
} start;

}  // namespace
