// The counterpart of opencl_executor for a queue that has a stream_executor.
#pragma once

#include <mutex>

#include "host_result.hpp"
#include "state.hpp"

namespace gpublas::detail {

// Holds the locks of the queue and of its stream, so that the launches of one call are consecutive.
class stream_submission {
 public:
  stream_submission(const call_settings& settings, const command_list& commands)
      : state_(*settings.state), state_lock_(state_.mutex), stream_lock_(state_.stream->mutex) {
    state_.enqueue_pending_marker();
    if (state_.is_dry_run) {
      state_.stream->load_kernels(commands);
    } else {
      state_.stream->enqueue_launches(commands, settings);
    }
  }

  void enqueue_host_read(host_result& result) {
    if (!state_.is_dry_run) result.pending_stream_read = state_.stream->enqueue_host_read();
  }

  // Always null: `marker` gets the event.
  bc::event get_completion_event(deferred_marker* marker) {
    state_.pending_marker = marker;
    if (!state_.stream->can_defer_events()) state_.enqueue_pending_marker();
    return {};
  }

 private:
  queue_state& state_;
  std::lock_guard<std::mutex> state_lock_, stream_lock_;
};

}  // namespace gpublas::detail
