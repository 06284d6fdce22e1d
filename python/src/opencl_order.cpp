#include "opencl_order.hpp"

#include <CL/cl.h>

#include "errors.hpp"

namespace gpublas::python {
namespace {

void check_opencl_status(cl_int status) {
  if (status != CL_SUCCESS)
    throw call_error(error_kind::runtime, "gpublas: OpenCL returned the error ", status);
}

template <class Value, class Function, class Handle>
Value query_info(Function get_info, Handle handle, cl_uint name) {
  Value value{};
  check_opencl_status(get_info(handle, name, sizeof(Value[1]), static_cast<void*>(&value), nullptr));
  return value;
}

}  // namespace

bool is_in_context(const library_array& operand, cl_command_queue command_queue) {
  auto* const buffer = static_cast<cl_mem>(operand.view.base);
  return operand.command_queue == command_queue || buffer == nullptr ||
         query_info<cl_context>(clGetMemObjectInfo, buffer, CL_MEM_CONTEXT) ==
             query_info<cl_context>(clGetCommandQueueInfo, command_queue, CL_QUEUE_CONTEXT);
}

opencl_order::opencl_order(cl_command_queue command_queue)
    : command_queue_(command_queue),
      queue_(get_opencl_queue(command_queue)),
      is_in_order_((query_info<cl_command_queue_properties>(clGetCommandQueueInfo, command_queue,
                                                            CL_QUEUE_PROPERTIES) &
                    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0),
      needs_retention_(!is_in_order_) {}

void opencl_order::wait_for_array(const library_array& operand) {
  for (const nb::handle object : operand.events) {
    auto* const event = to_pointer<_cl_event>(object.attr("int_ptr"));
    if (!is_in_order_ ||
        query_info<cl_command_queue>(clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE) != command_queue_)
      add_dependency(event);
  }
  auto* const buffer = static_cast<cl_mem>(operand.view.base);
  needs_retention_ |=
      operand.command_queue != command_queue_ ||
      (buffer != nullptr &&
       (query_info<cl_mem_flags>(clGetMemObjectInfo, buffer, CL_MEM_FLAGS) & CL_MEM_USE_HOST_PTR) != 0);
  if (operand.command_queue == nullptr || operand.command_queue == command_queue_) return;
  cl_event marker = nullptr;
  check_opencl_status(clEnqueueMarkerWithWaitList(operand.command_queue, 0, nullptr, &marker));
  const std::unique_ptr<_cl_event, decltype(&clReleaseEvent)> owner(marker, clReleaseEvent);
  add_dependency(marker);
}

void opencl_order::record_step(gpublas_event* done) {
  if (done == nullptr) return;
  last_event_.reset(done);
  if (!is_in_order_) add_dependency(get_last_event());
}

cl_event opencl_order::get_last_event() const {
  cl_event event = nullptr;
  if (last_event_) check_status(gpublas_get_opencl_event(last_event_.get(), &event));
  return event;
}

// The cached handle is shared between calls, so dependencies go to a copy.
void opencl_order::add_dependency(cl_event dependency) {
  if (!std::exchange(is_queue_copied_, true)) {
    gpublas_queue* copy = nullptr;
    check_status(gpublas_copy_queue(queue_.get(), &copy));
    queue_.reset(copy, gpublas_release_queue);
  }
  check_status(gpublas_add_opencl_dependency(queue_.get(), dependency));
}

}  // namespace gpublas::python
