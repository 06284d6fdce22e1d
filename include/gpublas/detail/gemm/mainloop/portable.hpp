// The portable mainloop: register tiles fed from blocks in local memory, on any device.
#pragma once

#include <algorithm>
#include <iterator>

#include "../planner.hpp"
#include "../source.hpp"

namespace gpublas::detail {

namespace kernel_files {
// clang-format off
inline constexpr char gemm_portable[] =
#include "../../../kernels/gemm/portable.cl"
;
// clang-format on
}  // namespace kernel_files

// tile_k is for 4-byte accumulators, and shrinks in proportion for wider ones.
struct portable_tile {
  int tile_m, tile_n, tile_k, item_m, item_n, k_slices, tiles_per_group, stages;
  tile_costs costs = {};
};

// clang-format off
// A tile with tile_m < tile_n also stands for its transpose. Those with several tiles per group serve batches.
inline constexpr portable_tile portable_tiles[] = {
    {128, 128, 16, 8, 8, 1, 1, 2, {0.936, 0.304}},
    {128, 64, 16, 8, 8, 1, 1, 2, {0.794, 2.41}},
    {64, 64, 16, 4, 4, 1, 1, 2, {1.06, 0.543}},
    {64, 64, 16, 8, 8, 1, 1, 2, {0.968, 2.98}},
    {64, 64, 32, 8, 4, 2, 1, 1, {0.968, 0.922}},
    {32, 32, 16, 4, 4, 1, 1, 1, {1.11, 1.49}},
    {32, 32, 64, 4, 4, 4, 1, 1, {1.02, 0.211}},
    {16, 16, 128, 4, 2, 8, 1, 1, {0.951, 1.06}},
    {4, 4, 512, 2, 2, 64, 1, 1, {1.03, 1.24}},
    {16, 64, 64, 4, 4, 4, 1, 1, {1.1, 0.757}},
    {16, 32, 128, 2, 4, 4, 1, 1, {0.968, 1.74}},
    {16, 128, 16, 4, 4, 1, 1, 1, {1.07, 1.27}},
    {8, 32, 128, 8, 2, 16, 1, 1, {1.01, 1.12}},
    {4, 128, 32, 4, 4, 8, 1, 1, {1.2, 0.924}},
    {4, 32, 128, 4, 2, 16, 1, 1, {1.02, 1.02}},
    {4, 8, 512, 4, 2, 64, 1, 1, {1.31, 1.08}},
    {1, 32, 256, 1, 4, 32, 1, 1, {1.17, 0.916}},
    {1, 8, 1024, 1, 2, 64, 1, 1, {1.39, 1.03}},
    {32, 32, 16, 4, 4, 1, 2, 1, {1.16, 0.994}},
    {16, 16, 16, 4, 2, 1, 4, 1, {0.944, 1}},
    {16, 16, 16, 4, 4, 1, 8, 1, {0.9, 1.02}},
    {8, 8, 8, 2, 2, 1, 8, 1, {0.447, 0.913}},
    {4, 4, 4, 2, 2, 1, 32, 1, {0.319, 0.935}},
};

inline constexpr kernel_costs portable_costs = make_kernel_costs("portable_costs", {
    {&kernel_costs::product, 1.16}, {&kernel_costs::local_byte, 0.00306},
    {&kernel_costs::vector_byte, 0.00761}, {&kernel_costs::scalar_load, 0.0536},
    {&kernel_costs::k_major_load, 1.38}, {&kernel_costs::cache_byte, 0.00688},
    {&kernel_costs::misaligned_sector, 0.678}, {&kernel_costs::misaligned_line, 0.0932},
    {&kernel_costs::store, 0.114}, {&kernel_costs::store_byte, 0.0186},
    {&kernel_costs::epilogue_warp, 104}, {&kernel_costs::start, 6842},
    {&kernel_costs::tile_latency, 804}, {&kernel_costs::block_latency, 632},
    {&kernel_costs::serial_fraction, 0.135}, {&kernel_costs::local_overlap, 0.0599},
    {&kernel_costs::load_overlap, 1}, {&kernel_costs::cache_overlap, 0.892},
    {&kernel_costs::latency_overlap, 0.78}, {&kernel_costs::memory_overlap, 0.353},
    {&kernel_costs::k_major_product, 0.144}, {&kernel_costs::structure_latency, 300}});
// clang-format on

// The local memory of one tile, in accumulator scalars: see kernels/gemm/portable.cl.
struct portable_local_layout {
  portable_local_layout(data_type type, const gemm_kernel_config& config)
      : padding(16 / get_accumulator_bytes(type)),
        a_pitch(config.a.is_k_major ? config.tile_k + padding : std::max(config.tile_m, padding)),
        b_pitch(config.b.is_k_major ? config.tile_k + padding : std::max(config.tile_n, padding)),
        a_block_size((config.a.is_k_major ? config.tile_m : config.tile_k) * a_pitch),
        b_block_size((config.b.is_k_major ? config.tile_n : config.tile_k) * b_pitch),
        staging_rows(std::min(config.item_m, padding) * (config.tile_m / config.item_m)),
        staging_pitch(std::max(config.tile_n, padding)),
        size(std::max(config.stages * (a_block_size + b_block_size),
                      config.k_slices * staging_rows * staging_pitch)) {}

