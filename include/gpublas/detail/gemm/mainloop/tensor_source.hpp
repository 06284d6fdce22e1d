// The program of the tensor-core mainloops: its kernel files, its local-memory layout and its defines.
#pragma once

#include <string>

#include "../emulation/guard.hpp"
#include "../source.hpp"

namespace gpublas::detail {

namespace kernel_files {
// clang-format off
inline constexpr char ptx_tensor[] =
#include "../../../kernels/nvidia/ptx_tensor.cl"
;
inline constexpr char ptx_cluster[] =
#include "../../../kernels/nvidia/ptx_cluster.cl"
;
inline constexpr char ptx_mma[] =
#include "../../../kernels/nvidia/ptx_mma.cl"
;
inline constexpr char ptx_wgmma[] =
#include "../../../kernels/nvidia/ptx_wgmma.cl"
;
inline constexpr char gemm_operands[] =
#include "../../../kernels/gemm/tensor/operands.cl"
;
inline constexpr char gemm_local_layout[] =
#include "../../../kernels/gemm/tensor/local_layout.cl"
;
inline constexpr char gemm_pipeline[] =
#include "../../../kernels/gemm/tensor/pipeline.cl"
;
inline constexpr char gemm_interfaces[] =
#include "../../../kernels/gemm/tensor/interfaces.cl"
;
inline constexpr char gemm_guard_none[] =
#include "../../../kernels/gemm/tensor/guard_none.cl"
;
inline constexpr char gemm_guard_state[] =
#include "../../../kernels/gemm/tensor/guard_state.cl"
;
inline constexpr char gemm_guard_primary[] =
#include "../../../kernels/gemm/tensor/guard_primary.cl"
;
inline constexpr char gemm_guard_fallback[] =
#include "../../../kernels/gemm/tensor/guard_fallback.cl"
;
inline constexpr char gemm_emulation_none[] =
#include "../../../kernels/gemm/tensor/emulation_none.cl"
;
inline constexpr char gemm_tensor_map[] =
#include "../../../kernels/gemm/tensor/tensor_map.cl"
;
inline constexpr char gemm_realign[] =
#include "../../../kernels/gemm/tensor/realign.cl"
;
inline constexpr char gemm_block_copy[] =
#include "../../../kernels/gemm/tensor/block_copy.cl"
;
inline constexpr char gemm_subtile_copy[] =
#include "../../../kernels/gemm/tensor/subtile_copy.cl"
;
inline constexpr char gemm_presplit_blocks[] =
#include "../../../kernels/gemm/tensor/presplit_blocks.cl"
;
inline constexpr char gemm_presplit_fallback[] =
#include "../../../kernels/gemm/tensor/presplit_fallback.cl"
;
inline constexpr char gemm_presplit[] =
#include "../../../kernels/gemm/tensor/presplit.cl"
;
inline constexpr char gemm_contiguous_copy[] =
#include "../../../kernels/gemm/tensor/contiguous_copy.cl"
;
inline constexpr char gemm_producer_tma[] =
#include "../../../kernels/gemm/tensor/producer_tma.cl"
;
inline constexpr char gemm_producer_cp_async[] =
#include "../../../kernels/gemm/tensor/producer_cp_async.cl"
;
inline constexpr char gemm_producer_registers[] =
#include "../../../kernels/gemm/tensor/producer_registers.cl"
;
inline constexpr char gemm_producer_presplit[] =
#include "../../../kernels/gemm/tensor/producer_presplit.cl"
;
inline constexpr char gemm_producer_mixed[] =
#include "../../../kernels/gemm/tensor/producer_mixed.cl"
;
inline constexpr char gemm_mma_sync_mainloop[] =
#include "../../../kernels/gemm/tensor/mma_sync_mainloop.cl"
;
inline constexpr char gemm_mma_sync_b32[] =
#include "../../../kernels/gemm/tensor/mma_sync_b32.cl"
;
inline constexpr char gemm_mma_sync_f64[] =
#include "../../../kernels/gemm/tensor/mma_sync_f64.cl"
;
inline constexpr char gemm_mma_wgmma[] =
#include "../../../kernels/gemm/tensor/mma_wgmma.cl"
;
inline constexpr char gemm_mma_wgmma_split_a[] =
#include "../../../kernels/gemm/tensor/mma_wgmma_split_a.cl"
;
inline constexpr char gemm_tensor_kernel[] =
#include "../../../kernels/gemm/tensor/kernel.cl"
;
// clang-format on
}  // namespace kernel_files

inline constexpr int tensor_map_bytes = 256;  // of both inputs, for each work-group

// In bytes: see kernels/gemm/tensor/local_layout.cl.
struct tensor_local_layout {
  struct block {
    int pitch;  // 0 if the block consists of swizzled subtiles
    int bytes;
  };

