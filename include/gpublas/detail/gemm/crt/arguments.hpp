// The arguments of int8_crt's kernels: the layout of their workspace, and the guard's sample.
// kernels/gemm/crt/state.cl explains the fields.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "../plan.hpp"
#include "moduli.hpp"

namespace gpublas::detail {

inline constexpr int crt_tile_m = 128, crt_tile_n = 256, crt_tile_k = 128;
inline constexpr int crt_group_size = 256, crt_row_block_size = 128;
inline constexpr int crt_groups_per_row_block = 4;  // in the kernels that read the operands
inline constexpr int crt_groups_per_tile = 4;       // in crt_reconstruct

struct alignas(8) crt_args {
  std::int64_t summaries_offset, row_states_offset, flags_offset, fallback_list_offset;
  std::int64_t operand_planes_offset, product_planes_offset;
  std::int32_t a_row_block_count, b_row_block_count;
  std::int32_t summary_count;
  std::int32_t sample_stride, sample_block_count, magnitude_shift;
  float threshold_factor;
  std::int32_t multiplies_samples;
  std::int32_t fallback_tile_m, fallback_tile_n, fallback_tile_count_m, fallback_tile_count_n;
  std::int32_t fallback_triangle_tile_count, fallback_data_parallel_tile_count, fallback_split_k_tile_count,
      fallback_split_count;
};

// The guard accepts a worst-case error of 4 sqrt(K) stride rounding errors of the sample's sum, for K real
// terms. The stride is at most sqrt(K) / 8, so that is at most K / 2. See docs/accuracy.md.
inline void set_guard_sample(crt_args& args, const gemm_descriptor& descriptor) {
  constexpr index_t min_sample_size = 512;
  const index_t term_count = descriptor.k * get_component_count(descriptor.get_input_type());
  index_t root = 1;  // integer arithmetic does not depend on the caller's rounding mode
  while ((root + 1) * (root + 1) <= term_count) ++root;
  args.sample_stride = to_int32(std::max<index_t>(1, std::min(root / 8, term_count / min_sample_size)));
  args.sample_block_count = to_int32(ceil_div(descriptor.k, index_t{crt_tile_k} * args.sample_stride));
  // A scaled row has a 2-norm of about 2^54, so its root mean square becomes a byte of about 32.
  args.magnitude_shift = 54 - 5 - std::ilogb(static_cast<double>(root));
  const index_t tolerance = 4 * root * args.sample_stride,
                inverse_tolerance = ceil_div(index_t{1} << 32, tolerance);
  // Each operand's rounding adds half the other's 1-norm to the error.
  args.threshold_factor = convert_to_float(
      std::ldexp(static_cast<double>(inverse_tolerance), -32 - 1 + 53 - 2 * args.magnitude_shift));
}

// The row blocks of one operand in a panel of `row_count` rows and `entry_count` batch entries.
inline index_t count_row_blocks(const gemm_descriptor& descriptor, const gemm_plan& plan, bool is_b,
                                index_t row_count, index_t entry_count) {
  if (!is_b && plan.shares_presplit) return 0;
  return round_up(row_count, plan.config.get_tile_rows(is_b)) / crt_row_block_size *
         (descriptor.get_input(is_b).is_broadcast ? 1 : entry_count);
}

// The scratch memory of a plan, which fits each of its panels. The fallback's tile list is first, and the
// product's planes are last. Once they are reconstructed, the fallback's partial sums overwrite them.
struct crt_layout {
  // The fallback has at most this many work tiles in each tile, and this many further ones that split k.
  static constexpr index_t max_fallback_tiles_per_tile = 32, max_fallback_split_tile_count = 4096;

  crt_layout(const gemm_descriptor& descriptor, const gemm_plan& plan) : end_offset(plan.scratch_offset) {
    constexpr index_t max_summary_count = 16, summary_bytes = 16, row_state_bytes = 8;
    const auto allocate = [&](index_t bytes) { return allocate_workspace(end_offset, bytes); };
    const index_t row_block_count =
        count_row_blocks(descriptor, plan, false, plan.panel_m, plan.panel_batch_count) +
        count_row_blocks(descriptor, plan, true, plan.panel_n, plan.panel_batch_count);
    const index_t row_count = row_block_count * crt_row_block_size,
                  block_count = ceil_div(descriptor.k, crt_tile_k);
    const auto count_tiles = [&](bool is_on_diagonal) {
      return plan.make_schedule(plan.panel_m, plan.panel_n, plan.panel_batch_count, is_on_diagonal)
          .get_work_tile_count();
    };
    const index_t flag_count = count_tiles(false), tile_count = count_tiles(plan.panel_m >= descriptor.m);
    const index_t plane_count = get_plane_count(descriptor.get_input_type());
    args.summary_count = to_int32(std::min(block_count, max_summary_count));
    args.fallback_list_offset =
        allocate(4 * (1 + flag_count * max_fallback_tiles_per_tile + max_fallback_split_tile_count));
    tile_list_offset = allocate(4 * (1 + tile_count));
    args.flags_offset = allocate(4 * (row_block_count + flag_count));
    args.summaries_offset = allocate(row_count * args.summary_count * summary_bytes);
    args.row_states_offset = allocate(row_count * row_state_bytes);
    args.operand_planes_offset = allocate(row_count * block_count * crt_tile_k * plane_count);
    args.product_planes_offset = allocate(tile_count * crt_tile_m * crt_tile_n * plane_count);
  }

  crt_args args{};  // with only the offsets and summary_count set
  index_t tile_list_offset = 0, end_offset;
};

}  // namespace gpublas::detail
