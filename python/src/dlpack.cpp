#include "dlpack.hpp"

namespace gpublas::python::dlpack {
namespace {

gpublas_type get_type(const tensor& source) {
  enum : uint8_t { integer = 0, ieee_float = 2, bfloat = 4, complex = 5 };
  constexpr struct {
    uint8_t code, bit_count;
    gpublas_type type;
  } types[] = {{ieee_float, 32, GPUBLAS_FLOAT},      {ieee_float, 64, GPUBLAS_DOUBLE},
               {ieee_float, 16, GPUBLAS_HALF},       {bfloat, 16, GPUBLAS_BFLOAT16},
               {complex, 64, GPUBLAS_COMPLEX_FLOAT}, {complex, 128, GPUBLAS_COMPLEX_DOUBLE},
               {integer, 64, GPUBLAS_INDEX}};
  for (const auto& entry : types)
    if (entry.code == source.type_code && entry.bit_count == source.bit_count && source.lane_count == 1)
      return entry.type;
  return foreign_type;
}

}  // namespace

std::optional<array> make_array(const tensor& source) {
  enum : int32_t { cpu = 1, cuda_pinned = 3, cuda_managed = 13 };
  const bool is_cuda = source.device_type == cuda_device_type || source.device_type == cuda_managed;
  if (!is_cuda && source.device_type != cpu && source.device_type != cuda_pinned) return {};
  array result;
  result.type = get_type(source);
  result.space = is_cuda ? memory_space::cuda : memory_space::host;
  result.device_index = is_cuda ? source.device_index : 0;
  result.base = source.data;
  result.offset = static_cast<int64_t>(source.byte_offset);
  result.shape.assign(source.shape, source.shape + source.rank);
  result.set_row_major_strides();
  // An unsigned product also restores a negative stride that the producer divided as an unsigned number.
  for (int axis = 0; source.strides != nullptr && axis < source.rank; ++axis)
    result.strides[axis] = static_cast<int64_t>(static_cast<uint64_t>(source.strides[axis]) *
                                                static_cast<uint64_t>(get_element_bytes(result.type)));
  return result;
}

}  // namespace gpublas::python::dlpack