  tensor_local_layout(data_type type, const gemm_kernel_config& config)
      : a(make_block(type, config, false)),
        b(make_block(type, config, true)),
        metadata_bytes(config.emulation != nullptr ? config.emulation->metadata_bytes : 0),
        epilogue_scratch_offset(config.stages * (a.bytes + b.bytes)),
        tensor_map_offset(epilogue_scratch_offset + config.get_item_count() * 4096),
        metadata_offset(tensor_map_offset + tensor_map_bytes),
        barrier_offset(metadata_offset + config.stages * metadata_bytes),
        total_bytes(barrier_offset + config.stages * 16 + 1024) {}

  static block make_block(data_type type, const gemm_kernel_config& config, bool is_b) {
    const int row_count = config.get_tile_rows(is_b), element_bytes = get_element_bytes(type);
    const bool is_padded =
        is_double(type) || (config.producer == producer_kind::mixed && !config.is_presplit(is_b));
    if (!is_padded)
      return {0, row_count * (is_b ? get_component_count(type) : 1) * subtile_row_bytes *
                     (config.emulation != nullptr ? config.emulation->terms_per_real : 1)};
    const bool is_k_major = config.get_input(is_b).is_k_major;
    const int pitch = is_k_major ? config.tile_k * element_bytes + 32 : (row_count + 4) * element_bytes;
    return {pitch, (is_k_major ? row_count : config.tile_k) * pitch};
  }

