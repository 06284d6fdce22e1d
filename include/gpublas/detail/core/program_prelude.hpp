// The start of every program that does arithmetic, and the kernel files that several families share.
#pragma once

#include "kernel_config.hpp"
#include "program_source.hpp"

namespace gpublas::detail {

// Each kernel file is both a C++ string literal and OpenCL C.
namespace kernel_files {
// clang-format off
inline constexpr char ptx_convert[] =
#include "../../kernels/nvidia/ptx_convert.cl"
;
inline constexpr char ptx_atomic[] =
#include "../../kernels/nvidia/ptx_atomic.cl"
;
inline constexpr char types[] =
#include "../../kernels/common/types.cl"
;
inline constexpr char division[] =
#include "../../kernels/common/division.cl"
;
inline constexpr char packet[] =
#include "../../kernels/common/packet.cl"
;
inline constexpr char coefficients[] =
#include "../../kernels/common/coefficients.cl"
;
inline constexpr char vector_access[] =
#include "../../kernels/common/vector_access.cl"
;
inline constexpr char matrix_access[] =
#include "../../kernels/common/matrix_access.cl"
;
inline constexpr char local_memory[] =
#include "../../kernels/common/local_memory.cl"
;
inline constexpr char transpose_cpu[] =
#include "../../kernels/common/transpose_cpu.cl"
;
// clang-format on
}  // namespace kernel_files

struct prelude_config {
  data_type arithmetic_type;  // its accumulator type is the program's `scalar`
  data_type input_type, output_type;
  int packet_size;  // in elements
  bool has_partial_packets, has_unaligned_packets, uses_ptx;
};

// Types, packets and coefficients. The program checks the size of its argument struct against `args_bytes`.
inline program_source make_prelude(const device_properties& properties, const prelude_config& config,
                                   size_t args_bytes) {
  program_source source(properties);
  source.define("REAL", is_double(config.arithmetic_type) ? "double" : "float");
  source.define("REAL_BYTES", get_real_bytes(config.arithmetic_type));
  source.define("COMPONENT_COUNT", get_component_count(config.arithmetic_type));
  source.define("IN_FORMAT", get_info(config.input_type).storage_format);
  source.define("IN_BYTES", get_element_bytes(config.input_type));
  source.define("OUT_FORMAT", get_info(config.output_type).storage_format);
  source.define("ARGS_BYTES", static_cast<index_t>(args_bytes));
  source.define("PACKET_SIZE", config.packet_size);
  source.define("PACKET_REALS", index_t{config.packet_size} * get_component_count(config.arithmetic_type));
  source.define("PACKET_BITS", get_bits_type(config.packet_size * get_element_bytes(config.output_type)));
  source.define("PARTIAL_PACKETS", config.has_partial_packets);
  source.define("UNALIGNED_PACKETS", config.has_unaligned_packets);
  source.define("PTX", config.uses_ptx);
  if (config.uses_ptx) source.include(kernel_files::ptx_convert);
  if (config.uses_ptx) source.include(kernel_files::ptx_atomic);
  source.include(kernel_files::types);
  source.include(kernel_files::division);
  source.include(kernel_files::packet);
  source.include(kernel_files::coefficients);
  return source;
}

// The prelude of levels 1 and 2, with vector access.
inline program_source make_vector_prelude(const device_properties& properties,
                                          const vector_program_config& config, size_t args_bytes,
                                          int group_size, data_type arithmetic_type) {
  program_source source = make_prelude(
      properties,
      {arithmetic_type, config.type, config.type, get_vector_packet_size(properties, config.type), true,
       properties.is_cpu, config.uses_ptx},
      args_bytes);
  source.define("GROUP_SIZE", group_size);
  source.define("STRIDED", config.is_strided);
  source.include(kernel_files::vector_access);
  return source;
}

}  // namespace gpublas::detail
