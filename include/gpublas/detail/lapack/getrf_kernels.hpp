// The programs that factor one panel of getrf.
#pragma once

#include "laswp.hpp"
#include "panel_files.hpp"

namespace gpublas::detail {

namespace kernel_files {
// clang-format off
inline constexpr char getrf_args[] =
#include "../../kernels/lapack/getrf_args.cl"
;
inline constexpr char getrf_search[] =
#include "../../kernels/lapack/getrf_search.cl"
;
inline constexpr char getrf_unblocked[] =
#include "../../kernels/lapack/getrf_unblocked.cl"
;
inline constexpr char getrf_tile[] =
#include "../../kernels/lapack/getrf_tile.cl"
;
inline constexpr char getrf_blocks[] =
#include "../../kernels/lapack/getrf_blocks.cl"
;
inline constexpr char getrf_grid[] =
#include "../../kernels/lapack/getrf_grid.cl"
;
inline constexpr char getrf_warp[] =
#include "../../kernels/lapack/getrf_warp.cl"
;
inline constexpr char getrf_cpu[] =
#include "../../kernels/lapack/getrf_cpu.cl"
;
// clang-format on
}  // namespace kernel_files

// kernels/lapack/getrf_args.cl explains the members.
struct alignas(8) getrf_args {
  matrix_args a;
  vector_args pivots;
  std::int64_t info_offset, info_step, first_row;
};

struct getrf_kernel_config {
  data_type type;
  getrf_tiling tiling;
  config_flag is_row_major, uses_ptx;
  int group_size;

  static const char* get_entry_point() { return "getrf"; }

  // The work-items that share one matrix.
  int get_team_size() const {
    return tiling.row_capacity == 0 ? group_size : std::min(group_size, tiling.row_capacity);
  }

  program_source make_source(const device_properties& properties) const {
    const getrf_method method = tiling.method;
    const bool is_vectorized = method == getrf_method::cpu;
    program_source source =
        make_lu_prelude(properties,
                        {type, type, type, is_vectorized ? get_vector_packet_size(properties, type) : 1,
                         is_vectorized, properties.is_cpu, uses_ptx},
                        sizeof(getrf_args), group_size);
    source.define("IS_ROW_MAJOR", is_row_major);
    source.include(kernel_files::getrf_args);
    if (is_vectorized) {
      source.include(kernel_files::getrf_cpu);
      return source;
    }
    source.define("TEAM_SIZE", get_team_size());
    if (uses_ptx) source.include(kernel_files::ptx_warp);
    source.include(kernel_files::getrf_search);
    if (method == getrf_method::warp) {
      source.include(kernel_files::getrf_warp);
    } else if (method == getrf_method::unblocked) {
      source.define("HAS_ENTRY_POINT", 1);
      source.include(kernel_files::getrf_unblocked);
    } else {
      add_tiled_kernel(source);
    }
    return source;
  }

 private:
  void add_tiled_kernel(program_source& source) const {
    source.define("ROWS_PER_THREAD", tiling.row_capacity / get_team_size());
    source.define("BLOCK_WIDTH", tiling.block_width);
    source.include({kernel_files::local_memory, kernel_files::getrf_tile});
    if (tiling.method == getrf_method::grid) {
      source.define("HAS_ENTRY_POINT", 0);
      source.define("MAX_GROUP_COUNT", max_grid_group_count);
      source.define("MAILBOX_WORD_COUNT", get_mailbox_word_count(type, tiling.block_width));
      source.include({kernel_files::getrf_unblocked, kernel_files::grid_exchange, kernel_files::getrf_grid});
      return;
    }
    source.define("PIPELINED", tiling.method == getrf_method::pipelined);
    source.define("CHUNK_WIDTH", tiling.chunk_width);
    source.define("MAX_PANEL_WIDTH", tiling.panel_width);
    source.include(kernel_files::getrf_blocks);
  }
};

inline getrf_kernel_config make_getrf_kernel_config(const getrf_problem& problem, const getrf_plan& plan) {
  return {problem.type, plan.tiling, problem.is_row_major && !plan.copies_panel, problem.uses_ptx,
          plan.group_size};
}

}  // namespace gpublas::detail
