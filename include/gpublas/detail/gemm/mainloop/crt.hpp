// int8_crt: doubles are scaled to integers, and multiplied exactly as bytes modulo several coprime numbers.
// Each plan has a fallback plan, of a mainloop with native doubles, for the tiles that the guard rejects.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "../crt/costs.hpp"
#include "../crt/source.hpp"
#include "portable.hpp"
#include "tensor.hpp"

namespace gpublas::detail {

class crt_mainloop : public gemm_mainloop {
 public:
  constexpr crt_mainloop(const char* name, int route_id, bool is_wgmma)
      : gemm_mainloop({name, route_id,
                       mainloop_traits::is_persistent | mainloop_traits::schedules_triangle |
                           mainloop_traits::has_warp_items | mainloop_traits::has_fallback_plan}),
        is_wgmma_(is_wgmma) {}

  bool can_implement(const device_properties& properties, const gemm_descriptor& descriptor) const override {
    // Below min_k, the classical bound does not absorb the reconstruction's rounding errors and the guard's
    // tolerance. Up to max_k, float sums bound the norms.
    constexpr index_t min_k = 128, max_k = 1 << 20, min_row_count = 32;
    return is_double(descriptor.get_input_type()) && descriptor.math_mode != math::plain &&
           descriptor.math_mode != math::native_double && has_ptx_helpers(properties, descriptor) &&
           (has_sm90a(properties, descriptor) || !is_wgmma_) && descriptor.k >= min_k &&
           descriptor.k <= max_k && std::min(descriptor.m, descriptor.n) >= min_row_count;
  }

  bool can_implement_config(const device_properties& properties, const gemm_descriptor& descriptor,
                            const gemm_kernel_config& config) const override {
    return get_local_memory_bytes(descriptor, config) <= properties.get_static_local_memory_bytes();
  }

  std::vector<gemm_kernel_config> enumerate_configs(const device_properties& properties,
                                                    const gemm_descriptor& descriptor) const override {
    gemm_kernel_config config = make_tiled_config(*this, descriptor, crt_tile_m, crt_tile_n);
    config.tile_k = crt_tile_k;
    config.item_m = is_wgmma_ ? 16 : 64;
    config.item_n = is_wgmma_ ? 256 : 64;
    config.producer = producer_kind::presplit;
    config.uses_ptx = has_ptx_helpers(properties, descriptor);
    config.uses_sm90a = is_wgmma_;
    config.stages = 4;
    while (config.stages > 2 && !can_implement_config(properties, descriptor, config)) --config.stages;
    return {config};
  }

  void enumerate_plans(const device_properties& properties, const gemm_descriptor& descriptor,
                       const gemm_kernel_config& config, const gemm_plan_visitor& visit) const final {
    const std::optional<gemm_kernel_config> fallback_config = choose_fallback_config(properties, descriptor);
    if (!fallback_config) return;
    const gemm_plan plan = make_plan(properties, descriptor, config, *fallback_config);
    if (plan.workspace_bytes <= descriptor.workspace_limit) visit(plan);
  }

  // The plan's workspace exceeds the limit if its smallest panels do.
  static gemm_plan make_plan(const device_properties& properties, const gemm_descriptor& descriptor,
                             gemm_kernel_config config, const gemm_kernel_config& fallback_config) {
    config.a = fallback_config.a;
    config.b = fallback_config.b;
    gemm_plan plan = make_unsplit_plan(properties, descriptor, config);
    plan.seconds = estimate_crt_seconds(properties, descriptor, plan);
    plan.fallback =
        std::make_shared<const gemm_plan>(make_fallback_plan(properties, descriptor, plan, fallback_config));
    return plan;
  }

  // One work-item issues wgmma's copies.
  int get_group_size(const gemm_kernel_config&) const override {
    return crt_group_size + (is_wgmma_ ? 32 : warp_group_size);
  }

  index_t get_local_memory_bytes(const gemm_descriptor&, const gemm_kernel_config& config) const final {
    return get_crt_local_memory_bytes(config.stages);
  }

  index_t get_scratch_bytes(const gemm_descriptor& descriptor, const gemm_plan& plan) const final {
    return crt_layout(descriptor, plan).end_offset - plan.scratch_offset;
  }

