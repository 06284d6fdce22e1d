// The tensor-core mainloops, mma and wgmma: producer warps fill a pipeline in local memory, and consumer
// warps multiply.
#pragma once

#include <algorithm>
#include <vector>

#include "../emulation/bf16x6.hpp"
#include "../emulation/fp16x3.hpp"
#include "../planner.hpp"
#include "tensor_costs.hpp"
#include "tensor_source.hpp"

namespace gpublas::detail {

inline constexpr const emulation_scheme* emulation_schemes[] = {&bf16x6_scheme, &fp16x3_scheme};

// tile_n and warp_n count real components.
struct tensor_tile {
  int tile_m, tile_n, warp_m, warp_n;
};

inline constexpr tensor_tile wgmma_tiles[] = {{128, 256, 16, 256}, {128, 192, 16, 192}, {192, 128, 16, 128},
                                              {128, 128, 16, 128}, {128, 64, 16, 64},   {64, 128, 16, 64},
                                              {64, 64, 16, 64}};
inline constexpr tensor_tile mma_tiles[] = {
    {128, 256, 64, 64}, {128, 128, 64, 32}, {128, 64, 32, 32}, {64, 64, 16, 32}};
inline constexpr tensor_tile mma_f64_tiles[] = {{128, 128, 64, 32}, {128, 64, 32, 32}, {64, 64, 16, 32},
                                                {64, 32, 32, 16},   {32, 64, 16, 32},  {32, 32, 16, 16},
                                                {16, 64, 16, 16},   {64, 16, 16, 16}};

class tensor_mainloop : public gpu_mainloop {
 public:
  constexpr tensor_mainloop(const char* name, int route_id, bool is_wgmma)
      : gpu_mainloop({name, route_id,
                      mainloop_traits::is_persistent | mainloop_traits::supports_split_k |
                          mainloop_traits::schedules_triangle | mainloop_traits::has_warp_items}),
        is_wgmma_(is_wgmma) {}

  bool can_implement(const device_properties& properties, const gemm_descriptor& descriptor) const override {
    const data_type type = descriptor.get_input_type();
    // The real product of complex inputs has twice the n and k, which must still fit 31 bits.
    const bool fits_31_bits =
        std::max(descriptor.n, descriptor.k) * get_component_count(type) <= max_dimension;
    return descriptor.math_mode != math::plain && has_ptx_helpers(properties, descriptor) &&
           descriptor.k > 0 && fits_31_bits && (has_sm90a(properties, descriptor) || !needs_sm90a(type)) &&
           !(is_wgmma_ && is_double(type));
  }

  bool can_implement_config(const device_properties& properties, const gemm_descriptor& descriptor,
                            const gemm_kernel_config& config) const override {
    const auto can_gather = [&](bool is_b) { return can_gather_input(config, is_b); };
    return can_run_mma(properties, descriptor, config) && can_run_producer(properties, descriptor, config) &&
           fits_local_memory(properties, descriptor, config) &&
           (!config.is_guarded() ||
            (config.get_item_count() == guarded_warp_count &&
             fits_local_memory(properties, descriptor, config.make_fallback_config()))) &&
           supports_structure(descriptor, config, can_gather(false), can_gather(true));
  }

  std::vector<gemm_kernel_config> enumerate_configs(const device_properties& properties,
                                                    const gemm_descriptor& descriptor) const override {
    config_list list{properties, descriptor};
    if (is_double(descriptor.get_input_type())) {
      for (const tensor_tile& tile : mma_f64_tiles) add_f64_config(list, tile);
    } else if (is_wgmma_) {
      for (const tensor_tile& tile : wgmma_tiles) add_f32_configs(list, tile);
    } else {
      for (const tensor_tile& tile : mma_tiles) add_f32_configs(list, tile);
    }
    add_realigning_configs(list);
    add_multicast_configs(list);
    return std::move(list.configs);
  }

  int get_group_size(const gemm_kernel_config& config) const override {
    return 32 * config.get_item_count() + config.producer_warp_groups * warp_group_size;
  }

  // Small tiles of doubles leave enough registers for a second work-group.
  int get_resident_group_count(const device_properties&, const gemm_descriptor& descriptor,
                               const gemm_kernel_config& config) const override {
    const data_type type = descriptor.get_input_type();
    return is_double(type) && config.tile_m * config.tile_n * get_component_count(type) <= 64 * 64 ? 2 : 1;
  }

  index_t get_local_memory_bytes(const gemm_descriptor& descriptor,
                                 const gemm_kernel_config& config) const override {
    return tensor_local_layout(descriptor.get_input_type(), config).total_bytes;
  }

