// The OpenCL library behind the mocks.
#pragma once

#include <dlfcn.h>

namespace mock {

// PoCL's clGetExtensionFunctionAddress.
inline void* get_pocl_function(const char* name) {
  void* pocl = dlopen("libpocl.so.2", RTLD_NOW);
  return reinterpret_cast<void* (*)(const char*)>(dlsym(pocl, "clGetExtensionFunctionAddress"))(name);
}

}  // namespace mock
