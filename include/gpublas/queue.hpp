// A cheap handle to a command queue, with the settings of the calls made through it.
#pragma once

#include <array>
#include <cstring>
#include <initializer_list>

#include "event.hpp"
#include "tuning.hpp"

namespace gpublas {

// A queue on a GPU with tensor cores starts with a sixteenth of the device's memory instead, if that is more.
inline constexpr index_t default_workspace_limit = index_t{1} << 30;

class queue {
 public:
  // A new queue on the device that GPUBLAS_DEVICE names, or else on the best one.
  GPUBLAS_CORE queue();

  // A new queue on `device`.
  GPUBLAS_CORE explicit queue(const boost::compute::device& device);

  // Wraps a cl_command_queue, a boost::compute::command_queue or a cl::CommandQueue.
  template <class Queue, class = std::enable_if_t<detail::wraps<Queue, cl_command_queue>>>
  explicit queue(const Queue& existing) {
    wrap_command_queue(detail::native<Queue>::get(existing));
  }

  // With cuda.hpp, wraps a cudaStream_t or CUstream. The stream must exist whenever a call uses it.
  template <class Stream, class = decltype(&detail::stream_handle<Stream>::open_queue), class = void>
  explicit queue(Stream stream) {
    attach_state(detail::stream_handle<Stream>::open_queue(stream));
  }

  // A copy whose calls also wait for `events`, which are events or containers of them.
  template <class... Events>
  [[nodiscard]] queue after(const Events&... events) const {
    queue copy = *this;
    (copy.add_dependencies(events), ...);
    return copy;
  }
  [[nodiscard]] queue after(std::initializer_list<boost::compute::event> events) const {
    return after<decltype(events)>(events);
  }

  template <class Event, class = std::enable_if_t<std::is_same_v<Event, event>>>
  [[nodiscard]] queue after(std::initializer_list<Event> events) const {
    return after<decltype(events)>(events);
  }

  // A copy whose calls use the math mode `mode`.
  [[nodiscard]] queue math(gpublas::math mode) const {
    queue copy = *this;
    copy.settings_.math_mode = mode;
    return copy;
  }

  // A copy whose calls use at most `bytes` of scratch memory on the device.
  [[nodiscard]] GPUBLAS_CORE queue workspace_limit(index_t bytes) const;

  // A copy whose kernels take their parameters from `entries`, instead of from the default tuning file.
  [[nodiscard]] GPUBLAS_CORE queue tuning(const gpublas::tuning& entries) const;

  gpublas::math math() const { return settings_.math_mode; }
  index_t workspace_limit() const { return settings_.workspace_limit; }

  GPUBLAS_CORE const boost::compute::context& context() const;
  GPUBLAS_CORE const boost::compute::device& device() const;
  // Throws errc::wrong_context if the queue is a CUDA stream.
  GPUBLAS_CORE boost::compute::command_queue& command_queue() const;
  operator boost::compute::command_queue&() const { return command_queue(); }

  // Waits for everything that is enqueued.
  GPUBLAS_CORE void finish() const;

  // The rest is for the library's own use.
  queue(std::in_place_t, std::shared_ptr<detail::queue_state> state) { attach_state(std::move(state)); }
  const detail::call_settings& get_settings() const { return settings_; }
  detail::queue_state& get_state() const { return *settings_.state; }
  // The same settings on a new command queue, with no dependencies. A CUDA stream is shared instead.
  GPUBLAS_CORE queue clone_on_new_command_queue() const;

 private:
  template <class Events>
  void add_dependencies(const Events& events) {
    if constexpr (std::is_same_v<Events, event>) {
      events.get_event_on_stream() ? add_dependency(events.get_event_on_stream())
                                   : add_dependency(events.get());
    } else if constexpr (detail::wraps<Events, cl_event>) {
      add_dependency(detail::native<Events>::get(events));
    } else if constexpr (std::is_pointer_v<Events>) {
      add_dependency(detail::stream_handle<Events>::wrap_event(events));
    } else {
      for (const auto& element : events) add_dependencies(element);
    }
  }

  GPUBLAS_CORE void add_dependency(cl_event handle);
  GPUBLAS_CORE void add_dependency(std::shared_ptr<const detail::stream_event> dependency);
  GPUBLAS_CORE void wrap_command_queue(cl_command_queue handle);
  GPUBLAS_CORE void attach_state(std::shared_ptr<detail::queue_state> state);

  detail::call_settings settings_;
};

namespace detail {

// Every routine describes its call in a struct without types, and passes that here. `Call` has the member
// `routine` and the function get_type(), and its driver defines append_call(call_context&, const Call&).
template <class Call>
event run_call(const queue& q, const Call& call, call_scope& scope);

// The same for a call that leaves a scalar at host_result_offset. It waits, and returns the bytes there.
template <class Call>
host_value run_call_to_host(const queue& q, const Call& call);

template <class Result, class Call>
Result compute_host_result(const queue& q, const Call& call) {
  const host_value bytes = run_call_to_host(q, call);
  Result result{};
  static_assert(sizeof result <= sizeof bytes);
  std::memcpy(static_cast<void*>(&result), bytes.data(), sizeof result);
  return result;
}

}  // namespace detail
}  // namespace gpublas

#ifndef GPUBLAS_SEPARATE_COMPILATION
#include "detail/entry_points/queue.hpp"
#endif
