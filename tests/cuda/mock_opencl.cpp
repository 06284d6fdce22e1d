// A mock of libnvidia-opencl.so.1, whose platform is PoCL's.
#include "mock_opencl.hpp"

extern "C" void* clGetExtensionFunctionAddress(const char* name) {  // NOLINT(misc-use-internal-linkage)
  return mock::get_pocl_function(name);
}
