// The CPU mainloop: cache blocks around a vectorized microkernel, and work tiles that keep every core busy.
#pragma once

#include <algorithm>

#include "../source.hpp"

namespace gpublas::detail {

namespace kernel_files {
// clang-format off
inline constexpr char gemm_cpu_microkernel[] =
#include "../../../kernels/gemm/cpu/microkernel.cl"
;
inline constexpr char gemm_cpu_mainloop[] =
#include "../../../kernels/gemm/cpu/mainloop.cl"
;
// clang-format on
}  // namespace kernel_files

// In cycles of one core, which multiplies two vectors in each. These are not fitted.
struct cpu_costs {
  static constexpr double pack_vector = 4, store_vector = 4;
  static constexpr double wake_threads = 5e4;
  static constexpr double reduce_launch = 6e4, reduce_element = 8;
};

// A configuration gives the microkernel, and in tile_k the default block of k. Each plan has its own tile,
// which is a kernel argument.
class cpu_mainloop final : public gemm_mainloop {
 public:
  constexpr cpu_mainloop()
      : gemm_mainloop({"cpu", 0,
                       mainloop_traits::runs_on_cpu | mainloop_traits::is_persistent |
                           mainloop_traits::supports_split_k}) {}

  bool can_implement(const device_properties& properties, const gemm_descriptor&) const override {
    return properties.is_cpu;
  }
  bool can_implement_config(const device_properties&, const gemm_descriptor&,
                            const gemm_kernel_config&) const override {
    return true;
  }

  gemm_kernel_config make_config(const device_properties& properties, const gemm_descriptor& descriptor,
                                 const gemm_cpu_family& parameters) const {
    const data_type type = descriptor.get_input_type();
    gemm_kernel_config config = make_base_config(*this, descriptor);
    config.load_size = config.packet_size = get_vector_bytes(properties) / get_accumulator_bytes(type);
    config.item_m = parameters.row_count / get_component_count(type);
    config.item_n = config.packet_size * parameters.vector_count;
    config.tile_k = parameters.block_k;
    config.block_m = parameters.block_m;
    config.cache_kib = parameters.cache_kib;
    config.a.is_packed = descriptor.a.aliases_c;
    config.b.is_packed = descriptor.b.aliases_c;
    return config;
  }

  std::vector<gemm_kernel_config> enumerate_configs(const device_properties& properties,
                                                    const gemm_descriptor& descriptor) const override {
    return {make_config(properties, descriptor,
                        gemm_cpu_family::get_defaults(properties, descriptor.get_input_type()))};
  }

  void enumerate_plans(const device_properties& properties, const gemm_descriptor& descriptor,
                       const gemm_kernel_config& config, const gemm_plan_visitor& visit) const override {
    const gemm_descriptor panel = make_panel_descriptor(properties, descriptor);
    const index_t core_count = properties.compute_units,
                  accumulator_bytes = get_accumulator_bytes(panel.get_input_type());
    const index_t b_block_size = config.cache_kib * index_t{1024} / accumulator_bytes;
    const index_t default_block_k = std::clamp<index_t>(panel.k, config.packet_size, config.tile_k);
    const index_t max_tile_n =
        std::clamp<index_t>(b_block_size / default_block_k / config.item_n, 1, 64) * config.item_n;
    constexpr index_t max_tile_m = 1536;

    gemm_plan base{config};
    base.panel_m = panel.m;
    base.panel_n = panel.n;
    base.panel_batch_count = panel.batch_count;
    base.wave_size = base.max_group_count = core_count;
    const auto add_candidate = [&](index_t tile_count_m, index_t tile_count_n, index_t split_count) {
      gemm_plan plan = base;
      plan.config.tile_m = to_int32(round_up(ceil_div(panel.m, tile_count_m), config.item_m));
      plan.config.tile_n = to_int32(round_up(ceil_div(panel.n, tile_count_n), config.item_n));
      const index_t max_block_k = std::clamp(b_block_size / plan.config.tile_n, default_block_k,
                                             std::max(4096 / accumulator_bytes, default_block_k));
      const index_t k_extent = std::max<index_t>(ceil_div(panel.k, split_count), 1);
      plan.config.tile_k =
          to_int32(round_up(ceil_div(k_extent, ceil_div(k_extent, max_block_k)), config.packet_size));
      if (split_count > 1) split_along_k(properties, panel, plan, split_count, true);
      const gemm_schedule schedule = plan.make_panel_schedule();
      if (split_count > 1 && (plan.split_count == 1 || schedule.split_k_tile_count == 0)) return;
      plan.max_group_count = std::min(core_count, schedule.get_work_tile_count());
      lay_out_workspace(properties, panel, plan);
      if (plan.workspace_bytes > panel.workspace_limit) return;
      prepack_triangular_a(properties, panel, plan);
      plan.seconds = estimate_cycles(panel, plan, schedule) / (properties.clock_ghz * 1e9);
      visit(plan);
    };

    const index_t min_count_m = ceil_div(panel.m, max_tile_m), min_count_n = ceil_div(panel.n, max_tile_n);
    const index_t max_count_m = ceil_div(panel.m, config.item_m),
                  max_count_n = ceil_div(panel.n, config.item_n);
    const index_t extra_limit =
        (panel.has_triangular_input() || panel.has_triangular_output() ? 2 : 1) * core_count;
    for (index_t extra_count = 0; extra_count < extra_limit && min_count_n + extra_count <= max_count_n;
         extra_count += 1 + extra_count / 2) {
      const index_t tile_count_n = min_count_n + extra_count,
                    tiles_per_row = tile_count_n * panel.batch_count;
      const index_t full_wave_count_m =
          std::min(round_up(min_count_m * tiles_per_row, core_count) / tiles_per_row, max_count_m);
      add_candidate(min_count_m, tile_count_n, 1);
      if (full_wave_count_m > min_count_m) add_candidate(full_wave_count_m, tile_count_n, 1);
      if (full_wave_count_m < max_count_m) add_candidate(full_wave_count_m + 1, tile_count_n, 1);
    }
    const index_t min_tile_count = min_count_m * min_count_n * panel.batch_count;
    if (2 * min_tile_count <= core_count && panel.k > default_block_k && !panel.has_triangular_input())
      add_candidate(min_count_m, min_count_n, core_count / min_tile_count);
    base.config.block_m = 48;  // the plan with the smallest workspace
    add_candidate(ceil_div(panel.m, base.config.block_m), max_count_n, 1);
  }

