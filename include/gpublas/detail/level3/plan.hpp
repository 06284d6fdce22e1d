// The decisions of level 3: trsm's kernel tiling, the sizes of float copies, and the method of syr2k.
#pragma once

#include <algorithm>
#include <cmath>

#include "../../layout.hpp"
#include "../core/tuning_parameters.hpp"

namespace gpublas::detail {

inline constexpr int max_trsm_panel_width = 32;

// Upper limits on the tiling of the kernel that solves trsm's diagonal blocks: see kernels/level3/trsm.cl.
struct trsm_family {
  static constexpr const char *name = "trsm", *routines = "trsm potrs";
  static constexpr bool is_per_shape = false;

  int group_size;
  int block_size;  // the unknowns of one substitution step
  int max_order;   // the unknowns of one launch

  static std::vector<tuning_parameter<trsm_family>> get_parameters(const device_properties& properties) {
    return {
        {&trsm_family::group_size, make_group_size_key(properties, 256)},
        {&trsm_family::block_size, {"block", select_choices(properties, {8, 16, 32}, 1)}},
        {&trsm_family::max_order,
         {"order", properties.is_cpu ? std::vector{64, 128, 256, 512} : std::vector{16, 32, 64, 128, 256}}}};
  }

  static trsm_family get_defaults(const device_properties& properties, data_type type) {
    if (properties.is_cpu) return {1, 1, get_accumulator_bytes(type) == 16 ? 128 : 256};
    const trsm_family preferred{256, get_accumulator_bytes(type) > 4 ? 16 : 32, 256};
    return preferred.fit_group_size(properties, type, clamp_group_size(properties, 256));
  }

  resource_requirements get_requirements(const device_properties& properties, data_type type) const {
    if (group_size == 1) return {1};
    const index_t scalar_bytes = get_accumulator_bytes(type);
    const bool fits_registers = scalar_bytes * max_order * max_trsm_panel_width <=
                                index_t{properties.get_max_accumulator_bytes()} / 2 * group_size;
    return {group_size,
            scalar_bytes * (max_order * (block_size + 2) + block_size * max_trsm_panel_width) +
                index_t{16} * (max_order + block_size),
            group_size > block_size * block_size || block_size > max_order
                ? "block must lie between the root of group and order"
            : fits_registers ? nullptr
                             : "the right-hand sides do not fit the work-items' registers"};
  }

  // These limits, reduced for work-groups of at most `max_group_size`.
  trsm_family fit_group_size(const device_properties& properties, data_type type, int max_group_size) const {
    trsm_family fitted{std::min(group_size, max_group_size), block_size, max_order};
    while (fitted.block_size > 8 && fitted.block_size * max_trsm_panel_width > 4 * fitted.group_size)
      fitted.block_size /= 2;
    while (fitted.max_order > fitted.block_size &&
           find_constraint_violation(properties, fitted.get_requirements(properties, type)) != nullptr)
      fitted.max_order /= 2;
    return fitted;
  }
};

// The limits of the GPU kernel where a CPU runs it, because the workspace is too small for the CPU kernel.
inline constexpr trsm_family trsm_limits_without_workspace{64, 8, 64};

// A work-group solves `panel_width` right-hand sides for up to `block_count` blocks of `block_size` unknowns.
struct trsm_tiling {
  int block_size, block_count, panel_width, group_size;

