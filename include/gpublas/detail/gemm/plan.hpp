// How one GEMM runs: its kernel configuration, its panels and work tiles, and the layout of its workspace.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "mainloop.hpp"

namespace gpublas::detail {

// The division of one panel into work tiles: see kernels/gemm/tile_scheduler.cl.
struct gemm_schedule {
  index_t tile_count_m = 0, tile_count_n = 0;
  index_t data_parallel_tile_count = 0, split_k_tile_count = 0, split_count = 1;
  index_t triangle_tile_count = 0;  // of one batch entry; 0 if all tiles are scheduled

  index_t get_work_tile_count() const { return data_parallel_tile_count + split_k_tile_count * split_count; }
};

// A plan beats every plan of a later priority, whatever their estimates.
enum class plan_priority { tuned, normal, last_resort };

struct gemm_plan {
  gemm_kernel_config config;
  bool shares_presplit = false;                             // the presplit terms of B serve as those of A too
  gpublas::triangle triangle = triangle::both;              // of C, if only its tiles are scheduled
  index_t panel_m = 0, panel_n = 0, panel_batch_count = 0;  // the most that one round of launches covers
  index_t max_tile_shift = 0;                               // in columns: see mainloop_traits::shifts_tiles
  index_t max_group_count = index_max;                      // persistent kernels loop over the work tiles

  // The tiles beyond a multiple of wave_size, at most max_split_tile_count of them, are split along k.
  index_t wave_size = 1, max_split_tile_count = 0, split_count = 1, k_per_split = 0;
  int reduce_lane_count = 0;  // nonzero if gemm_split_k_reduce adds the partial sums
  index_t partial_row_count = 0, partial_pitch = 0;

  // In the workspace, in bytes.
  index_t presplit_a_offset = 0, presplit_b_offset = 0, packed_a_offset = 0, packed_b_offset = 0;
  index_t scratch_offset = 0, partials_offset = 0, workspace_bytes = 0;

  std::shared_ptr<const gemm_plan> fallback = {};  // see mainloop_traits::has_fallback_plan

  plan_priority priority = plan_priority::normal;
  double seconds = 0;  // estimated

  bool is_tuned() const { return priority == plan_priority::tuned; }

  // Of a panel. Only those on the diagonal of C intersect the boundary of its triangle.
  gemm_schedule make_schedule(index_t m, index_t n, index_t batch_count, bool is_on_diagonal = true) const {
    const index_t tile_count_m = round_up(ceil_div(m, config.tile_m), config.multicasts_b ? 2 : 1),
                  tile_count_n = ceil_div(n + max_tile_shift, config.tile_n);
    const index_t triangle_tile_count =
        triangle != triangle::both && is_on_diagonal ? count_triangle_tiles(tile_count_m, tile_count_n) : 0;
    const index_t tile_count = (triangle_tile_count > 0 ? triangle_tile_count : tile_count_m * tile_count_n) *
                               batch_count,
                  split_k_tile_count = std::min(tile_count % wave_size, max_split_tile_count);
    return {tile_count_m,       tile_count_n, tile_count - split_k_tile_count,
            split_k_tile_count, split_count,  triangle_tile_count};
  }
  gemm_schedule make_panel_schedule() const { return make_schedule(panel_m, panel_n, panel_batch_count); }

  // A double, since the product of the three counts may exceed 63 bits.
  double count_panels(const gemm_descriptor& descriptor) const {
    return static_cast<double>(ceil_div(descriptor.m, panel_m) * ceil_div(descriptor.n, panel_n)) *
           static_cast<double>(ceil_div(descriptor.batch_count, panel_batch_count));
  }

  // Must agree with get_tile_coord() in kernels/gemm/tile_scheduler.cl.
  index_t count_triangle_tiles(index_t tile_count_m, index_t tile_count_n) const {
    const bool is_transposed = config.tile_n > config.tile_m,
               is_shrinking = (triangle == upper) != is_transposed;
    const index_t outer_count = is_transposed ? tile_count_n : tile_count_m,
                  max_inner_count = is_transposed ? tile_count_m : tile_count_n;
    const index_t aspect_ratio =
        is_transposed ? config.tile_n / config.tile_m : config.tile_m / config.tile_n;
    const index_t increment_sum = aspect_ratio * (outer_count * (outer_count - 1) / 2);
    return is_shrinking ? outer_count * max_inner_count - increment_sum : increment_sum + max_inner_count;
  }