  program_source make_source(const device_properties& properties, const gemm_descriptor& descriptor,
                             const gemm_kernel_config& config) const final {
    return make_crt_conversion_source(properties, descriptor, config);
  }

  // The program of the kernel `gemm`, which multiplies the planes.
  virtual program_source make_byte_product_source(const device_properties& properties,
                                                  const gemm_descriptor& descriptor,
                                                  const gemm_kernel_config& config) const {
    return make_tensor_byte_product_source(properties, descriptor, config);
  }

 private:
  // Its tiles lie within those of int8_crt, and it packs only what it cannot read, since packing is
  // unconditional.
  static bool is_valid_fallback(const gemm_descriptor& descriptor, const gemm_kernel_config& config) {
    const auto packs_needlessly = [&](bool is_b) {
      const operand_descriptor& input = descriptor.get_input(is_b);
      const operand_config& loaded = config.get_input(is_b);
      return loaded.is_k_major != input.is_k_major ||
             (loaded.is_packed && !input.aliases_c && !input.needs_gather());
    };
    return crt_tile_m % config.tile_m == 0 && crt_tile_n % config.tile_n == 0 &&
           crt_tile_m / config.tile_m * (crt_tile_n / config.tile_n) <=
               crt_layout::max_fallback_tiles_per_tile &&
           config.tiles_per_group == 1 && !config.is_in_place && !packs_needlessly(false) &&
           !packs_needlessly(true);
  }

  // Visits the plans of `config` that one launch computes.
  template <class Visitor>
  static void for_each_single_launch_plan(const device_properties& properties, gemm_descriptor descriptor,
                                          const gemm_kernel_config& config, Visitor&& visit) {
    descriptor.workspace_limit = index_max;
    config.mainloop->enumerate_plans(properties, descriptor, config, [&](const gemm_plan& plan) {
      if (plan.reduce_lane_count == 0) visit(plan);
    });
  }

  static std::optional<gemm_kernel_config> choose_fallback_config(const device_properties& properties,
                                                                  const gemm_descriptor& descriptor) {
    std::optional<gemm_plan> best;
    for (const gemm_mainloop* mainloop :
         std::initializer_list<const gemm_mainloop*>{&portable_gemm, &mma_gemm})
      for_each_config(*mainloop, properties, descriptor, [&](const gemm_kernel_config& config) {
        if (!is_valid_fallback(descriptor, config)) return;
        for_each_single_launch_plan(properties, descriptor, config, [&](const gemm_plan& plan) {
          if (!best || is_preferred(plan, *best)) best = plan;
        });
      });
    return best ? std::optional(best->config) : std::nullopt;
  }

  // It has the panels and the workspace of `plan`.
  static gemm_plan make_fallback_plan(const device_properties& properties, gemm_descriptor descriptor,
                                      const gemm_plan& plan, const gemm_kernel_config& config) {
    const crt_layout layout(descriptor, plan);
    descriptor.m = plan.panel_m;
    descriptor.n = plan.panel_n;
    descriptor.batch_count = plan.panel_batch_count;
    gemm_plan best;
    best.seconds = unbounded_cost;
    best.priority = plan_priority::last_resort;
    for_each_single_launch_plan(properties, descriptor, config, [&](const gemm_plan& candidate) {
      const bool fits =
          candidate.workspace_bytes - candidate.partials_offset <=
              layout.end_offset - layout.args.product_planes_offset &&
          candidate.max_split_tile_count * candidate.split_count <= crt_layout::max_fallback_split_tile_count;
      if (fits && is_preferred(candidate, best)) best = candidate;
    });
    best.packed_a_offset = plan.packed_a_offset;
    best.packed_b_offset = plan.packed_b_offset;
    best.partials_offset = layout.args.product_planes_offset;
    best.workspace_bytes = plan.workspace_bytes;
    return best;
  }

  bool is_wgmma_;
};

inline constexpr crt_mainloop crt_mma_gemm("int8_crt_mma", 5, false),
    crt_wgmma_gemm("int8_crt_wgmma", 6, true);

}  // namespace gpublas::detail
