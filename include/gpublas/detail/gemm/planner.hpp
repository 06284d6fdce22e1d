// Turns the configurations of mainloops into plans: panels that fit the workspace limit, and splits along k.
#pragma once

#include <algorithm>
#include <cmath>

#include "cost_model.hpp"

namespace gpublas::detail {

// Visits the configurations of `mainloop` that can compute the product.
template <class Visitor>
void for_each_config(const gemm_mainloop& mainloop, const device_properties& properties,
                     const gemm_descriptor& descriptor, Visitor&& visit) {
  if (descriptor.a.type != descriptor.b.type || !mainloop.can_implement(properties, descriptor)) return;
  for (const gemm_kernel_config& config : mainloop.enumerate_configs(properties, descriptor))
    if (mainloop.can_implement_config(properties, descriptor, config)) visit(config);
}

// The GPU plan with no split along k. Its panels shrink until the workspace is within its limit, if they can.
inline gemm_plan make_unsplit_plan(const device_properties& properties, const gemm_descriptor& descriptor,
                                   const gemm_kernel_config& config) {
  const gemm_mainloop& mainloop = *config.mainloop;
  gemm_plan plan{config};
  plan.wave_size =
      index_t{properties.compute_units} * mainloop.get_resident_group_count(properties, descriptor, config);
  if (mainloop.has_trait(mainloop_traits::is_persistent)) plan.max_group_count = plan.wave_size;
  if (mainloop.has_trait(mainloop_traits::shifts_tiles) &&
      descriptor.c.alignment < config.packet_size * get_element_bytes(descriptor.c.type))
    plan.max_tile_shift = config.packet_size - 1;
  if (mainloop.has_trait(mainloop_traits::schedules_triangle)) plan.triangle = descriptor.c.triangle;
  plan.panel_m = descriptor.m;
  plan.panel_n = descriptor.n;
  plan.panel_batch_count = descriptor.batch_count;

  const bool copies_a = config.a.is_packed || config.is_presplit(false),
             copies_b = config.b.is_packed || config.is_presplit(true);
  const bool copies_each_entry =
      (copies_a && !descriptor.a.is_broadcast) || (copies_b && !descriptor.b.is_broadcast);
  // Panels start on multiples of 256 rows, which preserves every tile and every alignment.
  const auto halve_panel = [](index_t row_count) { return round_up(ceil_div(row_count, 2), 256); };
  for (lay_out_workspace(properties, descriptor, plan); plan.workspace_bytes > descriptor.workspace_limit;
       lay_out_workspace(properties, descriptor, plan)) {
    const index_t a_row_count = copies_a ? plan.panel_m : 0, b_row_count = copies_b ? plan.panel_n : 0;
    if (copies_each_entry && plan.panel_batch_count > 1) {
      plan.panel_batch_count = ceil_div(plan.panel_batch_count, 2);
    } else if (std::max(a_row_count, b_row_count) <= 256) {
      break;
    } else if (descriptor.has_triangular_output()) {  // square panels lie on the diagonal or clear of it
      plan.panel_m = plan.panel_n = halve_panel(plan.panel_m);
    } else if (b_row_count >=
               a_row_count) {  // a packed panel of A is reused for all panels of B, so it stays large
      plan.panel_n = halve_panel(plan.panel_n);
    } else {
      plan.panel_m = halve_panel(plan.panel_m);
    }
  }
  return plan;
}

// Visits the splits along k that fill the last wave of tiles.
template <class Visitor>
void for_each_split(const device_properties& properties, const gemm_descriptor& descriptor,
                    const gemm_plan& unsplit, Visitor&& visit) {
  const gemm_kernel_config& config = unsplit.config;
  const index_t tile_count = unsplit.make_panel_schedule().data_parallel_tile_count;
  const index_t tail_count = tile_count % unsplit.wave_size,
                block_count = ceil_div(descriptor.k, config.tile_k);
  if (tail_count == 0 || block_count < 2 || !config.can_split_k() || descriptor.has_triangular_input() ||
      tile_count > 64 * unsplit.wave_size)
    return;
  const index_t splits_per_wave = unsplit.wave_size / tail_count;
  const int counters_per_tile =
      config.mainloop->has_trait(mainloop_traits::has_warp_items) ? config.get_item_count() : 1;
  index_t previous_count = 1;
  for (const index_t requested_count :
       {splits_per_wave / 16, splits_per_wave / 8, splits_per_wave / 4, splits_per_wave / 2, splits_per_wave,
        2 * unsplit.wave_size / tail_count, 3 * unsplit.wave_size / tail_count}) {
    const index_t split_count =
        ceil_div(block_count, ceil_div(block_count, std::clamp<index_t>(requested_count, 1, block_count)));
    if (split_count == previous_count || (requested_count > splits_per_wave && splits_per_wave > 3)) continue;
    previous_count = split_count;
    for (const bool reduces_separately : {false, true}) {
      // A reduction in the same launch needs counters, and a fence that OpenCL 1.2 lacks.
      if (!reduces_separately &&
          (!config.uses_ptx || split_count > 64 || tail_count * counters_per_tile > counter_count))
        continue;
      gemm_plan plan = unsplit;
      split_along_k(properties, descriptor, plan, split_count, reduces_separately);
      visit(plan);
    }
  }
}

// A mainloop whose plans come from the functions above, and whose estimates come from the cost model.
class gpu_mainloop : public gemm_mainloop {
 public:
  using gemm_mainloop::gemm_mainloop;

  virtual cost_inputs get_cost_inputs(const device_properties&, const gemm_descriptor&,
                                      const gemm_kernel_config&) const = 0;

  void enumerate_plans(const device_properties& properties, const gemm_descriptor& descriptor,
                       const gemm_kernel_config& config, const gemm_plan_visitor& visit) const final {
    const cost_inputs inputs = get_cost_inputs(properties, descriptor, config);
    const auto add_candidate = [&](gemm_plan& plan) {
      if (plan.workspace_bytes > descriptor.workspace_limit ||
          plan.make_panel_schedule().get_work_tile_count() > max_dimension)
        return;
      plan.seconds = cost_model(properties, descriptor, plan, inputs).estimate_seconds();
      // A CPU runs a GPU kernel only if it has no workspace. Estimates there tie at a resolution of 2^-33 s.
      if (properties.is_cpu) {
        plan.priority = plan_priority::last_resort;
        plan.seconds = std::nearbyint(plan.seconds * 0x1p33) * 0x1p-33;
      }
      visit(plan);
    };
    gemm_plan plan = make_unsplit_plan(properties, descriptor, config);
    add_candidate(plan);
    for_each_split(properties, descriptor, plan, add_candidate);
  }

 protected:
  ~gpu_mainloop() = default;
};

}  // namespace gpublas::detail
