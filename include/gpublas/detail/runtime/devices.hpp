// Finding devices and querying their properties.
#pragma once

#include <algorithm>
#include <array>
#include <sstream>
#include <string>
#include <vector>

#include "../core/device_properties.hpp"
#include "../support/float_bits.hpp"
#include "../support/log.hpp"
#include "../support/strings.hpp"
#include "opencl.hpp"

namespace gpublas::detail {

// Oclgrind reports every type at once, and is treated as a GPU.
inline bool is_gpu(const bc::device& device) { return (device.type() & CL_DEVICE_TYPE_GPU) != 0; }

// Why the library cannot run on `device`, or an empty string if it can.
inline std::string find_missing_requirement(const bc::device& device) {
  // The platform's version may be higher.
  if (!device.check_version(1, 2)) return format_text("has ", device.version(), ", and OpenCL 1.2 is needed");
  if (device.get_info<cl_bool>(CL_DEVICE_AVAILABLE) == CL_FALSE) return "is not available";
  return device.get_info<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE ? "has no OpenCL C compiler" : "";
}

// 1204 for the platform version "OpenCL 3.0 CUDA 12.4.131", and 0 for a platform that is not NVIDIA's.
inline int parse_cuda_version(const std::string& platform_version) {
  std::istringstream fields(platform_version);
  std::string api, api_version, vendor;
  int major_version = 0, minor_version = 0;
  char separator = 0;
  fields >> api >> api_version >> vendor >> major_version >> separator >> minor_version;
  return vendor == "CUDA" && fields ? 100 * major_version + minor_version : 0;
}

inline device_properties query_device_properties(const bc::device& device) {
  if (const std::string missing = find_missing_requirement(device); !missing.empty())
    throw_error(errc::unsupported, "queue", device.name(), ' ', missing);
  const std::string extensions = ' ' + device.get_info<std::string>(CL_DEVICE_EXTENSIONS) + ' ';
  const auto has_extension = [&](const char* name) {
    return extensions.find(format_text(' ', name, ' ')) != std::string::npos;
  };
  device_properties properties;
  properties.is_cpu = !is_gpu(device) && (device.type() & CL_DEVICE_TYPE_CPU) != 0;
  properties.is_oclgrind = device.vendor() == "Oclgrind";
  properties.defers_code_generation =
      device.platform().name() == "Portable Computing Language" || device.name().rfind("Mali", 0) == 0;
  properties.has_fp64 = has_extension("cl_khr_fp64");
  properties.compute_units = static_cast<int>(device.compute_units());
  properties.clock_ghz = std::max(device.clock_frequency() * 1e-3, 0.5);  // some drivers report 0 or 1 MHz
  properties.float_vector_width =
      static_cast<int>(device.get_info<cl_uint>(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT));
  properties.max_work_group_size =
      static_cast<int>(std::min(device.max_work_group_size(),
                                device.get_info<std::vector<size_t>>(CL_DEVICE_MAX_WORK_ITEM_SIZES).at(0)));
  properties.local_memory_bytes = static_cast<index_t>(device.local_memory_size());
  properties.cache_bytes = static_cast<index_t>(device.get_info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE));
  properties.global_memory_bytes = static_cast<index_t>(device.global_memory_size());
  properties.max_buffer_bytes = static_cast<index_t>(device.max_memory_alloc_size());
  // PoCL's CUDA device has the extension too, but none of the build options or limits of NVIDIA's driver.
  if (has_extension("cl_nv_device_attribute_query") && device.platform().name() == "NVIDIA CUDA") {
    properties.cuda_version = parse_cuda_version(device.platform().version());
    properties.has_costly_events = true;
    constexpr cl_device_info major_query = 0x4000, minor_query = 0x4001;
    properties.cuda_arch =
        static_cast<int>(device.get_info<cl_uint>(major_query) * 10 + device.get_info<cl_uint>(minor_query));
  }
  return properties;
}

inline std::vector<bc::device> get_all_devices() {
  const default_float_environment float_environment;
  cl_uint count = 0;
  clGetPlatformIDs(0, nullptr, &count);  // fails, and leaves 0, when no driver is installed
  std::vector<cl_platform_id> platforms(count);
  if (count > 0) check_status(clGetPlatformIDs(count, platforms.data(), nullptr));
  std::vector<bc::device> devices;
  for (cl_platform_id platform : platforms) {
    try {
      for (bc::device& device : bc::platform(platform).devices()) devices.push_back(std::move(device));
    } catch (const bc::opencl_error& failure) {
      write_log("ignoring a platform that cannot list its devices: ", failure.what());
    }
  }
  return devices;
}

// `selector` is an index, part of a name, or empty for the best device. Three or more digits are part of a
// name.
inline bc::device choose_device(const std::string& selector) {
  const std::vector<bc::device> devices = get_all_devices();
  if (devices.empty())
    throw_error(errc::no_device, "queue",
                "no OpenCL device found. Install your GPU vendor's OpenCL driver, or PoCL to run on the CPU "
                "(Debian and Ubuntu: apt install pocl-opencl-icd)");
  if (selector.empty()) {
    const auto get_rank = [](const bc::device& device) {
      const bool is_discrete = device.get_info<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_FALSE;
      return std::array<index_t, 4>{find_missing_requirement(device).empty(), is_gpu(device), is_discrete,
                                    index_t{device.compute_units()} * device.clock_frequency()};
    };
    return *std::max_element(devices.begin(), devices.end(),
                             [&](const bc::device& first, const bc::device& second) {
                               return get_rank(first) < get_rank(second);
                             });
  }
  std::string choices;
  for (size_t i = 0; i < devices.size(); ++i) {
    if (selector == std::to_string(i)) return devices[i];
    choices += format_text("\n  ", i, ": ", devices[i].name());
  }
  const bool is_index = selector.size() < 3 && selector.find_first_not_of("0123456789") == std::string::npos;
  // Several drivers may list one GPU under similar names.
  for (const bool is_usable : {true, false})
    for (const bc::device& device : devices)
      if (!is_index && to_lower_case(device.name()).find(to_lower_case(selector)) != std::string::npos &&
          find_missing_requirement(device).empty() == is_usable)
        return device;
  throw_error(errc::no_device, "queue", "GPUBLAS_DEVICE=", selector,
              " matches none of these devices:", choices);
}

}  // namespace gpublas::detail