  bool uses_counters() const {
    return config.mainloop->has_trait(mainloop_traits::runs_on_cpu) || config.realigns_b ||
           (max_split_tile_count > 0 && reduce_lane_count == 0);
  }
  index_t get_group_count(const gemm_schedule& schedule) const {
    return std::min(ceil_div(schedule.get_work_tile_count(), config.tiles_per_group), max_group_count);
  }
};

inline bool is_preferred(const gemm_plan& x, const gemm_plan& y) {
  return x.priority != y.priority ? x.priority < y.priority : x.seconds < y.seconds;
}

// A swizzled subtile of the tensor mainloop has 64 rows of 128 bytes.
inline constexpr int subtile_rows = 64, subtile_row_bytes = 128,
                     subtile_bytes = subtile_rows * subtile_row_bytes;

// The rows of subtiles in one batch entry of a presplit or realigned input with `row_count` rows.
inline index_t count_subtile_rows(const gemm_descriptor& descriptor, const gemm_kernel_config& config,
                                  bool is_b, index_t row_count) {
  const index_t real_row_count =
      round_up(row_count, config.get_tile_rows(is_b)) * (is_b ? get_component_count(descriptor.b.type) : 1);
  return real_row_count / subtile_rows;
}

// The subtiles in those rows.
inline index_t count_subtiles(const gemm_descriptor& descriptor, const gemm_kernel_config& config, bool is_b,
                              index_t row_count) {
  return count_subtile_rows(descriptor, config, is_b, row_count) * ceil_div(descriptor.k, config.tile_k);
}

// The bytes of one batch entry of a packed input with `row_count` rows.
inline index_t get_packed_bytes(const device_properties& properties, const gemm_descriptor& descriptor,
                                index_t row_count) {
  const pack_family pack = descriptor.get_pack_parameters(properties);
  return pack.get_padded_size(row_count) * pack.get_padded_size(descriptor.k) *
         get_element_bytes(descriptor.get_input_type());
}

// Returns the offset of `bytes` more in a workspace, and advances its `end_offset`.
inline index_t allocate_workspace(index_t& end_offset, index_t bytes) {
  return std::exchange(end_offset, end_offset + round_up(bytes, 256));
}

// Sets the workspace offsets of `plan`, and its workspace_bytes.
inline void lay_out_workspace(const device_properties& properties, const gemm_descriptor& descriptor,
                              gemm_plan& plan) {
  const gemm_kernel_config& config = plan.config;
  const data_type type = descriptor.get_input_type();
  plan.workspace_bytes = 0;
  const auto allocate = [&](index_t bytes) { return allocate_workspace(plan.workspace_bytes, bytes); };
  const auto allocate_entries = [&](const operand_descriptor& input, index_t entry_bytes) {
    return allocate((input.is_broadcast ? 1 : plan.panel_batch_count) * entry_bytes);
  };
  const auto get_presplit_bytes = [&](bool is_b, index_t row_count) {
    return config.mainloop->get_presplit_bytes(descriptor, config, is_b, row_count);
  };
  // The tiles of A and B must have the same layout, as the row blocks of int8_crt always do.
  plan.shares_presplit =
      descriptor.a_aliases_b && config.producer == producer_kind::presplit && !is_complex(type) &&
      (config.tile_m == config.tile_n || config.mainloop->has_trait(mainloop_traits::has_fallback_plan)) &&
      plan.panel_m == descriptor.m && plan.panel_n == descriptor.n;
  plan.presplit_a_offset =
      allocate_entries(descriptor.a, plan.shares_presplit ? 0 : get_presplit_bytes(false, plan.panel_m));
  plan.presplit_b_offset = allocate_entries(descriptor.b, get_presplit_bytes(true, plan.panel_n));
  plan.packed_a_offset = allocate_entries(
      descriptor.a, config.a.is_packed ? get_packed_bytes(properties, descriptor, plan.panel_m) : 0);
  plan.packed_b_offset = allocate_entries(
      descriptor.b, config.b.is_packed ? get_packed_bytes(properties, descriptor, plan.panel_n) : 0);
  plan.scratch_offset = allocate(config.mainloop->get_scratch_bytes(descriptor, plan));
  plan.partials_offset = allocate(plan.max_split_tile_count * plan.split_count * plan.partial_row_count *
                                  plan.partial_pitch * get_accumulator_bytes(type));
}

inline int get_reduce_group_size(const device_properties& properties) {
  return clamp_group_size(properties, properties.is_cpu ? 64 : 256);
}

// gemm_split_k_reduce stores single elements where the CPU mainloop would store partial packets.
inline int get_reduce_packet_size(const gemm_kernel_config& config) {
  return config.mainloop->has_trait(mainloop_traits::runs_on_cpu) ? 1 : config.packet_size;
}

inline index_t get_reduce_group_count(const device_properties& properties, const gemm_plan& plan,
                                      index_t split_k_tile_count) {
  const index_t packet_count =
      plan.partial_row_count * plan.partial_pitch / get_reduce_packet_size(plan.config);
  return split_k_tile_count *
         ceil_div(packet_count, get_reduce_group_size(properties) / plan.reduce_lane_count);
}

// Splits each tile beyond a multiple of plan.wave_size into about `split_count` ranges of k.
inline void split_along_k(const device_properties& properties, const gemm_descriptor& descriptor,
                          gemm_plan& plan, index_t split_count, bool reduces_separately) {
  const gemm_kernel_config& config = plan.config;
  plan.k_per_split = ceil_div(ceil_div(descriptor.k, config.tile_k), split_count) * config.tile_k;
  plan.split_count = ceil_div(descriptor.k, plan.k_per_split);
  plan.max_split_tile_count = index_max;
  plan.max_split_tile_count = plan.make_panel_schedule().split_k_tile_count;
  plan.partial_row_count = std::min<index_t>(config.tile_m, descriptor.m);
  plan.partial_pitch = round_up(std::min<index_t>(config.tile_n, descriptor.n), config.packet_size);
  plan.reduce_lane_count = reduces_separately ? 1 : 0;
  // More lanes share a sum while the device has idle compute units and each lane keeps a few partial sums.
  while (reduces_separately && !properties.is_cpu &&
         plan.reduce_lane_count * 2 <= std::min<index_t>(32, get_reduce_group_size(properties)) &&
         plan.reduce_lane_count * 4 < plan.split_count &&
         get_reduce_group_count(properties, plan, plan.max_split_tile_count) <
             2 * index_t{properties.compute_units})
    plan.reduce_lane_count *= 2;
  lay_out_workspace(properties, descriptor, plan);
}

// One line, as the log and the tools show it.
inline std::string describe_plan(const gemm_descriptor& descriptor, const gemm_plan& plan) {
  const gemm_kernel_config& config = plan.config;
  std::string text = format_text(config.get_name(), ' ', config.tile_m, 'x', config.tile_n, 'x',
                                 config.tile_k, '/', config.item_m, 'x', config.item_n);
  if (config.emulation != nullptr) text += format_text(' ', config.emulation->label);
  if (config.producer != producer_kind::none)
    text += format_text(' ', producer_labels[static_cast<int>(config.producer)]);
  if (config.swaps_operands) text += " flipped";
  if (config.k_slices > 1) text += format_text(" slices=", config.k_slices);
  if (config.tiles_per_group > 1) text += format_text(" teams=", config.tiles_per_group);
  if (config.stages > 1) text += format_text(" stages=", config.stages);
  if (config.a.is_packed) text += " pack-a";
  if (config.b.is_packed) text += " pack-b";
  if (config.multicasts_b) text += " multicast-b";
  if (config.realigns_b) text += " realign-b";
  if (plan.max_split_tile_count > 0)
    text += format_text(" split=", plan.max_split_tile_count, 'x', plan.split_count,
                        plan.reduce_lane_count > 0 ? "+finish" : "");
  if (plan.panel_m < descriptor.m || plan.panel_n < descriptor.n ||
      plan.panel_batch_count < descriptor.batch_count)
    text += format_text(" panels=", plan.panel_m, 'x', plan.panel_n, 'x', plan.panel_batch_count);
  return plan.is_tuned() ? text + " tuned" : text;
}

}  // namespace gpublas::detail
