// The decisions of getrf and laswp: which kernel takes a panel or a set of interchanges, and its tiling.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "../core/data_type.hpp"
#include "../core/device_properties.hpp"

namespace gpublas::detail {
inline int EXPERIMENT(const char* name, int value) {
  const char* text = std::getenv(name);
  return text ? std::atoi(text) : value;
}

// The kernels in kernels/lapack/. `pipelined` is a form of getrf_blocks.cl.
enum class getrf_method { cpu, unblocked, blocks, pipelined, grid, warp };
inline constexpr const char* getrf_method_names[] = {"cpu",       "unblocked", "blocks",
                                                     "pipelined", "grid",      "warp"};

inline constexpr int max_grid_group_count = 128, max_pipelined_width = 4096, max_warp_order = 32;

// What the plan of each panel depends on, apart from its height.
struct getrf_problem {
  data_type type;
  index_t row_count, col_count, entry_count;  // of the whole matrix
  bool is_row_major, uses_ptx;
  index_t workspace_limit;
};

struct getrf_tiling {
  getrf_method method;
  int row_capacity = 0;                  // the rows that one team of work-items keeps in registers
  int block_width = 0;                   // the columns that it keeps
  int chunk_width = 0, panel_width = 0;  // the columns that it applies together, and those of one launch
};

struct getrf_plan {
  getrf_tiling tiling;
  int group_size;
  bool copies_panel = false;  // the kernel factors a column-major copy in the workspace
};

// The 64-bit words of one mailbox of getrf_grid.cl.
inline int get_mailbox_word_count(data_type type, int block_width) {
  return 4 + block_width * get_element_bytes(type) / 4;
}

inline index_t get_mailbox_bytes(data_type type, int block_width) {
  return index_t{16} * max_grid_group_count * get_mailbox_word_count(type, block_width);
}

// The leading dimension of a panel's copy. It is an odd number of cache lines, so columns share no cache set.
inline index_t get_panel_copy_ld(data_type type, index_t row_count) {
  const index_t line_size = 128 / get_element_bytes(type);
  return (ceil_div(row_count, line_size) | 1) * line_size;
}

inline bool can_copy_panel(const getrf_problem& problem, index_t row_count, index_t panel_width) {
  const index_t entry_bytes = get_panel_copy_ld(problem.type, row_count) *
                              std::min(panel_width, problem.col_count) * get_element_bytes(problem.type);
  return saturating_multiply_add(0, problem.entry_count, entry_bytes) <= problem.workspace_limit;
}

inline getrf_plan plan_unblocked_getrf(const device_properties& properties) {
  if (properties.is_cpu) return {{getrf_method::unblocked, 0, 0, 0, 16}, 1};
  return {{getrf_method::unblocked, 0, 0, 0, 8}, clamp_group_size(properties, 256)};
}

inline getrf_plan plan_cpu_getrf(const device_properties& properties, const getrf_problem& problem,
                                 index_t row_count) {
  const int panel_width = EXPERIMENT("CPU_W", 64);
  const getrf_plan unblocked = plan_unblocked_getrf(properties);
  if (problem.is_row_major &&
      (problem.row_count <= unblocked.tiling.panel_width || !can_copy_panel(problem, row_count, panel_width)))
    return unblocked;
  return {{getrf_method::cpu, 0, 0, 0, panel_width}, 1, problem.is_row_major};
}

// Each work-item of 256 fills half of its registers with the panel.
inline getrf_plan plan_grid_getrf(const device_properties& properties, const getrf_problem& problem,
                                  index_t row_count) {
  const int group_size = EXPERIMENT("GRID_T", 256), max_rows_per_thread = 32;
  const index_t thread_count = index_t{std::min(properties.compute_units, max_grid_group_count)} * group_size,
                rows_per_thread = round_up_to_power_of_two(ceil_div(row_count, thread_count));
  const int width = to_int32(512 / get_element_bytes(problem.type) / rows_per_thread);
  if (rows_per_thread > max_rows_per_thread || width < 2 ||
      get_mailbox_bytes(problem.type, width) > problem.workspace_limit)
    return plan_unblocked_getrf(properties);
  return {{getrf_method::grid, to_int32(rows_per_thread * group_size), width, 0, width}, group_size};
}

// The plan for a panel of `row_count` rows.
inline getrf_plan plan_getrf(const device_properties& properties, const getrf_problem& problem,
                             index_t row_count) {
  if (problem.row_count == 0 || problem.col_count == 0) return plan_unblocked_getrf(properties);
  if (properties.is_cpu) return plan_cpu_getrf(properties, problem, row_count);
  if (problem.uses_ptx && problem.row_count <= max_warp_order) {
    const int order = to_int32(round_up_to_power_of_two(
        std::clamp<index_t>(std::max(problem.row_count, problem.col_count), 4, max_warp_order)));
    return {{getrf_method::warp, order, order, 0, order}, EXPERIMENT("WARP_T", 128)};
  }

  // The last panels of a matrix share one program.
  const index_t capacity =
      round_up_to_power_of_two(std::max({row_count, std::min<index_t>(problem.row_count, 512), index_t{4}}));
  const bool is_single = problem.uses_ptx && problem.entry_count == 1,
             is_pipelined = is_single && capacity > EXPERIMENT("MIN_PIPE", 128);
  const int max_group_size = clamp_group_size(properties, problem.uses_ptx ? EXPERIMENT("MAX_T", 512) : 256),
            tile_size = (problem.uses_ptx ? EXPERIMENT("TILE", 256) : 128) / get_element_bytes(problem.type);
  const int team_size =
      to_int32(capacity <= 32 ? capacity
                              : std::clamp<index_t>(capacity / (is_pipelined ? EXPERIMENT("MIN_R", 4) : 2),
                                                    std::min(32, max_group_size), max_group_size));
  const index_t rows_per_thread = capacity / team_size;
  if (rows_per_thread > std::min(tile_size / 2, is_single ? EXPERIMENT("MAX_R", 8) : 16))
    return is_single ? plan_grid_getrf(properties, problem, row_count) : plan_unblocked_getrf(properties);

  const int width = to_int32(
                std::min<index_t>({tile_size / rows_per_thread, capacity,
                                   is_pipelined ? EXPERIMENT("PIPE_W", 16) : EXPERIMENT("BLOCK_W", 32)})),
            chunk_width = std::min(std::max(1, width / EXPERIMENT("CHUNK_DIV", 2)),
                                   problem.uses_ptx ? EXPERIMENT("CHUNK", 8) : 2);
  if (is_pipelined) {
    const int group_count = to_int32(round_up_to_power_of_two(properties.compute_units + 1) / 2),
              panel_width = std::min(group_count * width, EXPERIMENT("PIPE_PANEL", max_pipelined_width));
    return {{getrf_method::pipelined, to_int32(capacity), width, chunk_width, panel_width},
            team_size,
            problem.is_row_major && can_copy_panel(problem, row_count, panel_width)};
  }
  const int panel_width = capacity <= 256 ? to_int32(capacity) : std::max(8 * width, 32);
  return {{getrf_method::blocks, to_int32(capacity), width, chunk_width, panel_width},
          capacity <= 32 ? std::min(64, max_group_size) : team_size};
}

// The kernels kernels/lapack/laswp*.cl. `gather` is laswp.cl.
enum class laswp_kernel { serial, trace, gather, dense };

// The most interchanges that the gather traces itself.
inline constexpr int max_laswp_chunk_size = 256;

inline int get_laswp_elements_per_thread(laswp_kernel kernel, data_type type) {
  return kernel == laswp_kernel::dense ? 128 / get_element_bytes(type) : 8;
}

inline int get_laswp_group_size(const device_properties& properties, laswp_kernel kernel) {
  if (kernel == laswp_kernel::serial) return properties.is_cpu ? 1 : 64;
  if (kernel != laswp_kernel::dense) return kernel == laswp_kernel::trace ? 128 : EXPERIMENT("SWAP_T", 512);
  int group_size = clamp_group_size(properties, 1024);
  while (index_t{128} * group_size > properties.get_static_local_memory_bytes()) group_size /= 2;
  return group_size;
}

// Whether one work-item applies all interchanges to a column. On a GPU that takes one memory latency for each
// interchange, which a large batch of small matrices hides.
inline bool prefers_serial_laswp(const device_properties& properties, index_t pivot_count, index_t col_count,
                                 index_t entry_count) {
  return properties.is_cpu || pivot_count <= 8 ||
         (pivot_count * col_count <= 512 && entry_count > 4 * index_t{properties.compute_units});
}

// Whether `pivot_count` interchanges among `row_count` rows access so many sectors that whole columns cost
// less. A column must fit a tile of `tile_size` elements, and its permutation the reserved scratch memory.
inline bool prefers_dense_laswp(index_t pivot_count, index_t row_count, index_t tile_size) {
  return row_count <= std::min({EXPERIMENT("DENSE", 16) * pivot_count, tile_size,
                                (host_result_offset - reserved_scratch_offset) / 2});
}

}  // namespace gpublas::detail
