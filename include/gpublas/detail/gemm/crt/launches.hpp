// The launches of int8_crt on one panel, up to that of its fallback.
#pragma once

#include "../arguments.hpp"
#include "arguments.hpp"

namespace gpublas::detail {

struct crt_kernels {
  compiled_kernel measure_rows, sample_magnitudes, byte_product, select_tiles, store_residues, reconstruct;
};

// `args` and `fallback_args` describe the panel to the two plans. add_launch(kernel, group_count, crt, args)
// appends a launch. Returns the offset of the fallback's tile list.
template <class AddLaunch>
index_t append_crt_launches(command_list& commands, const gemm_descriptor& descriptor, const gemm_plan& plan,
                            const crt_kernels& kernels, gemm_args args, const gemm_args& fallback_args,
                            AddLaunch&& add_launch) {
  const crt_layout layout(descriptor, plan);
  args.tile_list_offset = layout.tile_list_offset;
  crt_args crt = layout.args;
  crt.a_row_block_count = to_int32(count_row_blocks(descriptor, plan, false, args.m, args.c.entry_count));
  crt.b_row_block_count = to_int32(count_row_blocks(descriptor, plan, true, args.n, args.c.entry_count));
  set_guard_sample(crt, descriptor);
  crt.fallback_tile_m = fallback_args.tile_m;
  crt.fallback_tile_n = fallback_args.tile_n;
  crt.fallback_tile_count_m = fallback_args.tile_count_m;
  crt.fallback_tile_count_n = fallback_args.tile_count_n;
  crt.fallback_triangle_tile_count = fallback_args.triangle_tile_count;
  crt.fallback_data_parallel_tile_count = fallback_args.data_parallel_tile_count;
  crt.fallback_split_k_tile_count = fallback_args.split_k_tile_count;
  crt.fallback_split_count = fallback_args.split_count;
  crt_args guard = crt;
  guard.multiplies_samples = 1;

  const data_type type = descriptor.get_input_type();
  const index_t tile_count = args.data_parallel_tile_count,
                row_group_count =
                    index_t{crt.a_row_block_count + crt.b_row_block_count} * crt_groups_per_row_block;
  commands.add_scratch_launches([&] {
    add_launch(kernels.measure_rows, row_group_count * crt.summary_count, crt, args);
    add_launch(kernels.sample_magnitudes, row_group_count * crt.sample_block_count, crt, args);
    add_launch(kernels.byte_product, std::min(tile_count * get_component_count(type), plan.max_group_count),
               guard, args);
    add_launch(kernels.select_tiles, 2, crt, args);
    add_launch(kernels.store_residues, row_group_count * ceil_div(descriptor.k, crt_tile_k), crt, args);
    add_launch(kernels.byte_product, std::min(tile_count * get_plane_count(type), plan.max_group_count), crt,
               args);
  });
  add_launch(kernels.reconstruct, tile_count * crt_groups_per_tile, crt, args);
  return crt.fallback_list_offset;
}

}  // namespace gpublas::detail
