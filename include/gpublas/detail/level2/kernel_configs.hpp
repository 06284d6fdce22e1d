// The programs of the matrix-vector products and rank updates.
#pragma once

#include "../core/program_prelude.hpp"
#include "arguments.hpp"

namespace gpublas::detail {

namespace kernel_files {
// clang-format off
inline constexpr char level2_arguments[] =
#include "../../kernels/level2/arguments.cl"
;
inline constexpr char level2_tile[] =
#include "../../kernels/level2/tile.cl"
;
inline constexpr char level2_tile_access[] =
#include "../../kernels/level2/tile_access.cl"
;
inline constexpr char gemv_tiled[] =
#include "../../kernels/level2/gemv_tiled.cl"
;
inline constexpr char gemv_tiled_cpu[] =
#include "../../kernels/level2/gemv_tiled_cpu.cl"
;
inline constexpr char rank_update[] =
#include "../../kernels/level2/rank_update.cl"
;
inline constexpr char rank_update_cpu[] =
#include "../../kernels/level2/rank_update_cpu.cl"
;
inline constexpr char gemv_gather[] =
#include "../../kernels/level2/gemv_gather.cl"
;
inline constexpr char gemv_gather_cpu[] =
#include "../../kernels/level2/gemv_gather_cpu.cl"
;
// clang-format on
}  // namespace kernel_files

inline program_source make_level2_prelude(const device_properties& properties,
                                          const vector_program_config& program,
                                          const level2_operations& operations, int group_size) {
  program_source source =
      make_vector_prelude(properties, program, sizeof(level2_args), group_size, program.type);
  source.define("DOTS", operations.has_dots);
  source.define("AXPYS", operations.has_axpys);
  source.define("MAX_SEGMENT_SIZE", get_max_cpu_segment_size(program.type));
  source.include(kernel_files::level2_arguments);
  return source;
}

// The kernels with one work-group per tile of the matrix.
struct tiled_kernel_config {
  vector_program_config program;
  level2_operations operations;
  tile_thread_layout threads;
  int group_size;

  const char* get_entry_point() const { return operations.rank > 0 ? "rank_update" : "gemv_tiled"; }

  program_source make_source(const device_properties& properties) const {
    program_source source = make_level2_prelude(properties, program, operations, group_size);
    source.define("RANK", operations.rank);
    source.define("INNER_THREADS", threads.get_inner_threads(group_size));
    source.define("OUTER_UNROLL", threads.outer_unroll);
    source.include(kernel_files::level2_tile);
    if (properties.is_cpu) {
      source.include(operations.rank > 0 ? kernel_files::rank_update_cpu : kernel_files::gemv_tiled_cpu);
    } else {
      source.include(kernel_files::level2_tile_access);
      source.include(operations.rank > 0 ? kernel_files::rank_update : kernel_files::gemv_tiled);
    }
    return source;
  }
};

// The kernels that divide their work by elements of y. For gemv_method::tiled, that is the reduction of the
// partial sums.
struct output_kernel_config {
  vector_program_config program;
  level2_operations operations;
  gemv_method method;
  int group_size;

  const char* get_entry_point() const {
    return method == gemv_method::gather   ? "gemv_gather"
           : method == gemv_method::stream ? "gemv_stream"
                                           : "gemv_reduce_partials";
  }

  program_source make_source(const device_properties& properties) const {
    program_source source = make_level2_prelude(properties, program, operations, group_size);
    source.define("TERMS_PER_ITERATION", group_size > 64 ? get_terms_per_iteration(program.type) : 1);
    source.include(properties.is_cpu && method == gemv_method::gather ? kernel_files::gemv_gather_cpu
                                                                      : kernel_files::gemv_gather);
    return source;
  }
};

}  // namespace gpublas::detail