  int padding;  // 16 bytes
  int a_pitch, b_pitch, a_block_size, b_block_size, staging_rows, staging_pitch;
  int size;  // without the padding between the tiles of a work-group
};

class portable_mainloop final : public gpu_mainloop {
 public:
  constexpr portable_mainloop()
      : gpu_mainloop(
            {"portable", 0, mainloop_traits::supports_split_k | mainloop_traits::schedules_triangle}) {}

  bool can_implement(const device_properties&, const gemm_descriptor&) const override { return true; }

  bool can_implement_config(const device_properties& properties, const gemm_descriptor& descriptor,
                            const gemm_kernel_config& config) const override {
    return find_constraint_violation(properties, get_requirements(properties, descriptor, config)) ==
               nullptr &&
           supports_structure(descriptor, config, true, true);
  }

  resource_requirements get_requirements(const device_properties& properties,
                                         const gemm_descriptor& descriptor,
                                         const gemm_kernel_config& config) const {
    if (config.item_m > config.tile_m || config.item_n > config.tile_n)
      return {1, 0, "item_m x item_n is larger than the tile"};
    const int bytes = get_accumulator_bytes(descriptor.get_input_type()), group_size = get_group_size(config);
    const int accumulator_count = config.item_m * config.item_n;
    const int fragment_bytes =
        (config.tile_m + config.tile_n) * config.tile_k * config.tiles_per_group * bytes / group_size;
    return {group_size, get_local_memory_bytes(descriptor, config),
            config.tile_k * bytes < 16 * config.k_slices ? "each slice needs 16 bytes of tile_k"
            : accumulator_count * bytes > properties.get_max_accumulator_bytes()
                ? "a work-item's accumulators do not fit its registers"
            : config.tile_k / config.k_slices * accumulator_count > 2048
                ? "the unrolled loop may have 2048 products"
            : fragment_bytes > 256 ? "each work-item may load 256 bytes at once"
                                   : nullptr};
  }

  // With `packs_inputs`, inputs that are k-major or misaligned are packed, since the mainloop is slower on
  // both.
  gemm_kernel_config make_config(const device_properties& properties, const gemm_descriptor& descriptor,
                                 const portable_tile& tile, bool packs_inputs) const {
    gemm_kernel_config config = make_tiled_config(*this, descriptor, tile.tile_m, tile.tile_n);
    config.tile_k = tile.tile_k * 4 / get_accumulator_bytes(descriptor.get_input_type());
    config.item_m = tile.item_m;
    config.item_n = tile.item_n;
    config.k_slices = tile.k_slices;
    config.tiles_per_group = tile.tiles_per_group;
    config.stages = tile.stages;
    config.load_size = 16 / get_element_bytes(descriptor.get_input_type());
    config.uses_ptx = has_ptx_helpers(properties, descriptor);
    config.is_in_place = !packs_inputs && ((descriptor.a.aliases_c && descriptor.n <= tile.tile_n) ||
                                           (descriptor.b.aliases_c && descriptor.m <= tile.tile_m));
    const auto configure_input = [&](const operand_descriptor& input, index_t row_count, int tile_rows,
                                     operand_config& loaded) {
      const bool is_aligned =
          !input.needs_gather() &&
          input.allows_vectors(input.is_k_major ? descriptor.k : row_count, config.load_size);
      if ((input.aliases_c && !config.is_in_place) || (packs_inputs && (input.is_k_major || !is_aligned)))
        loaded.enable_packing();
      loaded.is_k_major = input.is_k_major && !packs_inputs;
      loaded.is_aligned = (is_aligned || loaded.is_packed) &&
                          (loaded.is_k_major ? config.tile_k : tile_rows) >= config.load_size;
    };
    configure_input(descriptor.a, descriptor.m, tile.tile_m, config.a);
    configure_input(descriptor.b, descriptor.n, tile.tile_n, config.b);
    return config;
  }

