// Estimates the time of an int8_crt plan on data that its guard accepts.
#pragma once

#include "../cost_constants.hpp"
#include "arguments.hpp"

namespace gpublas::detail {

// The byte multiply-adds of a compute unit in a cycle, from NVIDIA's published rates. On Hopper, mma.sync
// reaches five eighths of wgmma's rate. The chips with compute capability 10.3 have almost no such units.
inline double get_byte_mma_rate(const device_properties& properties, bool is_wgmma) {
  if (properties.cuda_arch == 90) return is_wgmma ? 4096 : 2560;
  if (properties.cuda_arch == 103) return 64;
  return properties.is_data_center_gpu() ? 2048 : 1024;
}

inline double estimate_crt_seconds(const device_properties& properties, const gemm_descriptor& descriptor,
                                   const gemm_plan& plan) {
  // In cycles, or factors on them. They are on the scale of the cost model, whose estimates of native doubles
  // are a tenth above their times on Hopper.
  constexpr double product_factor = 1.38, tile_latency = 4200, traffic_factor = 1.5, launch_count = 8;
  const shared_costs& shared = fitted_shared_costs;
  const auto to_double = [](index_t value) { return static_cast<double>(value); };
  const data_type type = descriptor.get_input_type();
  const double element_bytes = get_element_bytes(type), plane_count = get_plane_count(type);
  const index_t tile_count = plan.make_panel_schedule().get_work_tile_count();

  const double block_cycles = product_factor * crt_tile_m * crt_tile_n * crt_tile_k /
                              get_byte_mma_rate(properties, plan.config.uses_sm90a);
  const auto get_product_cycles = [&](index_t planes_per_tile, double block_count) {
    return to_double(ceil_div(tile_count * planes_per_tile, properties.compute_units)) *
           (block_count * block_cycles + tile_latency);
  };
  crt_args args{};
  set_guard_sample(args, descriptor);
  const double block_count = to_double(ceil_div(descriptor.k, crt_tile_k));
  const double product_cycles =
      get_product_cycles(get_plane_count(type),
                         descriptor.has_triangular_input() ? block_count / 2 + 1 : block_count) +
      get_product_cycles(get_component_count(type), args.sample_block_count * get_component_count(type));

  // An operand is read twice, and its sample once more.
  double bytes = to_double(tile_count) * crt_tile_m * crt_tile_n * (plane_count + element_bytes);
  for (const bool is_b : {false, true}) {
    const double element_count =
        to_double(count_row_blocks(descriptor, plan, is_b, is_b ? plan.panel_n : plan.panel_m,
                                   plan.panel_batch_count)) *
        crt_row_block_size * block_count * crt_tile_k / (descriptor.get_input(is_b).is_triangular() ? 2 : 1);
    const double pass_count = 2 + 1.0 / args.sample_stride + (plan.config.get_input(is_b).is_packed ? 2 : 0);
    bytes += element_count * (pass_count * element_bytes + plane_count);
  }
  const double panel_cycles = product_cycles +
                              traffic_factor * shared.memory_byte * bytes / properties.compute_units +
                              launch_count * shared.launch_gap;
  return plan.count_panels(descriptor) * panel_cycles / (properties.clock_ghz * 1e9);
}

}  // namespace gpublas::detail
