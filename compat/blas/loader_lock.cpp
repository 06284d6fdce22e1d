#include "loader_lock.hpp"

#include <dlfcn.h>

#include <mutex>
#include <thread>

#include "elf_object.hpp"
#include "worker_pool.hpp"

namespace gpublas::compat {
namespace {

struct lock_probe {
  worker_pool thread;
  std::mutex mutex;  // guards the following members
  unsigned long long load_count = 0;
  std::chrono::steady_clock::time_point start_time;
  std::shared_future<void> completion;
};

void acquire_and_release_loader_lock() {
  Dl_info info;
  dladdr(reinterpret_cast<void*>(&wait_for_loader_lock), &info);
}

}  // namespace

bool wait_for_loader_lock(std::chrono::milliseconds timeout) {
  static auto* const probe = new lock_probe;
  const unsigned long long load_count = get_load_count();
  std::unique_lock lock(probe->mutex);
  if (probe->load_count < load_count) {
    probe->completion = probe->thread.submit_task(acquire_and_release_loader_lock);
    probe->load_count = load_count;
    probe->start_time = std::chrono::steady_clock::now();
  }
  const std::shared_future<void> completion = probe->completion;
  const auto deadline = probe->start_time + timeout;
  lock.unlock();
  return completion.wait_until(deadline) == std::future_status::ready;
}

// The lock is recursive, so only its owner can keep acquiring it while the probe stays blocked.
bool owns_loader_lock() {
  constexpr std::chrono::milliseconds poll_interval{2};
  for (auto remaining = loader_lock_timeout; remaining.count() > 0; remaining -= poll_interval) {
    acquire_and_release_loader_lock();
    if (wait_for_loader_lock(poll_interval)) return false;
    std::this_thread::sleep_for(poll_interval);
  }
  return true;
}

}  // namespace gpublas::compat