  index_t get_presplit_bytes(const gemm_descriptor& descriptor, const gemm_kernel_config& config, bool is_b,
                             index_t row_count) const override {
    if (is_b && config.realigns_b) return count_subtiles(descriptor, config, is_b, row_count) * subtile_bytes;
    if (!config.is_presplit(is_b)) return 0;
    // A fallback has more terms than its guarded scheme, and overwrites them.
    const emulation_scheme& scheme = config.is_guarded() ? *config.emulation->fallback : *config.emulation;
    return count_subtiles(descriptor, config, is_b, row_count) *
           (scheme.terms_per_real * subtile_bytes + scheme.metadata_bytes);
  }

  index_t get_scratch_bytes(const gemm_descriptor& descriptor, const gemm_plan& plan) const override {
    const gemm_kernel_config& config = plan.config;
    if (!config.is_guarded())
      return config.producer == producer_kind::tma ? plan.max_group_count * tensor_map_bytes : 0;
    const auto count_batch_subtile_rows = [&](bool is_b, index_t row_count) {
      return count_subtile_rows(descriptor, config, is_b, row_count) *
             (descriptor.get_input(is_b).is_broadcast ? 1 : plan.panel_batch_count);
    };
    // No panel has more work tiles, on the diagonal of C or off it.
    const index_t work_tile_count = ceil_div(plan.panel_m, config.tile_m) *
                                        ceil_div(plan.panel_n, config.tile_n) * plan.panel_batch_count +
                                    plan.max_split_tile_count * plan.split_count;
    return get_guard_state_bytes(
        count_batch_subtile_rows(false, plan.panel_m) + count_batch_subtile_rows(true, plan.panel_n),
        work_tile_count);
  }

  cost_inputs get_cost_inputs(const device_properties& properties, const gemm_descriptor& descriptor,
                              const gemm_kernel_config& config) const override {
    const data_type type = descriptor.get_input_type();
    const double mma_rate = !properties.is_data_center_gpu() ? 256 : properties.cuda_arch == 80 ? 1024 : 1280;
    const double half_rate = is_wgmma_ ? 2048 : mma_rate;
    const double peak_rate = is_double(type)               ? 128
                             : config.emulation != nullptr ? half_rate / config.emulation->mma_count
                                                           : half_rate * 2 / get_element_bytes(type);
    cost_inputs inputs{&select_tensor_costs(type, config, is_wgmma_), peak_rate,
                       static_cast<double>(config.tile_k)};
    inputs.segment_bytes = is_double(type) ? 0 : subtile_row_bytes;
    inputs.b_read_factor = get_component_count(type);
    inputs.b_load_factor =
        config.emulation != nullptr && !config.swaps_operands ? get_component_count(type) : 1;
    return inputs;
  }

  program_source make_source(const device_properties& properties, const gemm_descriptor& descriptor,
                             const gemm_kernel_config& config) const override {
    program_source source = make_tensor_prelude(properties, descriptor, config, is_wgmma_,
                                                get_resident_group_count(properties, descriptor, config));
    include_tensor_files(source, descriptor.get_input_type(), config, is_wgmma_);
    return source;
  }

 private:
  struct config_list {
    const device_properties& properties;
    const gemm_descriptor& descriptor;
    std::vector<gemm_kernel_config> configs = {};
  };

  bool needs_sm90a(data_type type) const { return is_wgmma_ || is_double(type); }

  // Of a block of A and one of B, for each term.
  static int count_block_subtiles(const gemm_descriptor& descriptor, const gemm_kernel_config& config) {
    return (config.tile_m + config.tile_n * get_component_count(descriptor.b.type)) / subtile_rows;
  }

  // Hardware limits and accuracy rules.

  static bool can_gather_input(const gemm_kernel_config& config, bool is_b) {
    return config.producer == producer_kind::registers || config.is_presplit(is_b) ||
           config.copies_concatenated();
  }

  bool can_run_mma(const device_properties& properties, const gemm_descriptor& descriptor,
                   const gemm_kernel_config& config) const {
    const data_type type = descriptor.get_input_type();
    // Tensor cores truncate, which the bound of a float sum absorbs only from 16 terms on.
    if (config.emulation == nullptr) return is_double(type) || descriptor.k >= 16;
    const int accumulator_registers =
        config.tile_m * config.tile_n * get_component_count(type) * config.emulation->accumulator_copies;
    return config.emulation->can_implement(properties, descriptor) &&
           accumulator_registers <= (is_wgmma_ ? 32768 : 16384);
  }

