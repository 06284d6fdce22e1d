// The controls of the mock cuBLAS, whose routines compute nothing: they record the call and return a marker.
#pragma once

#include <cublasLt.h>
#include <cublas_v2.h>
#include <dlfcn.h>

#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

namespace mock {

inline constexpr cublasStatus_t forwarded_status = CUBLAS_STATUS_LICENSE_ERROR;

// An attribute of the operation and of a layout that no header has.
inline constexpr int future_attribute = 200;

struct cublas_state {
  std::string last_function;
  std::vector<std::uint64_t> last_arguments;
  cublasStatus_t (*nested_call)() = nullptr;  // if set, each routine but cublasLtMatmul returns its result
};

template <class... Arguments>
std::vector<std::uint64_t> encode_arguments(Arguments... arguments) {
  const auto encode = []<class T>(T value) {
    if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
      return reinterpret_cast<std::uint64_t>(value);
    } else {
      return static_cast<std::uint64_t>(value);
    }
  };
  return {encode(arguments)...};
}

// Null with the real cuBLAS.
inline cublas_state* find_cublas() {
  return static_cast<cublas_state*>(dlsym(RTLD_DEFAULT, "gpublas_mock_cublas"));
}

}  // namespace mock
