// The parts of the program source that all GEMM kernels share.
#pragma once

#include "../../epilogue.hpp"
#include "../core/program_prelude.hpp"
#include "arguments.hpp"
#include "plan.hpp"

namespace gpublas::detail {

namespace kernel_files {
// clang-format off
inline constexpr char gemm_arguments[] =
#include "../../kernels/gemm/arguments.cl"
;
inline constexpr char gemm_tile_scheduler[] =
#include "../../kernels/gemm/tile_scheduler.cl"
;
inline constexpr char gemm_epilogue[] =
#include "../../kernels/gemm/epilogue.cl"
;
inline constexpr char gemm_split_k_reduce[] =
#include "../../kernels/gemm/split_k_reduce.cl"
;
// clang-format on
}  // namespace kernel_files

// The types, the tile scheduler and the epilogue, which loads and stores `packet_batch` packets at a time.
inline program_source make_gemm_prelude(const device_properties& properties,
                                        const gemm_descriptor& descriptor, const gemm_kernel_config& config,
                                        int packet_batch, bool has_partial_packets,
                                        bool has_unaligned_packets) {
  const data_type type = descriptor.get_input_type();
  program_source source = make_prelude(
      properties,
      {type, type, descriptor.c.type, config.packet_size, has_partial_packets || config.has_triangular_output,
       has_unaligned_packets, config.uses_ptx},
      sizeof(gemm_args));
  source.define("PACKET_BATCH", packet_batch);
  source.define("FUSED_EPILOGUE", descriptor.has_fused_epilogue);
  source.define("RELU", activation::relu);
  source.define("GELU", activation::gelu);
  source.define("TILE_LIST", is_double(type));  // for the fallback of int8_crt
  source.define("C_TRIANGLE", config.has_triangular_output);
  source.define("STRUCTURED_OPERAND", config.structured_operand);
  source.define("A_ACCESS_MODE", config.a.access_mode);
  source.define("B_ACCESS_MODE", config.b.access_mode);
  source.define("ONLY_DENSE", 1);
  source.include(kernel_files::matrix_access);
  source.include(kernel_files::gemm_arguments);
  source.include(kernel_files::gemm_tile_scheduler);
  source.include(kernel_files::gemm_epilogue);
  return source;
}

// The same for a GPU mainloop, whose tile and operand orientations are compile-time constants.
inline program_source make_tiled_prelude(const device_properties& properties,
                                         const gemm_descriptor& descriptor,
                                         const gemm_kernel_config& config) {
  const int packet_batch =
      std::min(8, 64 / (config.packet_size * get_accumulator_bytes(descriptor.get_input_type())));
  program_source source = make_gemm_prelude(properties, descriptor, config, packet_batch,
                                            config.mainloop->has_trait(mainloop_traits::shifts_tiles), false);
  source.define("TILE_M", config.tile_m);
  source.define("TILE_N", config.tile_n);
  source.define("TILE_K", config.tile_k);
  source.define("A_K_MAJOR", config.a.is_k_major);
  source.define("B_K_MAJOR", config.b.is_k_major);
  source.define("A_ALIGNED", config.a.is_aligned);
  source.define("B_ALIGNED", config.b.is_aligned);
  return source;
}

// The program of the kernels gemm and, if the configuration needs it, gemm_presplit.
inline program_source make_gemm_source(const device_properties& properties, const gemm_descriptor& descriptor,
                                       const gemm_kernel_config& config) {
  return config.mainloop->make_source(properties, descriptor, config);
}

// It depends on little of `config`, so that many plans share it.
inline program_source make_split_k_reduce_source(const device_properties& properties,
                                                 const gemm_descriptor& descriptor,
                                                 const gemm_kernel_config& config) {
  gemm_kernel_config reduce_config;
  reduce_config.packet_size = get_reduce_packet_size(config);
  reduce_config.has_triangular_output = config.has_triangular_output;
  program_source source = make_gemm_prelude(properties, descriptor, reduce_config, 1, false, false);
  source.define("GROUP_SIZE", get_reduce_group_size(properties));
  source.include(kernel_files::gemm_split_k_reduce);
  return source;
}

}  // namespace gpublas::detail
