// The tuning families of level 1, and how their kernels partition a vector.
#pragma once

#include <algorithm>

#include "../core/kernel_config.hpp"
#include "../core/tuning_parameters.hpp"
#include "operations.hpp"

namespace gpublas::detail {

struct map_family {
  int group_size;
  int granularity;  // on a GPU the most packets per work-item; on a CPU the chunks per core

  static constexpr const char* name = "map";
  static constexpr const char* routines = "map copy swap fill scal axpy axpby hadamard rot rotm";
  static constexpr bool is_per_shape = false;

  static std::vector<tuning_parameter<map_family>> get_parameters(const device_properties& properties) {
    return {{&map_family::group_size, make_group_size_key(properties, 1024)},
            {&map_family::granularity, {"shares", {1, 2, 4, 8, 16}}}};
  }

  static map_family get_defaults(const device_properties& properties, data_type) {
    return {properties.is_cpu ? 1 : clamp_group_size(properties, 256), 4};
  }

  resource_requirements get_requirements(const device_properties&, data_type) const { return {group_size}; }
};

// The last four members of map_args in kernels/level1/map.cl.
struct map_plan {
  index_t chunk_size;  // in elements
  index_t threads_per_entry;
  index_t is_chunk_per_group;  // otherwise each work-item has its own chunk
  index_t alignment;           // of the chunks of y, in elements
};

// `parameters.group_size` is that of the compiled kernel.
inline map_plan plan_map(const device_properties& properties, const map_family& parameters, data_type type,
                         map_operation operation, index_t size, index_t entry_count) {
  const index_t packet_size = get_vector_packet_size(properties, type), group_size = parameters.group_size;
  // Long vectors are written in whole cache lines. For short ones, that would leave too many work-items idle.
  const index_t alignment = properties.is_cpu || size < 64 * packet_size ? packet_size : 8 * packet_size;
  const index_t span = size + alignment - 1;
  if (properties.is_cpu) {
    const index_t chunk_count = index_t{parameters.granularity} * properties.compute_units;
    const index_t chunk_size =
        std::max(round_up(ceil_div(span, chunk_count), packet_size), 4096 * packet_size);
    return {chunk_size, ceil_div(span, chunk_size), 0, alignment};
  }
  // Where its prologue is costly, a work-item takes several packets once the launch has many waves. Two
  // outputs cannot both be aligned, and the cache merges their partial lines only if they are written
  // together.
  const bool has_costly_prologue =
      is_16_bit(type) || type == data_type::complex128 || entry_count > 1 || operation == map_operation::fill;
  const index_t wave_count = size * entry_count / (packet_size * 2048 * properties.compute_units);
  const index_t packets_per_thread =
      std::min<index_t>({wave_count / 8, size / (8 * packet_size * group_size), parameters.granularity});
  if (!has_costly_prologue || operation >= map_operation::swap || packets_per_thread <= 1)
    return {packet_size, ceil_div(span, packet_size), 0, alignment};
  const index_t chunk_size = packets_per_thread * group_size * packet_size;
  return {chunk_size, ceil_div(span, chunk_size) * group_size, 1, alignment};
}

// The largest size of partial_result in kernels/level1/reduce.cl.
inline constexpr index_t partial_result_bytes = 40;

// A block is four packets for each work-item of a group.
struct reduce_family {
  int group_size;
  int groups_per_unit;   // on a GPU
  int blocks_per_group;  // on a CPU

  static constexpr const char* name = "reduce";
  static constexpr const char* routines =
      "reduce dot dotu dotc dsdot sdsdot nrm2 asum sum iamax iamin imax imin";
  static constexpr bool is_per_shape = false;

  static std::vector<tuning_parameter<reduce_family>> get_parameters(const device_properties& properties) {
    return {{&reduce_family::group_size, make_group_size_key(properties, 512)},
            {&reduce_family::groups_per_unit, {"waves", select_choices(properties, {2, 4, 8, 12, 24}, 12)}},
            {&reduce_family::blocks_per_group,
             {"grain", properties.is_cpu ? std::vector{256, 1024, 2048, 8192, 32768} : std::vector{2048}}}};
  }

  static reduce_family get_defaults(const device_properties& properties, data_type) {
    return {properties.is_cpu ? 1 : clamp_group_size(properties, 256), 12, 2048};
  }

  resource_requirements get_requirements(const device_properties&, data_type) const {
    return {group_size, partial_result_bytes * group_size};
  }
};

// The alignment of the chunks of x, in elements.
inline int get_reduce_alignment(const device_properties& properties, data_type type) {
  return get_vector_packet_size(properties, type) * (properties.is_cpu ? 1 : 8);
}

struct reduce_plan {
  index_t chunk_size;  // elements per work-group
  index_t group_count;
};

// Uses one work-group while that is faster than merging several, whose partial results must fit in the
// reserved scratch memory. `parameters.group_size` is that of the compiled kernel.
inline reduce_plan plan_reduce(const device_properties& properties, const reduce_family& parameters,
                               data_type type, index_t size) {
  constexpr index_t max_group_count = reserved_scratch_bytes / partial_result_bytes - 1;
  const index_t block_size = 4 * index_t{parameters.group_size} * get_vector_packet_size(properties, type);
  const index_t span = std::max<index_t>(size + get_reduce_alignment(properties, type) - 1, 1);
  const index_t block_count = ceil_div(span, block_size);
  const index_t preferred_group_count =
      properties.is_cpu ? block_count / parameters.blocks_per_group
      : block_count <= 4
          ? 1
          : std::min(block_count, index_t{parameters.groups_per_unit} * properties.compute_units);
  const index_t chunk_size =
      ceil_div(block_count, std::clamp<index_t>(preferred_group_count, 1, max_group_count)) * block_size;
  return {chunk_size, ceil_div(span, chunk_size)};
}

}  // namespace gpublas::detail