  int get_group_size(const gemm_kernel_config&) const override { return 1; }

  // The packed blocks of B and A, and the tile's accumulators if there are several blocks of k.
  index_t get_scratch_bytes(const gemm_descriptor& descriptor, const gemm_plan& plan) const override {
    const gemm_kernel_config& config = plan.config;
    const index_t accumulator_count =
        descriptor.k > config.tile_k ? index_t{config.tile_m} * config.tile_n : 0;
    const index_t scalar_count = index_t{config.tile_n} * config.tile_k +
                                 index_t{config.block_m} * (config.tile_k + config.packet_size) +
                                 accumulator_count;
    return plan.max_group_count * scalar_count * get_accumulator_bytes(descriptor.get_input_type());
  }

  program_source make_source(const device_properties& properties, const gemm_descriptor& descriptor,
                             const gemm_kernel_config& config) const override {
    program_source source = make_gemm_prelude(properties, descriptor, config, config.item_m, true, true);
    source.define("ITEM_M", config.item_m);
    source.define("ITEM_N", config.item_n);
    source.define("LOAD_BITS",
                  get_bits_type(config.load_size * get_element_bytes(descriptor.get_input_type())));
    source.include(kernel_files::transpose_cpu);
    source.include(kernel_files::gemm_cpu_microkernel);
    source.include(kernel_files::gemm_cpu_mainloop);
    return source;
  }

 private:
  // The part of the product for which the copy of an input that aliases C takes at most half of the
  // workspace.
  static gemm_descriptor make_panel_descriptor(const device_properties& properties, gemm_descriptor panel) {
    if (!panel.a.aliases_c && !panel.b.aliases_c) return panel;
    index_t& row_count = panel.a.aliases_c ? panel.m : panel.n;
    while (get_packed_bytes(properties, panel, row_count) * panel.batch_count > panel.workspace_limit / 2 &&
           (panel.batch_count > 1 || row_count > 64)) {
      if (panel.batch_count == 1) row_count = round_up(ceil_div(row_count, 2), 64);
      panel.batch_count = ceil_div(panel.batch_count, 2);
    }
    return panel;
  }

  // The kernel packs a triangular A again for each column of tiles. With over two columns, packing it first
  // is faster.
  static void prepack_triangular_a(const device_properties& properties, const gemm_descriptor& panel,
                                   gemm_plan& plan) {
    if (!panel.a.is_triangular() || is_16_bit(panel.a.type) || panel.n <= 2 * index_t{plan.config.tile_n})
      return;
    gemm_plan packed = plan;
    packed.config.a.enable_packing();
    packed.config.a.is_k_major = true;
    lay_out_workspace(properties, panel, packed);
    if (packed.workspace_bytes <= panel.workspace_limit) plan = packed;
  }

  static double estimate_cycles(const gemm_descriptor& panel, const gemm_plan& plan,
                                const gemm_schedule& schedule) {
    const gemm_kernel_config& config = plan.config;
    const auto row_count =
        static_cast<double>(round_up(std::min<index_t>(config.tile_m, panel.m), config.item_m));
    const auto vector_count =
        static_cast<double>(ceil_div(std::min<index_t>(config.tile_n, panel.n), config.packet_size));
    const double cycles_per_k = row_count * vector_count * get_component_count(panel.get_input_type()) / 2 +
                                cpu_costs::pack_vector * (vector_count + row_count / config.packet_size);
    const bool is_imbalanced = panel.has_triangular_output() ||
                               (panel.a.is_triangular() && schedule.tile_count_m > 1) ||
                               (panel.b.is_triangular() && schedule.tile_count_n > 1);
    const auto get_phase_cycles = [&](index_t work_tile_count, index_t k_extent) {
      // The largest work tiles of a triangle have twice the mean work, and run first.
      const index_t wave_count = ceil_div(work_tile_count, plan.wave_size);
      return static_cast<double>(is_imbalanced && wave_count == 1 ? 2 : wave_count) *
             (static_cast<double>(k_extent) * cycles_per_k +
              cpu_costs::store_vector * row_count * vector_count);
    };
    const double wake_cycles = plan.max_group_count > 1 ? cpu_costs::wake_threads : 0;
    const double reduce_cycles =
        plan.split_count > 1
            ? cpu_costs::reduce_launch +
                  cpu_costs::reduce_element * static_cast<double>(plan.partial_row_count * plan.partial_pitch)
            : 0;
    return get_phase_cycles(schedule.data_parallel_tile_count, panel.k) +
           get_phase_cycles(schedule.split_k_tile_count * plan.split_count, plan.k_per_split) + wake_cycles +
           reduce_cycles;
  }
};

inline constexpr cpu_mainloop cpu_gemm;

}  // namespace gpublas::detail