  bool can_run_producer(const device_properties& properties, const gemm_descriptor& descriptor,
                        const gemm_kernel_config& config) const {
    switch (config.producer) {
      case producer_kind::tma:
        return is_wgmma_ && properties.cuda_version >= 1203;  // it needs tensormap.replace
      // The producers divide the copies along the inner dimension evenly, which three subtiles do not allow.
      case producer_kind::cp_async:
        return (config.tile_m != 192 || config.a.is_k_major) && (config.tile_n != 192 || config.b.is_k_major);
      case producer_kind::registers: return count_block_subtiles(descriptor, config) <= 4;
      case producer_kind::mixed: return is_wgmma_;
      default: return true;
    }
  }

  bool fits_local_memory(const device_properties& properties, const gemm_descriptor& descriptor,
                         const gemm_kernel_config& config) const {
    return get_local_memory_bytes(descriptor, config) <=
           properties.get_static_local_memory_bytes() /
               get_resident_group_count(properties, descriptor, config);
  }

  // Enumeration, which omits what is never fastest.

  gemm_kernel_config make_config(const gemm_descriptor& descriptor, const tensor_tile& tile) const {
    const data_type type = descriptor.get_input_type();
    gemm_kernel_config config =
        make_tiled_config(*this, descriptor, tile.tile_m, tile.tile_n / get_component_count(type));
    config.tile_k = subtile_row_bytes / get_element_bytes(type);
    config.item_m = tile.warp_m;
    config.item_n = tile.warp_n / get_component_count(type);
    config.uses_ptx = true;
    config.uses_sm90a = needs_sm90a(type);
    return config;
  }

  // The most stages that fit local memory, from 2 to 8.
  int find_max_stages(const config_list& list, gemm_kernel_config config) const {
    config.stages = 8;
    while (config.stages > 2 && !fits_local_memory(list.properties, list.descriptor, config)) --config.stages;
    return config.stages;
  }

  // Adds `config` with the most stages that fit. Inputs that `producer` cannot read are packed too.
  void add_config(config_list& list, gemm_kernel_config config, producer_kind producer, bool packs_a = false,
                  bool packs_b = false) const {
    const gemm_descriptor& descriptor = list.descriptor;
    config.producer = producer;
    config.producer_warp_groups =
        producer == producer_kind::registers && count_block_subtiles(descriptor, config) < 4 && is_wgmma_ ? 2
                                                                                                          : 1;
    config.stages = find_max_stages(list, config);
    if (config.is_guarded()) config.fallback_stages = find_max_stages(list, config.make_fallback_config());
    const auto configure_input = [&](bool is_b, bool packs) {
      const operand_descriptor& input = descriptor.get_input(is_b);
      operand_config loaded = config.get_input(is_b);
      if (packs || input.aliases_c || (input.needs_gather() && !can_gather_input(config, is_b)))
        loaded.enable_packing();
      loaded.is_aligned =
          loaded.is_packed || (loaded.is_aligned && (!input.needs_gather() || config.copies_concatenated()));
      return loaded;
    };
    gemm_kernel_config& added = list.configs.emplace_back(config);
    added.a = configure_input(false, packs_a);
    added.b = configure_input(true, packs_b);
  }

  void add_f64_config(config_list& list, const tensor_tile& tile) const {
    const gemm_descriptor& descriptor = list.descriptor;
    gemm_kernel_config config = make_config(descriptor, tile);
    if (tile.tile_m * tile.tile_n <= 32 * 32) config.tile_k *= 2;
    config.a.is_aligned = descriptor.a.alignment >= 16;
    config.b.is_aligned = descriptor.b.alignment >= 16;
    if (descriptor.a.access_mode == access_mode::concatenated)
      config.a.is_aligned = config.b.is_aligned =
          config.a.is_aligned && config.b.is_aligned &&
          descriptor.k / 2 * get_component_count(descriptor.a.type) % 2 == 0;
    add_config(list, config, producer_kind::cp_async);
  }

  // The configurations with float accumulators.
  void add_f32_configs(config_list& list, const tensor_tile& tile) const {
    const data_type type = list.descriptor.get_input_type();
    if (is_16_bit(type) || (type == data_type::float32 && list.descriptor.math_mode == math::tf32))
      add_native_configs(list, tile);
    for (const emulation_scheme* scheme : emulation_schemes)
      if (scheme->can_implement(list.properties, list.descriptor)) add_emulated_configs(list, tile, *scheme);
  }

