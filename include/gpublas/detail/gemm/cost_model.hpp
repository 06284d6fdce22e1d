// Estimates the time of a GPU plan from the device's properties. Only the order of the estimates matters.
#pragma once

#include <algorithm>

#include "cost_constants.hpp"
#include "plan.hpp"

namespace gpublas::detail {

// What a mainloop tells the model about one configuration.
struct cost_inputs {
  const kernel_costs* kernel;
  double peak_rate;  // the real multiply-adds of a compute unit in a cycle
  double block_k;    // the mean k extent that a block multiplies
  const tile_costs* tile = &neutral_tile_costs;
  const shared_costs* shared = &fitted_shared_costs;
  int segment_bytes = 0;  // the contiguous bytes of each load, if the tile does not determine them
  // The factors by which the expansion of a complex B into reals multiplies its local reads and its loads.
  int b_read_factor = 1, b_load_factor = 1;
};

// The peak rate without tensor cores.
inline double get_fma_rate(const device_properties& properties, data_type type) {
  const double float_rate = properties.cuda_arch == 80 ? 64 : 128;
  return !is_double(type) ? float_rate : properties.is_data_center_gpu() ? float_rate / 2 : 8;
}

class cost_model {
 public:
  cost_model(const device_properties& properties, const gemm_descriptor& descriptor, const gemm_plan& plan,
             const cost_inputs& inputs)
      : properties_(properties),
        descriptor_(descriptor),
        plan_(plan),
        config_(plan.config),
        inputs_(inputs),
        shared_(*inputs.shared),
        kernel_(*inputs.kernel),
        schedule_(plan.make_panel_schedule()),
        accumulator_bytes_(get_accumulator_bytes(descriptor.get_input_type())),
        mean_rows_(to_double(plan.panel_m) / to_double(schedule_.tile_count_m)),
        mean_cols_(to_double(plan.panel_n) / to_double(schedule_.tile_count_n)) {}

  double estimate_seconds() const {
    const double a_bytes = get_input_bytes(descriptor_.a, plan_.panel_m),
                 b_bytes = get_input_bytes(descriptor_.b, plan_.panel_n);
    const double c_bytes = to_double(plan_.panel_m) * to_double(plan_.panel_n) *
                           to_double(plan_.panel_batch_count) * get_element_bytes(descriptor_.c.type) /
                           (descriptor_.has_triangular_output() ? 2 : 1);
    const double presplit_input_bytes = (config_.is_presplit(false) && !plan_.shares_presplit ? a_bytes : 0) +
                                        (config_.is_presplit(true) ? b_bytes : 0);
    // The workspace of a guarded scheme is sized for the terms of its fallback.
    const double written_fraction = config_.is_guarded() ? to_double(config_.emulation->terms_per_real) /
                                                               config_.emulation->fallback->terms_per_real
                                                         : 1;
    const double presplit_output_bytes =
                     written_fraction * to_double(plan_.packed_a_offset - plan_.presplit_a_offset),
                 read_bytes = a_bytes + b_bytes - presplit_input_bytes + presplit_output_bytes;
    double device_cycles =
        kernel_.start +
        add_overlapped(get_compute_cycles(), get_memory_cycles(read_bytes + c_bytes), kernel_.memory_overlap);
    if (config_.realigns_b) {  // if all tiles are split, some splits start with the blocks that are realigned
                               // last
      const double realign_cycles =
          kernel_.realign_byte * b_bytes / to_double(plan_.get_group_count(schedule_));
      device_cycles = kernel_.realign_start +
                      add_overlapped(device_cycles, realign_cycles,
                                     schedule_.data_parallel_tile_count == 0 ? 1 : kernel_.realign_overlap);
    }
    int launch_count = 1;
    const auto add_launch = [&](double cycles) {
      device_cycles += shared_.launch_gap + cycles;
      ++launch_count;
    };
    if (config_.a.is_packed) add_launch(shared_.pack_traffic * get_memory_cycles(2 * a_bytes));
    if (config_.b.is_packed) add_launch(shared_.pack_traffic * get_memory_cycles(2 * b_bytes));
    if (config_.has_presplit_operand())
      add_launch(shared_.presplit_traffic * get_memory_cycles(presplit_input_bytes + presplit_output_bytes));
    if (config_.is_guarded()) {  // the row statistics, and the fallback's two launches with nothing to do
      add_launch(shared_.presplit_traffic * get_memory_cycles(presplit_input_bytes));
      add_launch(0);
      add_launch(0);
    }
    if (schedule_.split_k_tile_count > 0) {
      const double bytes_per_tile =
          mean_rows_ * mean_cols_ * accumulator_bytes_ * to_double(schedule_.split_count);
      const double traffic_cycles =
          shared_.partial_traffic *
          get_memory_cycles(bytes_per_tile * to_double(schedule_.split_k_tile_count));
      if (plan_.reduce_lane_count > 0) {
        add_launch(traffic_cycles +
                   shared_.reduce_split * to_double(schedule_.split_count) / plan_.reduce_lane_count);
      } else {
        device_cycles += traffic_cycles + get_fixup_cycles();
      }
    }
    const double host_cycles = shared_.host_call + shared_.host_launch * launch_count;
    return plan_.count_panels(descriptor_) * add_overlapped(host_cycles, device_cycles, 0.05) /
           (properties_.clock_ghz * 1e9);
  }

