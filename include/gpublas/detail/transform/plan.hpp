// The tuning families of packing and of element-wise matrix operations, and the choice of the latter's tile.
#pragma once

#include <algorithm>

#include "../core/tuning_parameters.hpp"

namespace gpublas::detail {

// See kernels/transform/pack.cl. CPUs pack with the element-wise kernel instead, to the same padding.
struct pack_family {
  int group_size;
  int tile_size;  // a work-group copies tile_size x tile_size elements

  static constexpr const char* name = "pack";
  static constexpr const char* routines = "pack";
  static constexpr bool is_per_shape = false;

  static std::vector<tuning_parameter<pack_family>> get_parameters(const device_properties& properties) {
    return {{&pack_family::group_size, {"group", select_choices(properties, {32, 64, 128, 256, 512}, 256)}},
            {&pack_family::tile_size, {"side", select_choices(properties, {16, 32, 64}, 64)}}};
  }

  static pack_family get_defaults(const device_properties& properties, data_type type) {
    const bool fits_large_tile = get_element_bytes(type) <= 4 && properties.local_memory_bytes >= 32768 &&
                                 properties.max_work_group_size >= 64;
    const pack_family preferred{clamp_group_size(properties, fits_large_tile ? 256 : 64),
                                fits_large_tile ? 64 : 32};
    const bool is_supported =
        find_constraint_violation(properties, preferred.get_requirements(properties, type)) == nullptr;
    return is_supported ? preferred : pack_family{32, 16};
  }

  resource_requirements get_requirements(const device_properties& properties, data_type type) const {
    if (properties.is_cpu) return {1};
    const bool divides_evenly =
        tile_size <= group_size && 16 * group_size <= tile_size * tile_size * get_element_bytes(type);
    return {group_size, index_t{tile_size} * (tile_size + 1) * get_element_bytes(type),
            divides_evenly
                ? nullptr
                : "group must be at least side, and each work-item needs 16 bytes of the tile to write"};
  }

  // A dimension of the packed copy.
  index_t get_padded_size(index_t size) const { return round_up(size, tile_size); }
};

// The preferred tile of kernels/transform/elementwise.cl. Its inner dimension is the output's contiguous one.
struct copy_family {
  int group_size, tile_outer, tile_inner;

  static constexpr const char* name = "omatcopy";
  static constexpr const char* routines = "omatcopy geam convert pad transpose im2col";
  static constexpr bool is_per_shape = false;

  static std::vector<tuning_parameter<copy_family>> get_parameters(const device_properties& properties) {
    return {{&copy_family::group_size, make_group_size_key(properties, 512)},
            {&copy_family::tile_outer, {"lines", {16, 32, 64, 128}}},
            {&copy_family::tile_inner,
             {"length",
              properties.is_cpu ? std::vector{64, 128, 256, 1024} : std::vector{16, 32, 64, 128, 256}}}};
  }

  static copy_family get_defaults(const device_properties& properties, data_type type) {
    if (properties.is_cpu) return {1, get_accumulator_bytes(type) == 4 ? 16 : 64, 256};
    const bool fits_large_tile =
        properties.max_work_group_size >= 256 && properties.local_memory_bytes >= 49152;
    const int tile_size = (get_element_bytes(type) <= 4 ? 32 : 16) * (fits_large_tile ? 2 : 1);
    return {clamp_group_size(properties, fits_large_tile ? 256 : 64), tile_size,
            is_16_bit(type) ? 2 * tile_size : tile_size};
  }

  resource_requirements get_requirements(const device_properties& properties, data_type type) const {
    if (properties.is_cpu) return {1};
    const int elements_per_thread = tile_outer * tile_inner / group_size;
    const bool fits_registers =
        elements_per_thread >= 1 && elements_per_thread * get_element_bytes(type) <= 256;
    return {group_size, 2 * index_t{tile_outer} * (tile_inner + 2) * get_element_bytes(type),
            fits_registers ? nullptr : "each work-item holds 1 element to 256 bytes"};
  }
};

// The type whose accumulator an element-wise operation computes in.
constexpr data_type get_arithmetic_type(data_type input_type, data_type output_type) {
  return is_double(output_type) ? output_type : input_type;
}

// The output of an element-wise operation.
struct elementwise_extent {
  index_t outer_size, inner_size;
  index_t bandwidth;  // the lower plus the upper one

  // The most inner indices that the stored elements of `outer_count` consecutive outer indices span.
  index_t get_stored_span(index_t outer_count) const { return std::min(inner_size, bandwidth + outer_count); }
};

struct elementwise_plan {
  copy_family tile;
  int packet_size;  // of the output, in elements
  int halo;         // the elements by which tiles overlap, so that their stores can start on a 32-byte sector
};

// Takes the `preferred` tile, unless a narrow or a small one covers at most two thirds as many elements.
// `alignment` is that of the output, in bytes.
inline elementwise_plan plan_elementwise(const device_properties& properties, const copy_family& preferred,
                                         data_type input_type, data_type output_type,
                                         const elementwise_extent& output, int alignment) {
  if (properties.is_cpu)
    return {
        preferred,
        get_vector_bytes(properties) / get_accumulator_bytes(get_arithmetic_type(input_type, output_type)),
        0};
  const copy_family defaults = copy_family::get_defaults(properties, input_type);
  const int area = defaults.tile_outer * defaults.tile_outer,
            small_group_size = clamp_group_size(properties, 64);
  const copy_family candidates[] = {preferred,
                                    {defaults.group_size, area / 16, 16},
                                    {defaults.group_size, 16, area / 16},
                                    {defaults.group_size, area / 4, 4},
                                    {defaults.group_size, 4, area / 4},
                                    {small_group_size, 16, 16},
                                    {small_group_size, 8, 8}};
  copy_family tile = preferred;
  index_t min_covered_count = index_max;
  for (const copy_family& candidate : candidates) {
    const index_t covered_count =
        round_up(output.outer_size, candidate.tile_outer) *
        round_up(output.get_stored_span(candidate.tile_outer), candidate.tile_inner);
    if (covered_count > min_covered_count / 3 * 2) continue;
    min_covered_count = covered_count;
    tile = candidate;
  }
  const int element_bytes = get_element_bytes(output_type), sector_size = 32 / element_bytes;
  const bool has_halo =
      alignment < 32 && tile.tile_inner >= 4 * sector_size && output.inner_size > tile.tile_inner;
  const int max_packet_size =
      has_halo ? 16 / element_bytes : std::clamp(std::min(alignment, 16) / element_bytes, 1, tile.tile_inner);
  return {tile, std::min(max_packet_size, tile.tile_outer * tile.tile_inner / tile.group_size),
          has_halo ? sector_size : 0};
}

}  // namespace gpublas::detail