  std::vector<gemm_kernel_config> enumerate_configs(const device_properties& properties,
                                                    const gemm_descriptor& descriptor) const override {
    std::vector<gemm_kernel_config> configs;
    const auto add_tile = [&](const portable_tile& tile, int table_index) {
      for (const bool packs_inputs : {false, true}) {
        if (is_pruned(descriptor, tile, packs_inputs)) continue;
        gemm_kernel_config config = make_config(properties, descriptor, tile, packs_inputs);
        config.tile_table_index = table_index;
        if (!packs_inputs || config.a.is_packed || config.b.is_packed) configs.push_back(config);
      }
    };
    for (int i = 0; i < static_cast<int>(std::size(portable_tiles)); ++i) {
      const portable_tile& tile = portable_tiles[i];
      add_tile(tile, i);
      if (tile.tile_m < tile.tile_n)
        add_tile({tile.tile_n, tile.tile_m, tile.tile_k, tile.item_n, tile.item_m, tile.k_slices,
                  tile.tiles_per_group, tile.stages},
                 i);
    }
    if (properties.max_work_group_size < 64) add_tile({4, 4, 4, 4, 4, 1, 1, 1}, -1);  // a single work-item
    return configs;
  }

  int get_group_size(const gemm_kernel_config& config) const override {
    return config.get_item_count() * config.k_slices * config.tiles_per_group;
  }

  // An upper bound: the kernel omits the padding if a work-group has one tile.
  index_t get_local_memory_bytes(const gemm_descriptor& descriptor,
                                 const gemm_kernel_config& config) const override {
    const portable_local_layout local(descriptor.get_input_type(), config);
    return index_t{config.tiles_per_group} * (local.size + local.padding) *
           get_accumulator_bytes(descriptor.get_input_type());
  }

  int get_resident_group_count(const device_properties& properties, const gemm_descriptor& descriptor,
                               const gemm_kernel_config& config) const override {
    const data_type type = descriptor.get_input_type();
    const int group_size = get_group_size(config),
              k_major_count = int{config.a.is_k_major} + int{config.b.is_k_major};
    const auto get_fragment_bytes = [&](bool is_b) {
      return config.get_tile_rows(is_b) * config.tile_k * config.tiles_per_group *
             (config.get_input(is_b).is_aligned ? get_element_bytes(type) : get_accumulator_bytes(type)) /
             group_size;
    };
    const int accumulator_bytes = config.item_m * config.item_n * get_accumulator_bytes(type);
    const int register_bytes = accumulator_bytes * (4 + 2 * k_major_count) / 4 + get_fragment_bytes(false) +
                               get_fragment_bytes(true);
    const index_t local_capacity = properties.cuda_arch != 0 ? properties.get_static_local_memory_bytes()
                                                             : 2 * properties.local_memory_bytes;
    const index_t register_limit = 65536 / (std::min(255, 40 + register_bytes / 4) * group_size),
                  local_limit = local_capacity / (get_local_memory_bytes(descriptor, config) + 1024);
    return to_int32(std::clamp<index_t>(std::min(local_limit, register_limit), 1, 16));
  }

  cost_inputs get_cost_inputs(const device_properties& properties, const gemm_descriptor& descriptor,
                              const gemm_kernel_config& config) const override {
    return {
        &portable_costs, get_fma_rate(properties, descriptor.get_input_type()),
        static_cast<double>(config.tile_k),
        config.tile_table_index < 0 ? &neutral_tile_costs : &portable_tiles[config.tile_table_index].costs};
  }

  program_source make_source(const device_properties& properties, const gemm_descriptor& descriptor,
                             const gemm_kernel_config& config) const override {
    const data_type type = descriptor.get_input_type();
    const portable_local_layout local(type, config);
    program_source source = make_tiled_prelude(properties, descriptor, config);
    source.define("ITEM_M", config.item_m);
    source.define("ITEM_N", config.item_n);
    source.define("K_SLICES", config.k_slices);
    source.define("TILES_PER_GROUP", config.tiles_per_group);
    source.define("STAGES", config.stages);
    source.define("IN_PLACE", config.is_in_place);
    source.define("LOAD_SIZE", config.load_size);
    source.define("LOAD_REALS", config.load_size * get_component_count(type));
    source.define("LOAD_BITS", get_bits_type(config.load_size * get_element_bytes(type)));
    source.define("A_PITCH", local.a_pitch);
    source.define("B_PITCH", local.b_pitch);
    source.define("A_BLOCK_SIZE", local.a_block_size);
    source.define("B_BLOCK_SIZE", local.b_block_size);
    source.define("STAGING_ROWS", local.staging_rows);
    source.define("STAGING_PITCH", local.staging_pitch);
    source.define("LOCAL_SIZE_PER_TILE", local.size + (config.tiles_per_group > 1 ? local.padding : 0));
    source.include(kernel_files::local_memory);
    source.include(kernel_files::gemm_portable);
    return source;
  }

 private:
  // Several tiles per group pay only in a batch, and packing only for large tiles.
  static bool is_pruned(const gemm_descriptor& descriptor, const portable_tile& tile, bool packs_inputs) {
    return (tile.tiles_per_group > 1 && descriptor.batch_count == 1) ||
           (packs_inputs && (std::min(tile.tile_m, tile.tile_n) < 64 || descriptor.k == 0));
  }
};

inline constexpr portable_mainloop portable_gemm;

}  // namespace gpublas::detail