  block a, b;
  int metadata_bytes;  // of each stage
  int epilogue_scratch_offset, tensor_map_offset, metadata_offset, barrier_offset;
  int total_bytes;  // with 1024 bytes of slack for aligning the start
};

// wgmma names each of its accumulators, and the preprocessor cannot count.
inline void define_wgmma_operands(program_source& source, int accumulator_count,
                                  bool has_integer_accumulators) {
  std::string placeholders, operands;
  for (int i = 0; i < accumulator_count; ++i) {
    placeholders += (i > 0 ? ",%" : "%") + std::to_string(i);
    operands += format_text(i > 0 ? "," : "", has_integer_accumulators ? "\"+r\"" : "\"+f\"", "(d[", i, "])");
  }
  source.define("ACCUMULATOR_PLACEHOLDERS", '"' + placeholders + '"');
  source.define("ACCUMULATOR_OPERANDS(d)", operands);
  for (int i = 0; i < 6; ++i)
    source.define(format_text("INPUT_PLACEHOLDER_", i), format_text("\"%", accumulator_count + i, '"'));
}

inline void define_tensor_local_layout(program_source& source, const tensor_local_layout& local) {
  source.define("A_PITCH", local.a.pitch);
  source.define("B_PITCH", local.b.pitch);
  source.define("A_BLOCK_BYTES", local.a.bytes);
  source.define("B_BLOCK_BYTES", local.b.bytes);
  source.define("EPILOGUE_SCRATCH_OFFSET", local.epilogue_scratch_offset);
  source.define("TENSOR_MAP_OFFSET", local.tensor_map_offset);
  source.define("METADATA_OFFSET", local.metadata_offset);
  source.define("METADATA_BYTES", local.metadata_bytes);
  source.define("BARRIER_OFFSET", local.barrier_offset);
  source.define("LOCAL_MEMORY_BYTES", local.total_bytes);
}

// One guard, one emulation, one producer and one MMA.
inline void include_tensor_files(program_source& source, data_type type, const gemm_kernel_config& config,
                                 bool is_wgmma) {
  using namespace kernel_files;
  if (config.multicasts_b) source.include(ptx_cluster);
  source.include({ptx_tensor, gemm_operands, gemm_local_layout, gemm_pipeline, gemm_interfaces});
  if (config.is_guarded() || config.is_fallback) {
    source.include({gemm_guard_state, config.is_fallback ? gemm_guard_fallback : gemm_guard_primary});
  } else {
    source.include(gemm_guard_none);
  }
  if (config.emulation != nullptr) {
    source.include({config.emulation->terms_file, config.emulation->accumulation_file});
  } else {
    source.include(gemm_emulation_none);
  }
  switch (config.producer) {
    case producer_kind::tma: source.include({gemm_tensor_map, gemm_realign, gemm_producer_tma}); break;
    case producer_kind::cp_async: source.include({gemm_block_copy, gemm_producer_cp_async}); break;
    case producer_kind::presplit:
      source.include({gemm_subtile_copy, gemm_presplit_blocks,
                      config.is_guarded()  ? config.emulation->presplit_file
                      : config.is_fallback ? gemm_presplit_fallback
                                           : gemm_presplit,
                      gemm_contiguous_copy, gemm_producer_presplit});
      break;
    case producer_kind::mixed:
      source.include(
          {gemm_subtile_copy, gemm_presplit_blocks, gemm_presplit, gemm_block_copy, gemm_producer_mixed});
      break;
    default: source.include({gemm_subtile_copy, gemm_producer_registers});
  }
  if (is_wgmma) {
    source.include(
        {ptx_wgmma, config.producer == producer_kind::mixed ? gemm_mma_wgmma_split_a : gemm_mma_wgmma});
  } else {
    source.include(
        {ptx_mma, gemm_mma_sync_mainloop, is_double(type) ? gemm_mma_sync_f64 : gemm_mma_sync_b32});
  }
  source.include(gemm_tensor_kernel);
}

// The files that every GEMM has, and the defines of those that include_tensor_files() adds.
inline program_source make_tensor_prelude(const device_properties& properties,
                                          const gemm_descriptor& descriptor,
                                          const gemm_kernel_config& planned, bool is_wgmma,
                                          int resident_group_count) {
  const data_type type = descriptor.get_input_type();
  tensor_local_layout local(type, planned);
  gemm_kernel_config config = planned;
  int warp_m = config.item_m, warp_n = config.item_n * get_component_count(type);
  if (config.swaps_operands) {  // outside the epilogue, the kernel's A is the plan's B
    std::swap(config.tile_m, config.tile_n);
    std::swap(config.a, config.b);
    std::swap(warp_m, warp_n);
    std::swap(local.a, local.b);
  }
  program_source source = make_tiled_prelude(properties, descriptor, config);
  source.define("CUDA_ARCH", properties.cuda_arch);
  // Before CUDA 12.5, tensormap.replace takes global strides in units of 16 bytes.
  source.define("TENSOR_MAP_STRIDE_UNIT", properties.cuda_version >= 1205 ? 1 : 16);
  source.define("HAS_ASYNC_PROXY", is_wgmma);
  source.define("MMA_TYPE", config.emulation != nullptr ? config.emulation->mma_type
                            : config.uses_tf32          ? "tf32"
                                                        : get_info(type).storage_format);
  source.define("ACCUMULATOR", "REAL");
  source.define("MMA_K", config.uses_tf32 ? 8 : 16);
  source.define("WARP_M", warp_m);
  source.define("WARP_N", warp_n);
  source.define("STAGES", config.stages);
  // Twelve warps start with 168 registers each, which is too few beside 128 accumulators. Producers release
  // some of theirs.
  const int accumulator_registers =
      warp_m * warp_n / 32 *
      (config.emulation != nullptr ? config.emulation->accumulator_copies : get_real_bytes(type) / 4);
  const bool reallocates_registers =
      config.uses_sm90a && config.producer != producer_kind::registers && accumulator_registers >= 128;
  source.define("PRODUCER_REGISTERS", reallocates_registers ? 56 : 0);
  source.define("CONSUMER_REGISTERS", reallocates_registers ? 224 : 0);
  source.define("SWAP_AB", config.swaps_operands);
  source.define("PRODUCER_WARP_GROUPS", config.producer_warp_groups);
  source.define("SUBTILE_SPACE", config.producer == producer_kind::registers ? "local" : "global");
  source.define("B_REALIGNED", config.realigns_b);
  source.define("B_MULTICAST", config.multicasts_b);
  source.define("COUNTER_COUNT", counter_count);
  source.define("MASKED", config.uses_sm90a);
  if (config.uses_sm90a) source.sm90a_groups_per_unit = resident_group_count;
  if (is_wgmma) define_wgmma_operands(source, warp_n / 2, false);
  if (config.is_guarded() || config.is_fallback) {
    source.define("MIN_NONZERO_COUNT", min_guarded_nonzero_count);
    source.define("MAX_CHUNK_COUNT", max_chunk_count);
    source.define("SUBTILE_ROW_STATE_BYTES", subtile_row_state_bytes);
  }
  define_tensor_local_layout(source, local);
  return source;
}

}  // namespace gpublas::detail
