#include "interposers.hpp"

#include <dlfcn.h>

using namespace test;

extern "C" {
void xerbla_(const char* routine, const int* position, size_t length) {
  reported_error = {{routine, length}, *position};
}
void cblas_xerbla(int position, const char* routine, const char*, ...) {
  reported_error = {routine, position};
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void* destination, cl_uint wait_count, const cl_event* wait_list,
                           cl_event* event) {
  static auto* const original =
      reinterpret_cast<decltype(&clEnqueueReadBuffer)>(dlsym(RTLD_NEXT, "clEnqueueReadBuffer"));
  if (read_count++ == failing_read_index) return CL_OUT_OF_RESOURCES;
  return original(queue, buffer, blocking, offset, size, destination, wait_count, wait_list, event);
}

// Simulates a kernel that fails during execution: it writes nothing, and only its event has the error.
cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
  static auto* const original =
      reinterpret_cast<decltype(&clWaitForEvents)>(dlsym(RTLD_NEXT, "clWaitForEvents"));
  return events[0] == failed_event ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : original(count, events);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint wait_count, const cl_event* wait_list,
                                   cl_event* event) {
  static auto* const original = reinterpret_cast<decltype(&clEnqueueMarkerWithWaitList)>(
      dlsym(RTLD_NEXT, "clEnqueueMarkerWithWaitList"));
  const cl_int status = original(queue, wait_count, wait_list, event);
  if (are_kernels_failing.exchange(false)) {
    clRetainEvent(*event);  // keeps its handle unique
    failed_event = *event;
  }
  return status;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimension_count,
                              const size_t* offset, const size_t* global_size, const size_t* local_size,
                              cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  static auto* const original =
      reinterpret_cast<decltype(&clEnqueueNDRangeKernel)>(dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel"));
  if (!are_kernels_failing)
    return original(queue, kernel, dimension_count, offset, global_size, local_size, wait_count, wait_list,
                    event);
  return event != nullptr ? clEnqueueMarkerWithWaitList(queue, wait_count, wait_list, event) : CL_SUCCESS;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host_pointer,
                      cl_int* status) {
  static auto* const original =
      reinterpret_cast<decltype(&clCreateBuffer)>(dlsym(RTLD_NEXT, "clCreateBuffer"));
  if ((flags & CL_MEM_ALLOC_HOST_PTR) == 0) max_buffer_bytes = std::max(max_buffer_bytes.load(), size);
  return original(context, flags, size, host_pointer, status);
}
}
