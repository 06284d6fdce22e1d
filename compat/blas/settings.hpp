// The settings from the environment. An invalid one is reported, and disables offloading.
#pragma once

#include <cstdint>
#include <string>

namespace gpublas::compat {

// The values of GPUBLAS_OFFLOAD. Without a host BLAS, every mode runs calls on the device.
enum class offload_mode { automatic, all, level3, lapack, none };

offload_mode get_offload_mode();

// In `automatic` mode, calls with fewer operations or with no larger dimension are neither offloaded nor
// timed.
inline constexpr double min_offload_flops = 2e7;
inline constexpr int max_small_extent = 128;

// Sets the mode to `none` for the rest of the process.
void disable_offload();

// False if the mode is `none`, or `automatic` with no device to use. It initialises no OpenCL driver.
bool may_offload_lapack();
// The same, and also false if the mode is `lapack`.
bool may_offload_level3();

// GPUBLAS_OFFLOAD_MEMORY in bytes, or 0 for the default.
int64_t get_memory_limit();

// GPUBLAS_DEVICE, or an empty string.
std::string get_requested_device();

void print_warning(const std::string& message);

}  // namespace gpublas::compat
