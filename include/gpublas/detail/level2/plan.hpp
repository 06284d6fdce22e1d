// The tuning families of level 2, the choice of a gemv kernel, and the partition of a matrix into tiles.
// An inner vector is the stored elements with one outer index: see kernels/level2/arguments.cl.
#pragma once

#include <algorithm>

#include "../core/kernel_config.hpp"
#include "../core/matrix_descriptor.hpp"
#include "../core/tuning_parameters.hpp"

namespace gpublas::detail {

enum class tiled_routine { gemv, symv, update };

// The parameters of the tiled kernels: see kernels/level2/tile_access.cl.
template <tiled_routine Routine>
struct tiled_family {
  int group_size;
  int outer_unroll;    // the inner vectors that a work-item processes together
  int inner_threads;   // the work-items along one inner vector
  int tiles_per_unit;  // per compute unit

  static constexpr bool is_symv = Routine == tiled_routine::symv,
                        is_update = Routine == tiled_routine::update;
  static constexpr const char* name = is_symv ? "symv" : is_update ? "update" : "gemv";
  static constexpr const char* routines = is_symv ? "symv sbmv spmv hemv hbmv hpmv"
                                          : is_update
                                              ? "update ger geru gerc syr spr her hpr syr2 spr2 her2 hpr2"
                                              : "gemv gbmv trmv tbmv tpmv";
  static constexpr bool is_per_shape = false;

  static std::vector<tuning_parameter<tiled_family>> get_parameters(const device_properties& properties) {
    return {{&tiled_family::group_size, make_group_size_key(properties, 512)},
            {&tiled_family::outer_unroll, {"lines", {2, 4, 8}}},
            {&tiled_family::inner_threads, {"lanes", select_choices(properties, {8, 16, 32, 64}, 1)}},
            {&tiled_family::tiles_per_unit,
             {"waves", properties.is_cpu ? std::vector{2, 4, 8, 16} : std::vector{6, 12, 24, 48}}}};
  }

  static tiled_family get_defaults(const device_properties& properties, data_type type) {
    if (properties.is_cpu && is_symv && get_accumulator_bytes(type) == 4 &&
        properties.float_vector_width >= 16)
      return {1, 8, 1, 2};
    if (properties.is_cpu) return {1, 4, 1, 4};
    const index_t local_bytes = properties.local_memory_bytes;
    const int max_group_size = local_bytes >= 49152 ? 256 : local_bytes >= 32768 ? 128 : 64;
    const bool is_local_memory_limited = local_bytes < 49152 && get_accumulator_bytes(type) == 16;
    // symv stores a partial sum per inner index for each block, so its blocks span more outer indices.
    return {clamp_group_size(properties, max_group_size), is_update || is_local_memory_limited ? 4 : 8,
            is_symv ? 16 : 32, 24};
  }

  resource_requirements get_requirements(const device_properties& properties, data_type type) const {
    if (properties.is_cpu || is_update) return {group_size};
    const int sums_per_thread =
        std::max((is_symv ? 4 : 2) * get_vector_packet_size(properties, type), outer_unroll);
    return {group_size, index_t{sums_per_thread} * group_size * get_accumulator_bytes(type)};
  }
};

using gemv_family = tiled_family<tiled_routine::gemv>;
using symv_family = tiled_family<tiled_routine::symv>;
using update_family = tiled_family<tiled_routine::update>;

// A CPU substitutes on one thread, and uses the defaults of a GPU only if the workspace limit is too low for
// that.
struct trsv_family {
  int group_size;
  int block_size;  // the order of the diagonal blocks

  static constexpr const char* name = "trsv";
  static constexpr const char* routines = "trsv tbsv tpsv";
  static constexpr bool is_per_shape = false;

  static std::vector<tuning_parameter<trsv_family>> get_parameters(const device_properties& properties) {
    return {{&trsv_family::group_size, {"group", select_choices(properties, {32, 64, 128, 256}, 256)}},
            {&trsv_family::block_size, {"block", select_choices(properties, {16, 32, 64}, 64)}}};
  }

  static trsv_family get_defaults(const device_properties& properties, data_type type) {
    trsv_family defaults{clamp_group_size(properties, 256), clamp_group_size(properties, 64)};
    while (defaults.block_size > 16 &&
           find_constraint_violation(properties, defaults.get_requirements(properties, type)) != nullptr)
      defaults.block_size /= 2;
    return defaults;
  }

