// The controls of the mock CUDA driver, which has two devices and runs each launch at once, on PoCL.
#pragma once

#include <cuda.h>
#include <dlfcn.h>

#include <functional>
#include <string>
#include <vector>

namespace mock {

struct stream_command {
  std::string function;
  CUstream stream;
};

struct driver_state {
  // Receives the name of each function that can fail, and returns an error or CUDA_SUCCESS.
  std::function<CUresult(const std::string&)> inject_error;
  // If set, programs whose source has this text do not build.
  std::string rejected_source_text;
  int major_versions[2] = {9, 8};
  std::vector<stream_command> commands;  // those that were enqueued or captured
  size_t allocated_bytes = 0;
  int live_object_count = 0;  // allocations, modules and events
};

// Null on the real driver.
inline driver_state* find_driver() {
  return static_cast<driver_state*>(dlsym(RTLD_DEFAULT, "gpublas_mock_driver"));
}

}  // namespace mock