 private:
  // Of bringing one input's block from the cache into local memory.
  struct load_cycles {
    double issue, transfer;
  };

  static double to_double(index_t value) { return static_cast<double>(value); }

  // Two concurrent activities. The fraction `overlap` of the shorter adds to the longer.
  static double add_overlapped(double x, double y, double overlap) {
    return std::max(x, y) + overlap * std::min(x, y);
  }

  double get_input_bytes(const operand_descriptor& input, index_t row_count) const {
    return to_double(row_count) * to_double(descriptor_.k) *
           to_double(input.is_broadcast ? 1 : plan_.panel_batch_count) * get_element_bytes(input.type) /
           (input.is_triangular() ? 2 : 1);
  }

  double get_memory_cycles(double bytes) const {
    const double bytes_per_unit = bytes / properties_.compute_units;
    return bytes_per_unit *
           (bytes_per_unit < shared_.cache_capacity ? shared_.cached_byte : shared_.memory_byte);
  }

  load_cycles get_load_cycles(bool is_b) const {
    const operand_descriptor& input = descriptor_.get_input(is_b);
    const operand_config& loaded = config_.get_input(is_b);
    const bool is_presplit = config_.is_presplit(is_b), is_in_workspace = is_presplit || loaded.is_packed;
    const double tile_rows = config_.get_tile_rows(is_b), row_count = is_presplit ? tile_rows
                                                                      : is_b      ? mean_cols_
                                                                                  : mean_rows_;
    const double element_bytes = is_presplit
                                     ? 2 * config_.emulation->terms_per_real * get_component_count(input.type)
                                     : get_element_bytes(input.type);
    const double k_extent = to_double(std::min<index_t>(config_.tile_k, descriptor_.k));
    const double segment_bytes = inputs_.segment_bytes > 0
                                     ? inputs_.segment_bytes
                                     : (loaded.is_k_major ? k_extent : row_count) * element_bytes;
    const double misaligned_traffic =
        is_in_workspace || input.alignment >= 128 || (is_b && config_.realigns_b)
            ? 0
            : (input.alignment < 32 ? kernel_.misaligned_sector : kernel_.misaligned_line) * 128 /
                  std::max(segment_bytes, 32.0);
    // Each cache line of which a block takes only a part still costs a request and a memory access.
    const bool has_short_segments =
        !is_in_workspace && segment_bytes < 128 &&
        (loaded.is_k_major ? to_double(descriptor_.k) > k_extent
                           : (is_b ? schedule_.tile_count_n : schedule_.tile_count_m) > 1);
    const double extra_traffic =
        misaligned_traffic + (has_short_segments ? shared_.short_segment * (128 / segment_bytes - 1) : 0);
    const double issue_cycles =
        is_presplit ? 0
                    : tile_rows * config_.tile_k *
                          (loaded.is_aligned ? kernel_.vector_byte * element_bytes : kernel_.scalar_load);
    const double gather_cycles = input.needs_gather() && !is_in_workspace && !config_.copies_concatenated()
                                     ? tile_rows * config_.tile_k * shared_.gather_byte * accumulator_bytes_
                                     : 0;
    return {issue_cycles * (loaded.is_k_major ? kernel_.k_major_load : 1) + gather_cycles,
            row_count * k_extent * element_bytes * kernel_.cache_byte * (1 + extra_traffic) /
                (is_b && config_.multicasts_b ? 2 : 1)};
  }

  // The cycles for which one block of k occupies a compute unit.
  double get_block_cycles() const {
    const int component_count = get_component_count(descriptor_.get_input_type());
    const int k_major_count = int{config_.a.is_k_major} + int{config_.b.is_k_major};
    const double product_cycles =
        to_double(config_.tile_m) * config_.tile_n * inputs_.block_k * component_count * component_count /
        inputs_.peak_rate *
        (1 + kernel_.k_major_product * k_major_count * config_.item_m * config_.item_n / 64);
    const double local_bytes = to_double(config_.get_item_count()) *
                               (config_.item_m + config_.item_n * inputs_.b_read_factor) * inputs_.block_k *
                               accumulator_bytes_;
    const load_cycles a = get_load_cycles(false), b = get_load_cycles(true);
    const double issue_cycles = (a.issue + b.issue * inputs_.b_load_factor) / config_.producer_warp_groups;
    const double multiply_cycles = add_overlapped(kernel_.product * product_cycles,
                                                  kernel_.local_byte * local_bytes, kernel_.local_overlap);
    return config_.tiles_per_group *
           add_overlapped(add_overlapped(multiply_cycles, issue_cycles, kernel_.load_overlap),
                          a.transfer + b.transfer, kernel_.cache_overlap);
  }