  resource_requirements get_requirements(const device_properties& properties, data_type type) const {
    const bool is_valid = block_size <= group_size && group_size <= block_size * block_size;
    return {group_size,
            ((block_size + 8) * block_size + group_size + 1) * index_t{get_accumulator_bytes(type)},
            is_valid ? nullptr : "group must lie between block and its square", properties.cuda_arch == 90};
  }
};

// What a kernel does with each inner vector. A rank update has neither dots nor axpys, and only it has a
// rank.
struct level2_operations {
  config_flag has_dots, has_axpys;
  int rank = 0;
};

struct level2_problem {
  data_type type;
  matrix_descriptor a;
  level2_operations operations;
  index_t entry_count;
  bool is_aligned;            // inner index 0 is on a multiple of 16 bytes at every outer index
  bool allows_direct_output;  // y is not x and the diagonal is not added separately, so a tile may write y

  index_t get_output_count() const { return operations.has_axpys ? a.inner_size : a.outer_size; }
  // The most dot terms, or axpy terms, of one output.
  index_t get_max_term_count() const {
    return std::max(operations.has_dots ? a.get_max_inner_count() : 0,
                    operations.has_axpys ? a.get_max_outer_count() : 0);
  }
};

inline constexpr int gather_group_size = 512;

// The most accumulators that a work-item keeps in private memory on a CPU.
inline index_t get_max_cpu_segment_size(data_type type) { return 16384 / get_accumulator_bytes(type); }

// How the work-items of a tiled kernel are arranged over a tile.
struct tile_thread_layout {
  int max_inner_threads, outer_unroll;
  int alignment_period = 1;  // outer indices that differ by this have the same misalignment

  int get_inner_threads(int group_size) const {
    return std::min(max_inner_threads, group_size / alignment_period);
  }
};

struct tile_config {
  tile_thread_layout threads;
  int group_size, tiles_per_unit;
  bool has_single_segment = false;  // however few tiles that leaves
};

// Misalignment makes blocks span many outer indices, so there are few of them. If larger work-groups can fill
// the device with one segment per block, a medium-sized matrix needs no second launch.
inline void try_single_segment(const device_properties& properties, const level2_problem& problem,
                               tile_config& config) {
  constexpr int outer_unroll = 4;
  const matrix_descriptor& a = problem.a;
  const index_t unit_count = properties.compute_units,
                block_count =
                    ceil_div(a.outer_size, index_t{outer_unroll} * config.threads.alignment_period) *
                    problem.entry_count;
  if (!problem.allows_direct_output || !a.is_full() || 4 * block_count < 3 * unit_count ||
      block_count > 4 * unit_count ||
      a.outer_size * a.inner_size * problem.entry_count >
          (unit_count << 19) / get_element_bytes(problem.type))
    return;
  config.threads.outer_unroll = outer_unroll;
  config.has_single_segment = true;
  config.group_size = to_int32(1024 / round_up_to_power_of_two(ceil_div(block_count, unit_count)));
  while (index_t{2} * outer_unroll * config.group_size * get_accumulator_bytes(problem.type) >
         properties.local_memory_bytes)
    config.group_size /= 2;
}

inline tile_config choose_tile_config(const device_properties& properties, const tuning_table& tuning,
                                      const level2_problem& problem) {
  const bool has_dots = problem.operations.has_dots, has_axpys = problem.operations.has_axpys;
  const auto make_config = [](const auto& tuned) {
    return tile_config{{tuned.inner_threads, tuned.outer_unroll}, tuned.group_size, tuned.tiles_per_unit};
  };
  tile_config config = has_dots && has_axpys ? make_config(tuning.get<symv_family>(properties, problem.type))
                       : has_dots || has_axpys
                           ? make_config(tuning.get<gemv_family>(properties, problem.type))
                           : make_config(tuning.get<update_family>(properties, problem.type));
  if (properties.is_cpu) return config;
  tile_thread_layout& threads = config.threads;
  const int packet_size = get_vector_packet_size(properties, problem.type);
  const index_t packet_count =
      round_up_to_power_of_two(ceil_div(problem.a.get_max_inner_count(), packet_size));
  threads.max_inner_threads = to_int32(std::min<index_t>(packet_count, threads.max_inner_threads));
  // A work-group with few inner vectors can process them in one segment. If the whole matrix has few, they
  // need all of its work-items.
  if (packet_count >= 512 &&
      ((has_dots && !has_axpys) || problem.a.outer_size <= 2 * index_t{threads.outer_unroll}))
    threads.max_inner_threads = 256;
  if (!problem.is_aligned && packet_size > 1)
    threads.alignment_period = packet_size * (problem.a.stride_increment != 0 ? 2 : 1);
  if (has_dots && !has_axpys && threads.max_inner_threads == 256 && threads.alignment_period > 1)
    try_single_segment(properties, problem, config);
  return config;
}

// Blocks of outer indices, each divided into segments of inner indices. kernels/level2/arguments.cl explains
// the members that level2_args also has.
struct tile_plan {
  index_t block_size, block_count, segment_size, segment_count;
  int log2_step_size;
  index_t step_overlap;
  bool has_direct_output;
  index_t axpy_partials_offset, workspace_bytes;  // the partial sums of the dots are at offset 0

