// What a routine returns: an event that completes when all of the call's work has.
#pragma once

#include <memory>
#include <utility>

#include "detail/runtime/call_settings.hpp"

namespace gpublas {

class event;

namespace detail {

// On NVIDIA an OpenCL event costs half as much as a launch, and most callers discard theirs. So every routine
// takes one of these as a default argument. It is destroyed at the end of the caller's statement, just after
// a discarded result. If the result still exists then, or at the queue's next use, a marker becomes its
// event.
class call_scope {
 public:
  call_scope() = default;
  call_scope(const call_scope&) = delete;
  call_scope& operator=(const call_scope&) = delete;
  ~call_scope() {
    if (queue_) release_marker();
  }

  deferred_marker* get_marker() { return &marker_; }

 private:
  friend class gpublas::event;

  // Gives the marker to the result, if that still exists, and detaches from it and from the queue.
  GPUBLAS_CORE void release_marker() noexcept;

  deferred_marker marker_;
  const event* result_ = nullptr;
  std::shared_ptr<queue_state> queue_;
};

}  // namespace detail

class event {
 public:
  event() = default;
  event(const event& other) { *this = other; }
  event& operator=(const event& other) {
    if (this == &other) return *this;
    detach_from_scope();
    event_on_stream_ = other.get_event_on_stream();
    handle_ = other.handle_;
    status_ = CL_SUCCESS;
    return *this;
  }
  ~event() { detach_from_scope(); }

  // For the library's own use. `completion` is null if the call has deferred its event to `scope`.
  event(boost::compute::event completion, const std::shared_ptr<detail::queue_state>& queue,
        detail::call_scope& scope)
      : handle_(std::move(completion)) {
    if (handle_.get() != nullptr) return;
    scope_ = &scope;
    scope.result_ = this;
    scope.queue_ = queue;
  }

  // For the library's own use. Null unless the call ran on a CUDA stream.
  GPUBLAS_CORE const std::shared_ptr<const detail::stream_event>& get_event_on_stream() const;

  // These four throw errc::wrong_context if the call ran on a CUDA stream.
  GPUBLAS_CORE const boost::compute::event& native() const;
  operator const boost::compute::event&() const { return native(); }
  operator boost::compute::wait_list() const { return native(); }
  cl_event get() const { return native().get(); }

  GPUBLAS_CORE void wait() const;
  // CL_QUEUED, CL_SUBMITTED, CL_RUNNING, CL_COMPLETE or a negative error code. Polling it makes progress.
  GPUBLAS_CORE cl_int status() const;

 private:
  friend class detail::call_scope;

  void detach_from_scope() const noexcept {
    if (scope_ != nullptr) std::exchange(scope_, nullptr)->result_ = nullptr;
  }

  mutable boost::compute::event handle_;
  mutable std::shared_ptr<const detail::stream_event> event_on_stream_;
  mutable detail::call_scope* scope_ = nullptr;
  mutable cl_int status_ = CL_SUCCESS;  // of enqueuing the marker
};

template <>
struct detail::native<event> {
  static cl_event get(const event& completion) { return completion.get(); }
};

}  // namespace gpublas

#ifndef GPUBLAS_SEPARATE_COMPILATION
#include "detail/entry_points/event.hpp"
#endif
