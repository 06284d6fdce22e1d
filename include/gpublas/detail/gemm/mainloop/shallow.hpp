// The shallow mainloop: products with a small k, whose time goes into storing C.
#pragma once

#include <algorithm>

#include "../planner.hpp"
#include "../source.hpp"

namespace gpublas::detail {

namespace kernel_files {
// clang-format off
inline constexpr char gemm_shallow[] =
#include "../../../kernels/gemm/shallow.cl"
;
// clang-format on
}  // namespace kernel_files

// clang-format off
inline constexpr kernel_costs shallow_costs = make_kernel_costs("shallow_costs", {
    {&kernel_costs::product, 1.09}, {&kernel_costs::local_byte, 0.0056},
    {&kernel_costs::vector_byte, 0.01}, {&kernel_costs::scalar_load, 0.0365},
    {&kernel_costs::k_major_load, 2.98}, {&kernel_costs::cache_byte, 0.00827},
    {&kernel_costs::misaligned_sector, 2.49}, {&kernel_costs::misaligned_line, 0.128},
    {&kernel_costs::store, 0.321}, {&kernel_costs::store_byte, 0.0258},
    {&kernel_costs::epilogue_warp, 0.231}, {&kernel_costs::start, 6876},
    {&kernel_costs::tile_latency, 52.2}, {&kernel_costs::block_latency, 807},
    {&kernel_costs::serial_fraction, 4.73}, {&kernel_costs::local_overlap, 0.131},
    {&kernel_costs::load_overlap, 1}, {&kernel_costs::cache_overlap, 0.0203},
    {&kernel_costs::latency_overlap, 1}, {&kernel_costs::memory_overlap, 0.182}});
// clang-format on

class shallow_mainloop final : public gpu_mainloop {
 public:
  constexpr shallow_mainloop() : gpu_mainloop({"shallow", 2, mainloop_traits::shifts_tiles}) {}

  bool can_implement(const device_properties& properties, const gemm_descriptor&) const override {
    return properties.max_work_group_size >= group_size && properties.local_memory_bytes >= 16384;
  }

  bool can_implement_config(const device_properties&, const gemm_descriptor& descriptor,
                            const gemm_kernel_config& config) const override {
    return supports_structure(descriptor, config, false, false);
  }

  std::vector<gemm_kernel_config> enumerate_configs(const device_properties& properties,
                                                    const gemm_descriptor& descriptor) const override {
    std::vector<gemm_kernel_config> configs;
    if (descriptor.k > max_profitable_k) return configs;
    const int packet_size = 16 / get_accumulator_bytes(descriptor.get_input_type());
    for (const auto& [item_m, tile_k] : {std::pair(16, 4 * packet_size), std::pair(8, 4 * packet_size),
                                         std::pair(16, std::max(packet_size, 2))}) {
      gemm_kernel_config& config = configs.emplace_back(
          make_tiled_config(*this, descriptor, row_class_count * item_m, lane_count * packet_size));
      config.tile_k = tile_k;
      config.item_m = item_m;
      config.item_n = config.packet_size = packet_size;
      config.uses_ptx = has_ptx_helpers(properties, descriptor) && is_16_bit(descriptor.get_input_type());
    }
    return configs;
  }

  int get_group_size(const gemm_kernel_config&) const override { return group_size; }

  int get_resident_group_count(const device_properties&, const gemm_descriptor&,
                               const gemm_kernel_config& config) const override {
    return config.item_m > 8 ? 4 : 6;
  }

  // The last block of k ends at k, and is not padded to tile_k.
  cost_inputs get_cost_inputs(const device_properties& properties, const gemm_descriptor& descriptor,
                              const gemm_kernel_config& config) const override {
    const index_t block_count = std::max<index_t>(ceil_div(descriptor.k, config.tile_k), 1);
    return {&shallow_costs, get_fma_rate(properties, descriptor.get_input_type()),
            static_cast<double>(descriptor.k) / static_cast<double>(block_count)};
  }

  program_source make_source(const device_properties& properties, const gemm_descriptor& descriptor,
                             const gemm_kernel_config& config) const override {
    program_source source = make_tiled_prelude(properties, descriptor, config);
    source.define("ITEM_M", config.item_m);
    source.include(kernel_files::local_memory);
    source.include(kernel_files::gemm_shallow);
    return source;
  }

 private:
  static constexpr int row_class_count = 4, lane_count = 32, group_size = row_class_count * lane_count;
  static constexpr index_t max_profitable_k = 256;
};

inline constexpr shallow_mainloop shallow_gemm;

}  // namespace gpublas::detail
