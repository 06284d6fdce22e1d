// The functions of event.hpp that belong to the core.
#pragma once

#include "../../event.hpp"  // NOLINT(misc-header-include-cycle)
#include "../runtime/state.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): they are inline, or only libgpublas includes this file
namespace gpublas {

GPUBLAS_CORE void detail::call_scope::release_marker() noexcept {
  const std::shared_ptr<queue_state> queue = std::move(queue_);
  const std::lock_guard<std::mutex> lock(queue->mutex);
  if (queue->pending_marker == &marker_) {
    if (result_ != nullptr) queue->enqueue_pending_marker();
    queue->pending_marker = nullptr;
  }
  if (result_ == nullptr) return;
  result_->handle_ = std::move(marker_.event);
  result_->event_on_stream_ = std::move(marker_.event_on_stream);
  result_->status_ = marker_.status;
  result_->detach_from_scope();
}

GPUBLAS_CORE const std::shared_ptr<const detail::stream_event>& event::get_event_on_stream() const {
  if (scope_ != nullptr) scope_->release_marker();
  detail::translate_errors("event", [&] { detail::check_status(status_); });
  return event_on_stream_;
}

GPUBLAS_CORE const boost::compute::event& event::native() const {
  if (get_event_on_stream())
    detail::throw_error(errc::wrong_context, "event", "a call on a CUDA stream has no OpenCL event");
  return handle_;
}

GPUBLAS_CORE void event::wait() const {
  detail::translate_errors("wait",
                           [&] { get_event_on_stream() ? event_on_stream_->wait() : handle_.wait(); });
}

GPUBLAS_CORE cl_int event::status() const {
  return detail::translate_errors("status", [&]() -> cl_int {
    if (get_event_on_stream()) return event_on_stream_->is_complete() ? CL_COMPLETE : CL_SUBMITTED;
    detail::flush_event_queue(native());
    return native().status();
  });
}

}  // namespace gpublas
// NOLINTEND(misc-definitions-in-headers)
