// Finds the OpenCL device that compiles and tests the kernels of a CUDA device.
#pragma once

#include <cstring>

#include "../runtime/opencl.hpp"
#include "driver.hpp"

namespace gpublas::detail {

// Containers have NVIDIA's OpenCL library without the ICD file that registers it. So this takes the platform
// from the library itself, and the ICD loader dispatches on its objects as on any others.
inline bc::platform get_nvidia_platform() {
  static const cl_platform_id platform = [] {  // NOLINT(misc-misplaced-const)
    const auto get_extension_function = reinterpret_cast<void*(CL_API_CALL*)(const char*)>(
        driver_library("libnvidia-opencl.so.1").get_symbol("clGetExtensionFunctionAddress"));
    const auto get_platforms =
        reinterpret_cast<decltype(&clGetPlatformIDs)>(get_extension_function("clIcdGetPlatformIDsKHR"));
    cl_platform_id first = nullptr;
    if (get_platforms == nullptr || get_platforms(1, &first, nullptr) != CL_SUCCESS)
      throw stream_error(errc::no_device, "libnvidia-opencl.so.1 has no platform");
    return first;
  }();
  return bc::platform(platform);
}

// The two APIs may number their devices differently, so they are matched by UUID.
inline bc::device find_opencl_device(CUdevice cuda_device) {
  constexpr cl_device_info uuid_query = 0x106A;  // CL_DEVICE_UUID_KHR
  CUuuid expected{};
  get_cuda_driver().get_device_uuid(&expected, cuda_device);
  for (const bc::device& device : get_nvidia_platform().devices())
    if (CUuuid actual{};
        clGetDeviceInfo(device.id(), uuid_query, sizeof actual, &actual, nullptr) == CL_SUCCESS &&
        std::memcmp(&actual, &expected, sizeof actual) == 0)
      return device;
  throw stream_error(errc::no_device, "NVIDIA's OpenCL driver does not list CUDA device ", cuda_device);
}

}  // namespace gpublas::detail
