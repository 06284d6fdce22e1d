// Counts the bytes of OpenCL buffers on any driver, by interposing clCreateBuffer. Include it in one file
// only.
#pragma once

#include <dlfcn.h>

#include <atomic>
#include <gpublas/detail/opencl.hpp>

namespace test {

inline std::atomic<size_t> allocated_buffer_bytes = 0;  // of all buffers so far
inline std::atomic<size_t> live_buffer_bytes = 0;       // of those that the driver has not destroyed

}  // namespace test

// NOLINTNEXTLINE(misc-definitions-in-headers): it must replace the loader's symbol
cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host_ptr,
                      cl_int* errcode_ret) {
  static const auto create_buffer =
      reinterpret_cast<decltype(&clCreateBuffer)>(dlsym(RTLD_NEXT, "clCreateBuffer"));
  cl_mem buffer = create_buffer(context, flags, size, host_ptr, errcode_ret);
  if (buffer == nullptr) return nullptr;
  test::allocated_buffer_bytes += size;
  test::live_buffer_bytes += size;
  boost::compute::buffer(buffer).set_destructor_callback([size] { test::live_buffer_bytes -= size; });
  return buffer;
}
