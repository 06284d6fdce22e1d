// Kernel configurations: the values that select one program among those of a family.
//
// A configuration is a struct of 32-bit members, whose bytes are its key in the kernel cache. It has:
//   int group_size
//   const char* get_entry_point() const
//   program_source make_source(const device_properties&) const
#pragma once

#include "data_type.hpp"
#include "device_properties.hpp"

namespace gpublas::detail {

// A bool that leaves no padding beside an int.
class config_flag {
 public:
  constexpr config_flag(bool value = false) : value_(value ? 1 : 0) {}
  constexpr operator bool() const { return value_ != 0; }

 private:
  int value_;
};

// The part that the configurations of levels 1 and 2 share.
struct vector_program_config {
  data_type type;
  config_flag uses_ptx;
  config_flag is_strided;  // some vector's increment is not 1
};

// In levels 1 and 2, a packet fills one load on a GPU, and one register of accumulators on a CPU.
inline int get_vector_packet_size(const device_properties& properties, data_type type) {
  return get_vector_bytes(properties) /
         (properties.is_cpu ? get_accumulator_bytes(type) : get_element_bytes(type));
}

}  // namespace gpublas::detail
