// The modules and launches of the mock driver. The "PTX" of an OpenCL program is text that holds its handle.
#pragma once

#include <cuda.h>

#include <functional>

#include "mock_driver.hpp"

extern "C" mock::driver_state gpublas_mock_driver;

namespace mock {

// Makes PoCL return that text as a binary, report a UUID, and honour rejected_source_text. Call it once.
void hook_opencl_functions();

// These return null if the text or the name is invalid.
CUmodule load_module(const char* ptx);
CUfunction find_function(CUmodule module, const char* name);
void unload_module(CUmodule module);

// Copies `arguments`, and returns a function that runs the kernel. `get_capacity` gives the bytes from an
// address to the end of its allocation, or 0.
std::function<CUresult()> prepare_launch(CUfunction function, size_t group_count, size_t group_size,
                                         void** arguments, size_t (*get_capacity)(CUdeviceptr));

}  // namespace mock
