// Boost.Compute, and the raw handle inside each kind of OpenCL object that users pass.
#pragma once

// OpenCL-CLHPP does not compile against a lower target. The library itself calls only OpenCL 1.2.
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif

#include <boost/compute/buffer.hpp>
#include <boost/compute/command_queue.hpp>
#include <boost/compute/kernel.hpp>
#include <boost/compute/platform.hpp>
#include <boost/compute/program.hpp>
#include <type_traits>
#include <vector>

#include "../../error.hpp"

// CLBlast 1.7's header sets the target to 110, which hides these two functions of OpenCL 1.2.
#ifndef CL_VERSION_1_1
#error "gpublas needs CL_TARGET_OPENCL_VERSION to be 110 or higher, or undefined"
#elif !defined(CL_VERSION_1_2)
extern "C" {
CL_API_ENTRY cl_int CL_API_CALL clEnqueueMarkerWithWaitList(cl_command_queue, cl_uint, const cl_event*,
                                                            cl_event*);
CL_API_ENTRY cl_int CL_API_CALL clEnqueueFillBuffer(cl_command_queue, cl_mem, const void*, size_t, size_t,
                                                    size_t, cl_uint, const cl_event*, cl_event*);
}
#endif

namespace gpublas::detail {

namespace bc = boost::compute;

// Raw handles stand for themselves and Boost.Compute objects have get(). clhpp.hpp adds CLHPP's.
template <class Object, class = void>
struct native {};
template <class Object>
struct native<Object*> {
  static Object* get(Object* handle) { return handle; }
};
template <class Object>
struct native<Object, std::enable_if_t<std::is_base_of_v<bc::memory_object, Object> ||
                                       std::is_base_of_v<bc::command_queue, Object> ||
                                       std::is_base_of_v<bc::event, Object>>> {
  static auto get(const Object& object) { return object.get(); }
};

template <class Object, class Handle, class = void>
inline constexpr bool wraps = false;
template <class Object, class Handle>
inline constexpr bool wraps<Object, Handle, std::void_t<decltype(&native<Object>::get)>> =
    std::is_same_v<decltype(native<Object>::get(std::declval<Object>())), Handle>;

inline void check_status(cl_int status) {
  if (status != CL_SUCCESS) throw bc::opencl_error(status);
}

// A new buffer with a copy of `values`, made without a queue.
template <class Value>
bc::buffer create_buffer_from(const bc::context& context, const std::vector<Value>& values) {
  return {context, values.size() * sizeof(Value), CL_MEM_COPY_HOST_PTR, const_cast<Value*>(values.data())};
}

// Submits the command of `event` to its device, unless it is on the queue `except`. A queued command need
// never start without that. The queue of a command that has left CL_QUEUED may have been released.
inline void flush_event_queue(const bc::event& event, cl_command_queue except = nullptr) {
  if (event.status() != CL_QUEUED) return;
  auto* owner = event.get_info<cl_command_queue>(CL_EVENT_COMMAND_QUEUE);
  if (owner != nullptr && owner != except) check_status(clFlush(owner));
}

// Calls `body`, so that a failed driver call reaches the user as gpublas::error.
template <class Body>
auto translate_errors(const char* routine, Body&& body) {
  try {
    return body();
  } catch (const bc::opencl_error& failure) {
    throw error(
        errc::opencl,
        format_text("gpublas::", routine, ": OpenCL error ", failure.error_code(), ", ", failure.what()),
        failure.error_code());
  } catch (const stream_error& failure) {
    throw_error(failure.code(), routine, failure.what());
  }
}

}  // namespace gpublas::detail
