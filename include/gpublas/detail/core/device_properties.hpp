// What the planners know about a device. These are plain values, so plans can be tested for any device.
#pragma once

#include "../support/integer_math.hpp"

namespace gpublas::detail {

// Each queue has one buffer of this many 32-bit counters, which are zero between launches.
inline constexpr index_t counter_count = 8192;
// Reserved scratch memory follows them. Reductions and in-place routines use it whatever the workspace limit.
inline constexpr index_t reserved_scratch_offset = 4 * counter_count, reserved_scratch_bytes = 65536;
// The byte offset at which a scalar result waits to be read by the host.
inline constexpr index_t host_result_offset = reserved_scratch_offset + reserved_scratch_bytes - 16;

// Driver features that many programs need, as bits: inline PTX for conversions and atomics, and retargeting
// to sm_90a. A feature is disabled only if its own self-test fails.
enum ptx_feature : unsigned { ptx_helpers = 1, ptx_sm90a = 2 };

struct device_properties {
  bool is_cpu = false;
  bool has_fp64 = false;
  int compute_units = 1;
  double clock_ghz = 1;
  int float_vector_width = 1;  // floats in a native vector
  int max_work_group_size = 1;
  index_t local_memory_bytes = 0;
  index_t cache_bytes = 0;
  index_t max_buffer_bytes = 0;
  int cuda_arch = 0;     // NVIDIA's compute capability times ten: 90 for Hopper
  int cuda_version = 0;  // of NVIDIA's driver, as 100 major + minor: 1205 for CUDA 12.5
  index_t global_memory_bytes = 0;
  bool is_oclgrind = false;
  bool has_costly_events = false;       // a launch with an event takes much longer than one without
  bool defers_code_generation = false;  // the driver generates machine code at kernel creation or launch

  // The accumulators that a work-item can keep in registers. Only NVIDIA is known to have 255 registers.
  int get_max_accumulator_bytes() const { return cuda_arch != 0 ? 512 : 256; }

  // NVIDIA's chips with fast doubles, and tensor cores that multiply bfloat16 over six times as fast as
  // float.
  bool is_data_center_gpu() const { return cuda_arch == 80 || cuda_arch / 10 == 9 || cuda_arch / 10 == 10; }

  // Static local arrays on NVIDIA may exceed the 48 KiB that the driver reports.
  index_t get_static_local_memory_bytes() const {
    if (cuda_arch / 10 == 9 || cuda_arch / 10 == 10) return index_t{226} * 1024;
    if (cuda_arch == 80 || cuda_arch == 87) return index_t{162} * 1024;
    return cuda_arch > 80 ? index_t{98} * 1024 : local_memory_bytes;
  }
};

// The widest vector that a device loads at once.
inline int get_vector_bytes(const device_properties& properties) {
  return !properties.is_cpu || properties.float_vector_width < 8 ? 16
         : properties.float_vector_width < 16                    ? 32
                                                                 : 64;
}

// The power of two `group_size`, halved until the device allows it.
inline int clamp_group_size(const device_properties& properties, int group_size) {
  while (group_size > properties.max_work_group_size) group_size /= 2;
  return group_size;
}

}  // namespace gpublas::detail