  void add_native_configs(config_list& list, const tensor_tile& tile) const {
    const operand_descriptor &a = list.descriptor.a, &b = list.descriptor.b;
    gemm_kernel_config config = make_config(list.descriptor, tile);
    config.uses_tf32 = a.type == data_type::float32;
    if (!config.uses_tf32 &&
        (std::min(a.alignment, b.alignment) < 16 || a.needs_gather() || b.needs_gather()))
      add_config(list, config, producer_kind::registers);
    config.a.is_aligned = config.b.is_aligned = true;
    if (config.uses_tf32)
      config.a.is_k_major = config.b.is_k_major = true;  // its instructions cannot transpose
    for (const producer_kind producer : {producer_kind::tma, producer_kind::cp_async}) {
      // Packing is required for what the producer cannot read. For a large tile, it can also pay to align an
      // input to cache lines.
      const auto is_candidate = [&](const operand_descriptor& input, bool packs) {
        const bool requires_packing = input.needs_gather() || input.aliases_c || input.alignment < 16 ||
                                      (input.has_batch_offsets && producer == producer_kind::tma) ||
                                      (config.uses_tf32 && !input.is_k_major);
        return packs ? requires_packing || (input.alignment < 128 && tile.tile_m + tile.tile_n > 256)
                     : !requires_packing;
      };
      for (const bool packs_a : {false, true})
        for (const bool packs_b : {false, true})
          if (is_candidate(a, packs_a) && is_candidate(b, packs_b))
            add_config(list, config, producer, packs_a, packs_b);
    }
  }

  void add_emulated_configs(config_list& list, const tensor_tile& tile,
                            const emulation_scheme& scheme) const {
    const gemm_descriptor& descriptor = list.descriptor;
    const int component_count = get_component_count(descriptor.get_input_type());
    const auto is_aligned = [&](const operand_descriptor& input, index_t row_count) {
      return input.alignment >= 16 && (input.is_k_major ? descriptor.k : row_count) % 4 == 0;
    };
    gemm_kernel_config config = make_config(descriptor, tile);
    config.emulation = &scheme;
    config.tile_k = scheme.tile_k_reals / component_count;
    config.a.is_aligned = is_aligned(descriptor.a, descriptor.m);
    config.b.is_aligned = is_aligned(descriptor.b, descriptor.n);
    // The launches of a guard pay only on products that fill the device with large tiles.
    if (config.is_guarded() && is_wgmma_ && tile.tile_m * tile.tile_n < 128 * 128) return;
    add_config(list, config, producer_kind::presplit);
    if (config.is_guarded()) return;
    // The registers producer is too slow on concatenated inputs.
    if (descriptor.a.access_mode != access_mode::concatenated)
      add_config(list, config, producer_kind::registers);
    if (tile.tile_n > tile.tile_m) return;
    // Expanding a complex input into reals pays only on the side that the consumers split.
    if (component_count == 1) add_config(list, config, producer_kind::mixed);
    config.tile_m = tile.tile_n;
    config.tile_n = tile.tile_m / component_count;
    config.item_m = tile.warp_n;
    config.item_n = tile.warp_m / component_count;
    config.swaps_operands = true;
    config.packet_size = 1;
    add_config(list, config, producer_kind::mixed);
  }

  // For each wide configuration whose TMA reads a misaligned B directly, adds one that realigns B during the
  // mainloop.
  static void add_realigning_configs(config_list& list) {
    const gemm_descriptor& descriptor = list.descriptor;
    const operand_descriptor& b = descriptor.b;
    if (descriptor.batch_count != 1 || descriptor.has_triangular_output() || b.alignment >= 128 ||
        !b.allows_vectors(b.is_k_major ? descriptor.k : descriptor.n, 16 / get_element_bytes(b.type)))
      return;
    for (size_t i = 0, count = list.configs.size(); i < count; ++i) {
      gemm_kernel_config config = list.configs[i];
      config.realigns_b = config.producer == producer_kind::tma && config.tile_n > 128 && !config.b.is_packed;
      if (config.realigns_b) list.configs.push_back(config);
    }
  }

  // The same with a multicast of B, which halves its requests to the cache. With even numbers of tile rows
  // and of work-groups, each pair of consecutive work tiles has the same column and range of k.
  static void add_multicast_configs(config_list& list) {
    const gemm_descriptor& descriptor = list.descriptor;
    if (!descriptor.has_clusters || !is_16_bit(descriptor.get_input_type()) ||
        descriptor.b.alignment >= 128 || descriptor.has_triangular_input() ||
        descriptor.has_triangular_output() || list.properties.compute_units % 2 != 0)
      return;
    for (size_t i = 0, count = list.configs.size(); i < count; ++i) {
      gemm_kernel_config config = list.configs[i];
      config.multicasts_b = config.producer == producer_kind::tma && config.tile_n > 128 &&
                            !config.b.is_packed && !config.realigns_b;
      if (config.multicasts_b) list.configs.push_back(config);
    }
  }

  bool is_wgmma_;
};

inline constexpr tensor_mainloop mma_gemm("mma", 3, false), wgmma_gemm("wgmma", 4, true);

}  // namespace gpublas::detail