  index_t get_tile_count() const { return block_count * segment_count; }  // of one entry
};

inline tile_plan plan_tiles(const device_properties& properties, const level2_problem& problem,
                            const tile_config& config) {
  const matrix_descriptor& a = problem.a;
  const bool has_dots = problem.operations.has_dots, has_axpys = problem.operations.has_axpys,
             is_cpu = properties.is_cpu;
  const index_t unit_count = properties.compute_units,
                packet_size = get_vector_packet_size(properties, problem.type);
  const index_t inner_threads = config.threads.get_inner_threads(config.group_size),
                inner_step = inner_threads * packet_size,
                outer_step = config.group_size / inner_threads * config.threads.outer_unroll;
  const index_t max_inner_count = a.get_max_inner_count(), element_count = a.outer_size * max_inner_count;
  const bool is_narrow_band = max_inner_count < a.inner_size;
  // Enough tiles to occupy and balance the device, but none with fewer than min_tile_elements.
  const index_t min_tile_elements = is_cpu ? 1 << 16 : outer_step * inner_step;
  const index_t target_tile_count =
      std::clamp<index_t>(element_count / min_tile_elements, 1,
                          ceil_div(unit_count * config.tiles_per_unit, problem.entry_count));
  tile_plan plan{};
  plan.step_overlap = config.threads.alignment_period > 1 ? packet_size : 0;
  while (index_t{1} << plan.log2_step_size < inner_step) ++plan.log2_step_size;
  const auto partition_outer = [&](index_t requested_block_count) {
    plan.block_size = round_up(ceil_div(a.outer_size, requested_block_count), outer_step);
    // In a band, a larger block would cover more inner indices that are not stored.
    if (is_narrow_band && !is_cpu)
      plan.block_size = std::min(plan.block_size, round_up(ceil_div(max_inner_count, 2), outer_step));
    plan.block_count = ceil_div(a.outer_size, plan.block_size);
  };
  const auto get_block_inner_size = [&] {
    return std::min(a.inner_size, a.lower_bandwidth + a.upper_bandwidth + plan.block_size + 31) +
           plan.step_overlap;
  };

  const index_t max_cpu_segment_size = get_max_cpu_segment_size(problem.type);
  if (is_cpu && has_axpys && problem.allows_direct_output && a.is_full() && a.outer_size <= 2048 &&
      8 * a.inner_size >= unit_count * max_cpu_segment_size) {
    // Reducing partial sums would cost as much as hundreds of inner vectors, so only the inner dimension is
    // divided.
    const index_t segment_count =
        round_up(ceil_div(a.inner_size, max_cpu_segment_size), std::min(unit_count, target_tile_count));
    plan.segment_size = round_up(ceil_div(a.inner_size, segment_count), 64);
    partition_outer(1);
  } else if (is_cpu && has_axpys) {
    plan.segment_size = round_up(ceil_div(a.inner_size, ceil_div(a.inner_size, max_cpu_segment_size)), 64);
    const index_t oversubscription = is_narrow_band || !problem.allows_direct_output ? 2 : 1;
    const index_t block_count =
        ceil_div(target_tile_count * oversubscription, ceil_div(max_inner_count, plan.segment_size));
    // Each core gets the blocks of a triangle in pairs, a long one and a short one.
    partition_outer(oversubscription > 1 && block_count > 2 * unit_count
                        ? round_up(block_count, 2 * unit_count)
                        : block_count);
  } else if (has_axpys && !has_dots) {
    plan.segment_size = inner_step;
    partition_outer(std::clamp<index_t>(target_tile_count / 2 / ceil_div(max_inner_count, inner_step), 1,
                                        ceil_div(a.outer_size, 2 * outer_step)));
  } else if (!is_cpu && !has_dots) {
    // A tile of a rank update has up to four steps, which amortizes its setup.
    plan.segment_size =
        inner_step * std::clamp<index_t>(element_count / (4 * target_tile_count * min_tile_elements), 1, 4);
    partition_outer(a.outer_size);
  } else {
    partition_outer(is_cpu ? target_tile_count : a.outer_size);
    const bool has_single_segment =
        !is_cpu && (config.has_single_segment ||
                    (problem.allows_direct_output && 6 * plan.block_count >= target_tile_count));
    const index_t segment_count = has_single_segment ? 1 : ceil_div(target_tile_count, plan.block_count);
    plan.segment_size =
        round_up(ceil_div(get_block_inner_size(), segment_count), std::max<index_t>(inner_step, 64));
  }
  plan.segment_count = ceil_div(get_block_inner_size(), plan.segment_size);

  plan.has_direct_output =
      problem.allows_direct_output && a.is_full() &&
      (has_dots ? plan.segment_count == 1 : plan.block_count == 1 && plan.step_overlap == 0);
  const index_t partial_bytes =
      plan.has_direct_output ? 0 : problem.entry_count * get_accumulator_bytes(problem.type);
  const index_t axpy_partials_per_tile =
      has_axpys ? plan.segment_size + plan.segment_size / inner_step * plan.step_overlap : 0;
  plan.axpy_partials_offset = has_dots ? round_up(plan.segment_count * a.outer_size * partial_bytes, 256) : 0;
  plan.workspace_bytes =
      plan.axpy_partials_offset + plan.get_tile_count() * axpy_partials_per_tile * partial_bytes;
  return plan;
}

// A power of two near `requested_threads`, at most `max_threads`, that leaves each work-item a few terms.
inline index_t limit_threads_per_output(const device_properties& properties, index_t requested_threads,
                                        index_t term_count, index_t max_threads) {
  return properties.is_cpu
             ? 1
             : std::min(round_up_to_power_of_two(std::min(requested_threads, ceil_div(term_count, 8))),
                        max_threads);
}

// The most work-items per output with which a work-group still loads for `adjacent_outputs` outputs. Terms at
// different outer indices need that to be coalesced.
inline index_t get_max_coalesced_threads(index_t output_count, int group_size, int adjacent_outputs) {
  return std::max<index_t>(
      group_size / round_up_to_power_of_two(std::min<index_t>(output_count, adjacent_outputs)), 1);
}

// The terms that a work-item of gemv_gather loads together, within 64 registers.
inline int get_terms_per_iteration(data_type type) {
  return get_accumulator_bytes(type) == 16 ? 3 : 64 / get_accumulator_bytes(type);
}

// The work-items per output of gemv_gather. They give each compute unit at most one work-group, since a unit
// with a second would take twice as long; the work-groups of a triangle have half the work. For dots, up to 8
// adjacent work-items load together if each still has a full iteration.
inline index_t choose_gather_threads(const device_properties& properties, const level2_problem& problem,
                                     index_t output_count, int group_size) {
  const bool has_dots = problem.operations.has_dots, has_axpys = problem.operations.has_axpys;
  const index_t term_count = problem.get_max_term_count();
  const bool is_triangle =
      !problem.a.is_full() && term_count + 1 >= problem.get_output_count() && has_dots != has_axpys;
  const index_t occupancy_threads = index_t{properties.compute_units} * gather_group_size *
                                    (is_triangle ? 2 : 1) / (output_count * problem.entry_count);
  const index_t coalescing_threads =
      has_dots ? std::min<index_t>(term_count / get_terms_per_iteration(problem.type), 8) : 1;
  const index_t rounded_down =
      round_up_to_power_of_two(std::max(occupancy_threads, coalescing_threads) / 2 + 1);
  return limit_threads_per_output(
      properties, rounded_down, term_count,
      has_axpys
          ? get_max_coalesced_threads(output_count, group_size, 16 / get_accumulator_bytes(problem.type))
          : group_size);
}

// The work-items per output of gemv_reduce_partials. `output_count` is that of all entries together.
inline index_t choose_reduction_threads(const device_properties& properties, const level2_problem& problem,
                                        const tile_plan& tiles, index_t output_count, int group_size) {
  const index_t partial_count = std::max(
      problem.operations.has_dots ? tiles.segment_count : 0,
      problem.operations.has_axpys ? ceil_div(problem.a.get_max_outer_count(), tiles.block_size) : 0);
  return limit_threads_per_output(
      properties, ceil_div(index_t{properties.compute_units} * 1024, output_count), partial_count,
      partial_count > 256 ? group_size : get_max_coalesced_threads(output_count, group_size, 8));
}

// The outputs that one work-item gathers on a CPU: four chunks per core, but none smaller than
// min_chunk_size.
inline index_t choose_cpu_chunk_size(const device_properties& properties, const level2_problem& problem) {
  const index_t chunk_count = ceil_div(index_t{properties.compute_units} * 4, problem.entry_count),
                min_chunk_size = (1 << 15) / (problem.get_max_term_count() + 16) + 1;
  return std::min(round_up(std::max(ceil_div(problem.get_output_count(), chunk_count), min_chunk_size), 16),
                  get_max_cpu_segment_size(problem.type));
}

// If each work-item can have a packet of outputs to itself, axpys need neither alignment nor partial sums.
inline bool prefers_stream(const device_properties& properties, const level2_problem& problem) {
  const matrix_descriptor& a = problem.a;
  const index_t packet_size = get_vector_packet_size(properties, problem.type);
  return !properties.is_cpu && !problem.operations.has_dots && problem.allows_direct_output && a.is_full() &&
         a.stride_increment == 0 && a.inner_size >= 8 * packet_size &&
         a.inner_size * problem.entry_count / packet_size >=
             properties.compute_units * std::clamp<index_t>(a.outer_size, 128, 512);
}

// Whether tiles would waste most of their work, as on a narrow band or a very small matrix.
inline bool is_too_small_for_tiles(const device_properties& properties, const level2_problem& problem) {
  const matrix_descriptor& a = problem.a;
  const bool has_dots = problem.operations.has_dots, has_axpys = problem.operations.has_axpys;
  const index_t term_count = problem.get_max_term_count(), max_inner_count = a.get_max_inner_count(),
                inner_bytes = max_inner_count * get_accumulator_bytes(problem.type);
  if (term_count == 0) return true;
  if (properties.is_cpu) return inner_bytes <= 2048 && max_inner_count < a.inner_size;
  return max_inner_count < std::min<index_t>(a.inner_size, has_dots && has_axpys ? 64 : 320) ||
         (!has_axpys && term_count <= (is_16_bit(problem.type) ? 8 : 32)) ||
         a.outer_size * inner_bytes <= 8192;
}

enum class gemv_method { gather, stream, tiled };

struct gemv_plan {
  gemv_method method;
  tile_config config = {};  // this and `tiles` are set only for gemv_method::tiled
  tile_plan tiles = {};
};

// The tiled kernel reads the matrix once at full bandwidth, but usually needs a second launch. On a GPU
// gemv_gather stalls on memory once per iteration, and is faster up to a number of stalls.
inline gemv_plan plan_gemv(const device_properties& properties, const tuning_table& tuning,
                           const level2_problem& problem) {
  constexpr index_t max_stalls_against_one_launch = 4,
                    max_stalls_against_two_launches = 20;  // for dots alone
  if (prefers_stream(properties, problem)) return {gemv_method::stream};
  if (is_too_small_for_tiles(properties, problem)) return {gemv_method::gather};
  bool requires_direct_output = false;
  if (!properties.is_cpu) {
    const index_t output_count = problem.get_output_count(),
                  threads = choose_gather_threads(properties, problem, output_count, gather_group_size);
    const index_t wave_count = ceil_div(output_count * problem.entry_count * threads,
                                        index_t{properties.compute_units} * gather_group_size),
                  stall_count = wave_count * (1 + problem.get_max_term_count() / threads /
                                                      get_terms_per_iteration(problem.type));
    const index_t max_axpy_stalls =
        gather_group_size / threads * get_element_bytes(problem.type) < 32 ? 8 : 18;
    if (stall_count <= (problem.operations.has_axpys ? max_axpy_stalls : max_stalls_against_one_launch))
      return {gemv_method::gather};
    requires_direct_output = !problem.operations.has_axpys && stall_count <= max_stalls_against_two_launches;
  }
  const tile_config config = choose_tile_config(properties, tuning, problem);
  const tile_plan tiles = plan_tiles(properties, problem, config);
  return requires_direct_output && !tiles.has_direct_output ? gemv_plan{gemv_method::gather}
                                                            : gemv_plan{gemv_method::tiled, config, tiles};
}

}  // namespace gpublas::detail
