// Reads the descriptions of arrays in DLPack 1's binary interface.
#pragma once

#include "array.hpp"

namespace gpublas::python::dlpack {

inline constexpr int32_t cuda_device_type = 2;

// DLTensor, which is also the first member of the struct in a "dltensor" capsule.
struct tensor {
  void* data;
  int32_t device_type, device_index, rank;
  uint8_t type_code, bit_count;
  uint16_t lane_count;
  const int64_t *shape, *strides;
  uint64_t byte_offset;
};

// DLPackExchangeAPI. Its functions return 0, or else set a Python exception.
struct exchange_api {
  uint32_t major_version, minor_version;
  const void *older_api, *unused_functions[3];
  int (*describe_tensor)(void* object, tensor* result);  // may be null
  int (*get_current_stream)(int32_t device_type, int32_t device_index, void** result);
};

// Empty if `source` is neither in host memory nor on a CUDA device.
std::optional<array> make_array(const tensor& source);

}  // namespace gpublas::python::dlpack
