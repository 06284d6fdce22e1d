#define CL_USE_DEPRECATED_OPENCL_1_2_APIS  // the library creates queues with the OpenCL 1.2 function
#include "fault_injection.hpp"

#include <dlfcn.h>

#include "../../compat/signature.hpp"

namespace {

// Calls the real function unless faulty_calls injects an error. A function that creates an object reports its
// status through its last parameter.
template <auto Function, class... Arguments>
auto call_unless_injected(const char* name, Arguments... arguments) {
  using result = boost::callable_traits::return_type_t<decltype(Function)>;
  static const auto real_function = reinterpret_cast<decltype(Function)>(dlsym(RTLD_NEXT, name));
  const cl_int status = test::faulty_calls::active ? test::faulty_calls::active(name) : CL_SUCCESS;
  if (status == CL_SUCCESS) return real_function(arguments...);
  if constexpr (std::is_pointer_v<result>) {
    *std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...)) = status;
    return result{};
  } else {
    return status;
  }
}

template <auto Function, class Handle>
cl_int query_info(const char* function_name, Handle handle, cl_uint name, size_t capacity, void* result,
                  size_t* size) {
  static const auto real_function = reinterpret_cast<decltype(Function)>(dlsym(RTLD_NEXT, function_name));
  const auto bytes = test::fake_info::active ? test::fake_info::active(handle, name) : std::nullopt;
  if (!bytes) return real_function(handle, name, capacity, result, size);
  if (result != nullptr) bytes->copy(static_cast<char*>(result), capacity);
  if (size != nullptr) *size = bytes->size();
  return CL_SUCCESS;
}

}  // namespace

std::vector<test::kernel_launch> test::record_launches(const gb::queue& q,
                                                       const std::function<void()>& make_calls) {
  std::vector<kernel_launch> launches;
  // command_queue() locks a mutex that the library holds during a launch, so the callback must not call it.
  cl_command_queue observed_queue = q.command_queue().get();
  const launch_observer observer(
      [&](cl_command_queue queue, const bc::kernel& kernel, size_t global_size, size_t local_size) {
        if (queue == observed_queue)
          launches.push_back({kernel.name(), static_cast<index_t>(global_size / local_size),
                              static_cast<index_t>(local_size)});
      });
  make_calls();
  return launches;
}

#define PARAMETER(z, index, function) gpublas::compat::parameter<function, index> p##index
#define INTERPOSE(function, count)                                                    \
  boost::callable_traits::return_type_t<decltype(function)> function(                 \
      BOOST_PP_ENUM(count, PARAMETER, function)) {                                    \
    return call_unless_injected<function>(#function, BOOST_PP_ENUM_PARAMS(count, p)); \
  }

INTERPOSE(clBuildProgram, 6)
INTERPOSE(clCreateBuffer, 5)
INTERPOSE(clCreateKernel, 3)
INTERPOSE(clCreateProgramWithBinary, 7)
INTERPOSE(clEnqueueMarkerWithWaitList, 4)
INTERPOSE(clEnqueueReadBuffer, 9)
INTERPOSE(clFinish, 1)
INTERPOSE(clFlush, 1)
INTERPOSE(clGetCommandQueueInfo, 5)
INTERPOSE(clGetEventInfo, 5)
INTERPOSE(clGetKernelWorkGroupInfo, 6)
INTERPOSE(clGetMemObjectInfo, 5)
INTERPOSE(clGetProgramInfo, 5)
INTERPOSE(clSetKernelArg, 4)
INTERPOSE(clWaitForEvents, 2)
BOOST_COMPUTE_DISABLE_DEPRECATED_DECLARATIONS();
INTERPOSE(clCreateCommandQueue, 4)
BOOST_COMPUTE_ENABLE_DEPRECATED_DECLARATIONS();

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t capacity, void* result,
                       size_t* size) {
  return query_info<clGetDeviceInfo>("clGetDeviceInfo", device, name, capacity, result, size);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t capacity, void* result,
                         size_t* size) {
  return query_info<clGetPlatformInfo>("clGetPlatformInfo", platform, name, capacity, result, size);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id* devices,
                      cl_uint* count) {
  static const auto real_function =
      reinterpret_cast<decltype(&clGetDeviceIDs)>(dlsym(RTLD_NEXT, "clGetDeviceIDs"));
  if (!test::fake_first_device::active) return real_function(platform, type, capacity, devices, count);
  if (devices != nullptr)
    *devices++ = static_cast<cl_device_id>(test::fake_first_device::active()), --capacity;
  const cl_int status = real_function(platform, type, capacity, devices, count);
  if (count != nullptr) ++*count;
  return status;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings,
                                     const size_t* lengths, cl_int* status) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i)
    source += lengths != nullptr ? std::string(strings[i], lengths[i]) : strings[i];
  if (test::faulty_sources::active) test::faulty_sources::active(source);
  const char* source_pointer = source.c_str();
  return call_unless_injected<clCreateProgramWithSource>("clCreateProgramWithSource", context, 1,
                                                         &source_pointer, nullptr, status);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global_size, const size_t* local_size,
                              cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  if (test::launch_observer::active)
    test::launch_observer::active(queue, bc::kernel(kernel), *global_size, *local_size);
  const auto& callback = test::faulty_launches::active;
  const test::launch_fault fault =
      callback ? callback(boost::compute::kernel(kernel), local_size != nullptr ? *local_size : 0)
               : test::launch_fault::none;
  if (fault == test::launch_fault::out_of_resources) return CL_OUT_OF_RESOURCES;
  if (fault == test::launch_fault::invalid_group_size) return CL_INVALID_WORK_GROUP_SIZE;
  if (fault == test::launch_fault::skipped)
    return clEnqueueMarkerWithWaitList(queue, wait_count, wait_list, event);
  return call_unless_injected<clEnqueueNDRangeKernel>("clEnqueueNDRangeKernel", queue, kernel, dimensions,
                                                      offset, global_size, local_size, wait_count, wait_list,
                                                      event);
}
