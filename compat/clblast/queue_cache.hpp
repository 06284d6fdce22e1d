// Keeps gpublas's state for the raw command queues that CLBlast calls pass.
#pragma once

#include <algorithm>
#include <gpublas/queue.hpp>
#include <list>
#include <mutex>
#include <optional>
#include <utility>

namespace gpublas::compat {

// OpenCL does not report the release of a queue, and its reference count may never show it: on PoCL the
// workspace retains its last event, which retains the queue. So two rules that need no reference count bound
// the memory. They apply only when a new queue is inserted, so they cost a fixed set of queues nothing:
// - A queue that was not used since the previous insertion loses its workspace and kernel objects.
// - Beyond max_queue_count queues, the least recently used is removed.
class queue_cache {
 public:
  static constexpr size_t max_queue_count = 32;

  // The instance is never destroyed, since the driver may be unloaded first.
  static queue_cache& get_instance() {
    static auto* const cache = new queue_cache;
    return *cache;
  }

  queue get_queue(cl_command_queue handle) {
    std::list<entry> removed_entries;  // destroyed after the unlock, since saving programs can take seconds
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(entries_, handle, [](const entry& e) { return e.handle.get(); });
    if (found != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, found);
    } else {
      const queue new_queue(handle);
      evict_entries(removed_entries);
      entries_.push_front({new_queue.command_queue(), new_queue.state().device, new_queue});
    }
    entry& current = entries_.front();
    current.recently_used = true;
    if (!current.state) current.state.emplace(handle);
    return *current.state;
  }

  void clear() {
    std::list<entry> removed_entries;
    const std::scoped_lock lock(mutex_);
    removed_entries.swap(entries_);
  }

 private:
  struct entry {
    boost::compute::command_queue handle;          // retained, so that the driver cannot reuse its address
    std::shared_ptr<detail::device_state> device;  // the context's compiled programs
    std::optional<queue> state;                    // the workspace and kernel objects
    bool recently_used = true;                     // since the last insertion

    // If only this entry retains the queue, the program cannot pass it again.
    bool is_unreachable() const {
      return handle.get_info<cl_uint>(CL_QUEUE_REFERENCE_COUNT) <= (state ? 2U : 1U);
    }
  };

  // Prepares for one insertion. Enqueued commands keep the buffers that they use.
  void evict_entries(std::list<entry>& removed_entries) {
    size_t kept_count = 0;
    for (auto next = entries_.begin(); next != entries_.end();) {
      const auto current = next++;
      if (!std::exchange(current->recently_used, false)) current->state.reset();
      if (current->is_unreachable() || ++kept_count == max_queue_count)
        removed_entries.splice(removed_entries.end(), entries_, current);
    }
  }

  std::mutex mutex_;
  std::list<entry> entries_;  // the most recently used first
};

}  // namespace gpublas::compat