  // A work-item loads its elements of a structured input's block one after another.
  double get_structure_cycles() const {
    const int row_count = config_.a.access_mode == access_mode::structured   ? config_.tile_m
                          : config_.b.access_mode == access_mode::structured ? config_.tile_n
                                                                             : 0;
    return kernel_.structure_latency * row_count * config_.tile_k * config_.tiles_per_group /
           config_.get_group_size();
  }

  double get_compute_cycles() const {
    const double block_cycles = get_block_cycles() * inputs_.tile->block,
                 resident_count = to_double(plan_.wave_size) / properties_.compute_units;
    const double store_cycles =
        mean_rows_ * mean_cols_ *
        (kernel_.store / config_.packet_size + kernel_.store_byte * get_element_bytes(descriptor_.c.type));
    const double epilogue_cycles =
        config_.tiles_per_group * store_cycles + kernel_.epilogue_warp * config_.get_group_size() / 32;
    const double block_latency =
        kernel_.block_latency / config_.producer_warp_groups * inputs_.tile->latency + get_structure_cycles();
    // A compute unit is bound either by the throughput of its work tiles, or by the latency of each in turn.
    const auto get_phase_cycles = [&](index_t work_tile_count, index_t k_extent) {
      const double block_count = to_double(ceil_div(k_extent, config_.tile_k));
      const index_t group_count = ceil_div(work_tile_count, config_.tiles_per_group);
      const double groups_per_unit = to_double(ceil_div(group_count, properties_.compute_units)),
                   wave_count = to_double(ceil_div(group_count, plan_.wave_size));
      // Persistent groups do not migrate, so those with one more work tile may share a compute unit.
      const double queued_count =
          config_.mainloop->has_trait(mainloop_traits::is_persistent) && wave_count > 1
              ? (groups_per_unit + wave_count * resident_count) / 2
              : groups_per_unit;
      const double tile_latency = block_count * (block_latency + kernel_.serial_fraction * block_cycles) +
                                  epilogue_cycles + kernel_.tile_latency;
      return add_overlapped(queued_count * (block_count * block_cycles + epilogue_cycles),
                            wave_count * tile_latency, kernel_.latency_overlap / resident_count);
    };
    const index_t tile_count = schedule_.data_parallel_tile_count;
    if (descriptor_.has_triangular_input()) {
      const index_t mean_k =
          (descriptor_.k + (descriptor_.a.is_triangular() ? config_.tile_m : config_.tile_n)) / 2;
      return std::max(get_phase_cycles(std::min(tile_count, plan_.wave_size), descriptor_.k),
                      get_phase_cycles(tile_count, std::min(mean_k, descriptor_.k)));
    }
    const bool skips_half =
        config_.has_triangular_output && !config_.mainloop->has_trait(mainloop_traits::schedules_triangle);
    return get_phase_cycles(skips_half ? ceil_div(tile_count, 2) : tile_count, descriptor_.k) +
           get_phase_cycles(schedule_.split_k_tile_count * schedule_.split_count, plan_.k_per_split);
  }

  // The last split of a tile to finish reads the partial sums of all the others.
  double get_fixup_cycles() const {
    const double elements_per_thread =
        config_.mainloop->has_trait(mainloop_traits::has_warp_items)
            ? std::min<double>(mean_rows_, config_.item_m) * std::min<double>(mean_cols_, config_.item_n) / 32
            : mean_rows_ * mean_cols_ / config_.get_group_size();
    const double round_count = std::max(1.0, elements_per_thread * accumulator_bytes_ /
                                                 std::min(64, 8 * config_.packet_size * accumulator_bytes_));
    return shared_.fixup_start + shared_.fixup_round * round_count * to_double(schedule_.split_count);
  }

  const device_properties& properties_;
  const gemm_descriptor& descriptor_;
  const gemm_plan& plan_;
  const gemm_kernel_config& config_;
  const cost_inputs& inputs_;
  const shared_costs& shared_;
  const kernel_costs& kernel_;
  gemm_schedule schedule_;
  int accumulator_bytes_;
  double mean_rows_, mean_cols_;  // of the part of a tile that lies inside C
};

}  // namespace gpublas::detail