  index_t get_max_order() const { return index_t{block_size} * block_count; }
};

// A narrower panel of right-hand sides finishes sooner, as long as each panel has a compute unit.
inline int choose_trsm_panel_width(const device_properties& properties, index_t rhs_count,
                                   index_t entry_count) {
  int width = max_trsm_panel_width;
  while (width > 8 &&
         (rhs_count <= width / 2 || ceil_div(rhs_count, width / 2) * entry_count <= properties.compute_units))
    width /= 2;
  return width;
}

// Larger blocks have fewer dependent steps. Once the panels exceed the compute units, throughput matters
// instead, and smaller blocks leave fewer work-items idle during the substitution.
inline int choose_trsm_block_size(const device_properties& properties, const trsm_family& limits,
                                  index_t rhs_count) {
  return ceil_div(rhs_count, max_trsm_panel_width) > properties.compute_units
             ? std::min(limits.block_size, 16)
             : limits.block_size;
}

// All orders that round to the same value get the same tiling.
inline int round_trsm_order(index_t order) {
  return to_int32(round_up_to_power_of_two(std::clamp<index_t>(order, 8, 128)));
}

// The GPU kernel's tiling, for the results of the two functions above.
inline trsm_tiling choose_trsm_tiling(const trsm_family& limits, int rounded_order, int panel_width) {
  const int block_size = std::min({rounded_order, 32, limits.block_size});
  const int max_order = rounded_order <= 64 ? std::min(64, limits.max_order) : limits.max_order;
  const int block_count = rounded_order > block_size ? max_order / block_size : 1;
  const int width = std::min(panel_width, limits.group_size);
  // With one block there is nothing to subtract, and most work-items would be idle.
  const int max_thread_count = block_count > 1 ? block_size * width : std::max(block_size * width / 4, 32);
  return {block_size, block_count, width,
          std::min({limits.group_size, block_size * block_size, max_thread_count})};
}

// The size of the first half of `order` rows, rounded up to a multiple of `block_size`.
inline index_t get_first_half_size(index_t order, index_t block_size) {
  return ceil_div(ceil_div(order, block_size), 2) * block_size;
}

// The dimensions of a float copy are padded to full 32-byte sectors, unless they are shorter than one.
inline index_t pad_dimension(index_t size) { return size < 8 ? size : round_up(size, 8); }

// The floats in the copy of one `rows` x `cols` matrix.
inline index_t get_copy_size(index_t rows, index_t cols) { return pad_dimension(rows) * pad_dimension(cols); }

// `size` if it is at most `max_size` with its padding, or else a smaller size in full GEMM tiles or sectors.
inline index_t fit_dimension(index_t size, index_t max_size) {
  if (pad_dimension(size) <= max_size) return size;
  const index_t multiple = max_size >= 1024 ? 256 : max_size >= 8 ? 8 : 1;
  return max_size / multiple * multiple;
}

// The same for the order of a square copy of at most `capacity` floats.
inline index_t fit_order(index_t order, index_t capacity) {
  return fit_dimension(order, static_cast<index_t>(std::sqrt(static_cast<double>(capacity))));
}

// The float copies of a 16-bit solve: a panel of X with all its rows, and one square tile of the triangle.
struct float_solve_plan {
  index_t tile_order, panel_width,
      entry_count;  // the panel has `panel_width` columns of `entry_count` entries
  index_t tile_float_count, panel_float_count;
};

// X has `entry_count` entries of `order` x `rhs_count`. The result's panel_width is 0 if a column of X does
// not fit in `capacity` floats beside a tile.
inline float_solve_plan plan_float_solve(index_t capacity, index_t order, index_t rhs_count,
                                         index_t entry_count, bool is_triangle_broadcast) {
  const index_t tile_order = fit_order(order, capacity / 2),
                tile_size = get_copy_size(tile_order, tile_order);
  const index_t width = fit_dimension(rhs_count, (capacity - tile_size) / pad_dimension(order));
  const index_t panel_size = get_copy_size(order, width);
  if (width < rhs_count) return {tile_order, width, 1, tile_size, panel_size};
  const index_t panel_entry_count =
      std::min(entry_count, is_triangle_broadcast ? (capacity - tile_size) / panel_size
                                                  : capacity / (tile_size + panel_size));
  return {tile_order, width, panel_entry_count, (is_triangle_broadcast ? 1 : panel_entry_count) * tile_size,
          panel_entry_count * panel_size};
}

// Whether a rank-2k update runs as one product, with A and B concatenated along k. Both terms then need the
// same alpha and the same conjugations. Two products would round a 16-bit C twice. On a GPU they are also
// bound by the accesses to C if k is small, and leave compute units idle if C is small.
inline bool prefers_concatenation(const device_properties& properties, data_type type, const layout& a,
                                  const layout& b, bool terms_share_alpha) {
  if (a.cols > max_dimension / 2) return false;
  if (is_16_bit(type) || properties.is_cpu) return is_16_bit(type);
  if (is_complex(type) && (a.conjugate != b.conjugate || !terms_share_alpha)) return false;
  const index_t tile_order = 128 / get_component_count(type);
  return a.cols <= 256 || a.rows * a.rows <= properties.compute_units * tile_order * tile_order;
}

}  // namespace gpublas::detail
