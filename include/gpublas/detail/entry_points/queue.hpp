// The functions of queue.hpp that belong to the core.
#pragma once

#include "../../queue.hpp"  // NOLINT(misc-header-include-cycle)
#include "../families.hpp"
#include "../runtime/call_context.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): they are inline, or only libgpublas includes this file
namespace gpublas {

GPUBLAS_CORE queue::queue()
    : queue(detail::translate_errors("queue", [] {
        return detail::choose_device(detail::get_environment_variable("GPUBLAS_DEVICE"));
      })) {}

GPUBLAS_CORE queue::queue(const boost::compute::device& device) {
  detail::translate_errors("queue", [&] { attach_state(detail::open_queue(device)); });
}

GPUBLAS_CORE void queue::wrap_command_queue(cl_command_queue handle) {
  if (handle == nullptr) detail::throw_error(errc::invalid_argument, "queue", "the command queue is null");
  detail::translate_errors(
      "queue", [&] { attach_state(detail::get_queue_state(boost::compute::command_queue(handle))); });
}

GPUBLAS_CORE void queue::attach_state(std::shared_ptr<detail::queue_state> state) {
  settings_.state = std::move(state);
  detail::device_state& shared_device = *settings_.state->device;
  const detail::device_properties& properties = shared_device.properties;
  const index_t emulation_limit = properties.cuda_arch >= 80 ? properties.global_memory_bytes / 16 : 0;
  settings_.workspace_limit =
      std::min(std::max(default_workspace_limit, emulation_limit), properties.max_buffer_bytes);
  const std::lock_guard<std::mutex> lock(shared_device.tuning_mutex);
  if (!shared_device.default_tuning)
    shared_device.default_tuning =
        tuning(gpublas::tuning::load_if_exists(gpublas::tuning::default_file())).settings_.tuning;
  settings_.tuning = shared_device.default_tuning;
}

GPUBLAS_CORE queue queue::workspace_limit(index_t bytes) const {
  if (bytes < 0) detail::throw_error(errc::invalid_argument, "workspace_limit", bytes, " bytes is negative");
  queue copy = *this;
  copy.settings_.workspace_limit = std::min(bytes, get_state().device->properties.max_buffer_bytes);
  return copy;
}

GPUBLAS_CORE queue queue::tuning(const gpublas::tuning& entries) const {
  queue copy = *this;
  copy.settings_.tuning =
      std::make_shared<const detail::tuning_table>(detail::translate_errors("tuning", [&] {
        return detail::make_tuning_table(entries, device().name(), get_state().device->properties);
      }));
  return copy;
}

GPUBLAS_CORE const boost::compute::context& queue::context() const { return get_state().device->context; }
GPUBLAS_CORE const boost::compute::device& queue::device() const { return get_state().device->device; }

GPUBLAS_CORE boost::compute::command_queue& queue::command_queue() const {
  if (!get_state().has_command_queue())
    detail::throw_error(errc::wrong_context, "command_queue", "a CUDA stream has no OpenCL command queue");
  const std::lock_guard<std::mutex> lock(get_state().mutex);
  get_state().enqueue_pending_marker();
  return get_state().queue;
}

GPUBLAS_CORE void queue::finish() const {
  detail::translate_errors("finish", [&] {
    if (get_state().has_command_queue()) detail::check_status(clFinish(get_state().queue));
    if (get_state().stream && !get_state().is_dry_run) get_state().stream->finish();
  });
}

GPUBLAS_CORE queue queue::clone_on_new_command_queue() const {
  queue copy = *this;
  copy.settings_.state = detail::translate_errors("queue", [&] {
    const detail::queue_state& original = get_state();
    if (!original.has_command_queue())
      return std::make_shared<detail::queue_state>(original.stream, original.device);
    auto state = std::make_shared<detail::queue_state>(detail::create_command_queue(*original.device),
                                                       original.device);
    state->stream = original.stream;
    return state;
  });
  copy.settings_.dependencies.clear();
  copy.settings_.stream_dependencies.clear();
  return copy;
}

GPUBLAS_CORE void queue::add_dependency(cl_event handle) {
  if (handle == nullptr) detail::throw_error(errc::invalid_argument, "after", "an event is null");
  if (!get_state().has_command_queue())
    detail::throw_error(errc::wrong_context, "after", "an event is OpenCL's, and the queue is a CUDA stream");
  detail::translate_errors("after", [&] {
    const boost::compute::event dependency(handle);
    if (dependency.get_info<cl_context>(CL_EVENT_CONTEXT) != context().get())
      detail::throw_error(errc::wrong_context, "after", "an event belongs to another context than the queue");
    detail::flush_event_queue(dependency, get_state().queue);
    settings_.dependencies.insert(dependency);
  });
}

GPUBLAS_CORE void queue::add_dependency(std::shared_ptr<const detail::stream_event> dependency) {
  if (!get_state().stream)
    detail::throw_error(errc::wrong_context, "after",
                        "an event is CUDA's, and the queue is an OpenCL command queue");
  settings_.stream_dependencies.push_back(std::move(dependency));
}

template <class Call>
event detail::run_call(const queue& q, const Call& call, call_scope& scope) {
  return {execute_call(
              q.get_settings(), call.routine, call.get_type(),
              [&](call_context& context) { append_call(context, call); },
              [&](auto& executor) { return executor.get_completion_event(scope.get_marker()); }),
          q.get_settings().state, scope};
}

template <class Call>
detail::host_value detail::run_call_to_host(const queue& q, const Call& call) {
  if (const queue_state& state = q.get_state(); state.stream && !state.is_dry_run)
    translate_errors(call.routine, [&] { state.stream->check_can_wait(); });
  host_result result;
  execute_call(
      q.get_settings(), call.routine, call.get_type(),
      [&](call_context& context) { append_call(context, call); },
      [&](auto& executor) { executor.enqueue_host_read(result); });
  return translate_errors(call.routine, [&] { return result.wait_for_value(); });
}

}  // namespace gpublas
// NOLINTEND(misc-definitions-in-headers)
