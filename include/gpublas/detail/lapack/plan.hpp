// The decisions of potrf: which kernel factors a panel, and how much of the matrix one launch takes.
#pragma once

#include <algorithm>

#include "../core/tuning_parameters.hpp"

namespace gpublas::detail {

// A square work-group factors a diagonal block: see kernels/lapack/potrf.cl.
struct potrf_family {
  static constexpr const char *name = "potrf", *routines = "potrf";
  static constexpr bool is_per_shape = false;

  int threads_per_side, rows_per_thread;

  static std::vector<tuning_parameter<potrf_family>> get_parameters(const device_properties& properties) {
    return {{&potrf_family::threads_per_side, {"side", select_choices(properties, {4, 8, 16}, 1)}},
            {&potrf_family::rows_per_thread,
             {"items", properties.is_cpu ? std::vector{16, 32, 64, 128} : std::vector{2, 4, 8}}}};
  }

  static potrf_family get_defaults(const device_properties& properties, data_type type) {
    if (properties.is_cpu) return {1, get_accumulator_bytes(type) == 16 ? 64 : 128};
    const potrf_family preferred{
        16, 64 * get_accumulator_bytes(type) <= properties.get_max_accumulator_bytes() ? 8 : 4};
    return preferred.fit_group_size(properties.max_work_group_size);
  }

  resource_requirements get_requirements(const device_properties& properties, data_type type) const {
    if (properties.is_cpu) return {1};
    return {get_group_size(), 2 * get_block_order() * (get_accumulator_bytes(type) == 16 ? 80 : 48),
            rows_per_thread > threads_per_side ? "items must not exceed side" : nullptr};
  }

  int get_group_size() const { return threads_per_side * threads_per_side; }
  index_t get_block_order() const { return index_t{threads_per_side} * rows_per_thread; }

  // These parameters, reduced for work-groups of at most `max_group_size`, but not below 4 x 4 work-items.
  potrf_family fit_group_size(int max_group_size) const {
    potrf_family fitted = *this;
    while (fitted.threads_per_side > 4 && fitted.get_group_size() > max_group_size)
      fitted.threads_per_side /= 2;
    if (fitted.threads_per_side > 1)
      fitted.rows_per_thread = std::min(rows_per_thread, fitted.threads_per_side);
    return fitted;
  }
};

// A work-group of kernels/lapack/potrf_rows.cl factors `entry_count` matrices of up to `max_order` rows.
struct potrf_rows_tiling {
  int max_order, entry_count;  // entry_count is 0 if the kernel cannot factor the matrices

  int get_group_size() const { return max_order <= 16 ? 128 : 64; }
};

inline potrf_rows_tiling choose_potrf_rows_tiling(const device_properties& properties, data_type type,
                                                  index_t order, int max_group_size) {
  const index_t max_order = round_up(order, order <= 16 ? 4 : 8), scalar_bytes = get_accumulator_bytes(type);
  if (properties.is_cpu || max_order > 32 ||
      max_order * scalar_bytes > properties.get_max_accumulator_bytes())
    return {0, 0};
  potrf_rows_tiling tiling{to_int32(max_order), 0};
  const index_t entry_bytes = max_order * (max_order * scalar_bytes + 16) + 16;
  tiling.entry_count = to_int32(std::min(std::min(tiling.get_group_size(), max_group_size) / max_order,
                                         properties.local_memory_bytes / entry_bytes));
  return tiling;
}

// The functions below plan for kernels/lapack/potrf_tiles.cl.
inline constexpr int potrf_tiles_group_size = 128;

// The order of its tiles, or 0 if the device cannot run it.
inline int choose_potrf_tile_order(const device_properties& properties, data_type type) {
  if (properties.is_cpu || properties.max_work_group_size < potrf_tiles_group_size) return 0;
  const index_t scalar_bytes = get_accumulator_bytes(type);
  for (const int order : {64, 32}) {
    const index_t local_memory_bytes = order * ((2 * order + 9) * scalar_bytes + 48) + 16;
    if (order * scalar_bytes <= properties.get_max_accumulator_bytes() &&
        local_memory_bytes <= properties.get_static_local_memory_bytes())
      return order;
  }
  return 0;
}

// Whether one launch factors `width` columns of `row_count` rows sooner than two with a GEMM between them. Up
// to this size, the other tiles' products overlap with the chain of dependent diagonal tiles.
inline bool is_one_potrf_panel(const device_properties& properties, data_type type, index_t row_count,
                               index_t width, index_t entry_count) {
  const index_t elements_per_unit = is_complex(type) ? 16384 : is_double(type) ? 131072 : 65536;
  return width <= 256 || row_count * width <= properties.compute_units * elements_per_unit / entry_count;
}

// Whether work-groups share the tiles of each entry. Every row of tiles then needs a counter.
inline bool prefers_cooperative_potrf(const device_properties& properties, index_t tile_row_count,
                                      index_t entry_count) {
  return tile_row_count > 1 && entry_count < 8 * index_t{properties.compute_units} &&
         tile_row_count * entry_count < counter_count;
}

// Work-groups that share a compute unit slow the chain of diagonal tiles. So a panel gets only as many as its
// other work needs to keep up with that chain. Costs are in products of two tiles.
inline index_t choose_potrf_group_count(const device_properties& properties, index_t tile_row_count,
                                        index_t tile_col_count, index_t entry_count) {
  const index_t solve_cost = 3, chain_cost_per_col = 6, max_groups_per_unit = 4;
  index_t tile_count = 0, cost = 0;
  for (index_t col = 0; col < tile_col_count; ++col) {
    tile_count += (tile_row_count - col) * entry_count;
    cost += (tile_row_count - col) * entry_count * (col + solve_cost);
  }
  const index_t groups_per_unit =
      ceil_div(cost, tile_col_count * chain_cost_per_col * properties.compute_units);
  return std::min(tile_count, std::min(groups_per_unit, max_groups_per_unit) * properties.compute_units);
}

}  // namespace gpublas::detail
