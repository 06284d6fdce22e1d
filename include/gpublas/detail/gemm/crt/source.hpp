// The two programs of int8_crt.
#pragma once

#include "../mainloop/tensor_source.hpp"
#include "arguments.hpp"

namespace gpublas::detail {

namespace kernel_files {
// clang-format off
inline constexpr char ptx_bytes[] =
#include "../../../kernels/nvidia/ptx_bytes.cl"
;
inline constexpr char bytes[] =
#include "../../../kernels/common/bytes.cl"
;
inline constexpr char crt_state[] =
#include "../../../kernels/gemm/crt/state.cl"
;
inline constexpr char crt_conversions[] =
#include "../../../kernels/gemm/crt/slices.cl"
#include "../../../kernels/gemm/crt/scaling.cl"
#include "../../../kernels/gemm/crt/selection.cl"
#include "../../../kernels/gemm/crt/residues.cl"
#include "../../../kernels/gemm/crt/reconstruction.cl"
;
inline constexpr char crt_byte_products[] =
#include "../../../kernels/gemm/crt/byte_products.cl"
;
inline constexpr char crt_tensor_kernel[] =
#include "../../../kernels/gemm/crt/tensor_kernel.cl"
;
// clang-format on
}  // namespace kernel_files

// A stage has one row block of A and two of B. Each has 16 bytes of barriers, and 1024 bytes align the start.
inline constexpr int crt_stage_bytes = (crt_tile_m + crt_tile_n) * crt_tile_k;
constexpr int get_crt_local_memory_bytes(int stage_count) {
  return stage_count * (crt_stage_bytes + 16) + 1024;
}

inline void include_crt_state(program_source& source, const crt_constants& constants,
                              const gemm_kernel_config& config) {
  constants.define_moduli(source);
  source.define("CRT_ARGS_BYTES", static_cast<index_t>(sizeof(crt_args)));
  source.define("WARP_M", config.item_m);
  source.define("WARP_N", config.item_n);
  source.include(kernel_files::crt_state);
}

// The kernels that convert doubles to planes and back, and the one that lists the tiles.
inline program_source make_crt_conversion_source(const device_properties& properties,
                                                 const gemm_descriptor& descriptor,
                                                 gemm_kernel_config config) {
  // They read the caller's operands, whether or not the fallback packs them.
  config.a.access_mode = descriptor.a.access_mode;
  config.b.access_mode = descriptor.b.access_mode;
  config.a.is_aligned = config.b.is_aligned = false;
  program_source source = make_tiled_prelude(properties, descriptor, config);
  const crt_constants constants(descriptor.get_input_type());
  constants.define_residue_weights(source);
  constants.define_reconstruction_weights(source);
  constants.define_range(source);
  source.define("MIN_NONZERO_COUNT", min_guarded_nonzero_count);
  source.define("GROUPS_PER_TILE", crt_groups_per_tile);
  source.include(config.uses_ptx ? std::string_view(kernel_files::ptx_bytes) : kernel_files::bytes);
  include_crt_state(source, constants, config);
  source.include(kernel_files::crt_conversions);
  return source;
}

// The program of the byte products, up to its kernel. All layouts and epilogues share it.
inline program_source make_byte_product_prelude(const device_properties& properties,
                                                const gemm_descriptor& descriptor,
                                                gemm_kernel_config config) {
  config.a = config.b = {};
  config.packet_size = 1;
  program_source source = make_tiled_prelude(
      properties, make_gemm_descriptor(data_type::float64, data_type::float64, 0, 0, 0), config);
  include_crt_state(source, crt_constants(descriptor.get_input_type()), config);
  source.include(kernel_files::crt_byte_products);
  return source;
}

inline program_source make_tensor_byte_product_source(const device_properties& properties,
                                                      const gemm_descriptor& descriptor,
                                                      const gemm_kernel_config& config) {
  using namespace kernel_files;
  const bool is_wgmma = config.uses_sm90a;
  program_source source = make_byte_product_prelude(properties, descriptor, config);
  source.define("CUDA_ARCH", properties.cuda_arch);
  source.define("HAS_ASYNC_PROXY", is_wgmma);
  source.define("MASKED", is_wgmma);
  source.define("MMA_TYPE", "u8");
  source.define("MMA_K", 32);
  source.define("ACCUMULATOR", "uint");
  source.define("STAGES", config.stages);
  source.define("PRODUCER_THREAD_COUNT", config.get_group_size() - crt_group_size);
  for (const char* unused :
       {"SWAP_AB", "B_MULTICAST", "A_PITCH", "B_PITCH", "METADATA_OFFSET", "METADATA_BYTES"})
    source.define(unused, 0);
  source.define("A_BLOCK_BYTES", index_t{crt_tile_m} * crt_tile_k);
  source.define("B_BLOCK_BYTES", index_t{crt_tile_n} * crt_tile_k);
  source.define("BARRIER_OFFSET", index_t{config.stages} * crt_stage_bytes);
  source.define("LOCAL_MEMORY_BYTES", get_crt_local_memory_bytes(config.stages));
  source.include({ptx_tensor, gemm_operands, gemm_local_layout, gemm_pipeline, gemm_interfaces,
                  gemm_emulation_none, gemm_contiguous_copy});
  if (is_wgmma) {
    source.sm90a_groups_per_unit = 1;
    define_wgmma_operands(source, config.item_n / 2, true);
    source.include({ptx_wgmma, gemm_mma_wgmma});
  } else {
    source.include({ptx_mma, gemm_mma_sync_mainloop, gemm_mma_sync_b32});
  }
  source.include(crt_tensor_kernel);
  return source;
}

}  // namespace gpublas::detail
