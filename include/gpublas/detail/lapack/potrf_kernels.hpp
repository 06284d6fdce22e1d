// The kernels of potrf, and their launches.
#pragma once

#include "../gemm/driver.hpp"
#include "info.hpp"
#include "plan.hpp"

namespace gpublas::detail {

namespace kernel_files {
// clang-format off
inline constexpr char ptx_rsqrt[] =
#include "../../kernels/nvidia/ptx_rsqrt.cl"
;
inline constexpr char potrf_mma_f64[] =
#include "../../kernels/nvidia/ptx_mma_f64.cl"
;
inline constexpr char potrf_args[] =
#include "../../kernels/lapack/potrf_args.cl"
;
inline constexpr char potrf_pivot[] =
#include "../../kernels/lapack/potrf_pivot.cl"
;
inline constexpr char potrf[] =
#include "../../kernels/lapack/potrf.cl"
;
inline constexpr char potrf_cpu[] =
#include "../../kernels/lapack/potrf_cpu.cl"
;
inline constexpr char potrf_rows[] =
#include "../../kernels/lapack/potrf_rows.cl"
;
inline constexpr char potrf_tile_product[] =
#include "../../kernels/lapack/potrf_tile_product.cl"
;
inline constexpr char potrf_tiles[] =
#include "../../kernels/lapack/potrf_tiles.cl"
;
// clang-format on
}  // namespace kernel_files

// kernels/lapack/potrf_args.cl explains the members.
struct alignas(8) potrf_args {
  matrix_args a;
  std::int64_t info_offset, info_step, first_row;
  std::int32_t entry_count, is_cooperative;
};

// The start of every program of potrf.
inline program_source make_potrf_prelude(const device_properties& properties, data_type type, bool uses_ptx,
                                         int group_size) {
  const int packet_size = properties.is_cpu ? get_vector_packet_size(properties, type) : 1;
  program_source source = make_prelude(
      properties, {type, type, type, packet_size, false, properties.is_cpu, uses_ptx}, sizeof(potrf_args));
  source.define("GROUP_SIZE", group_size);
  source.include({kernel_files::matrix_access, kernel_files::potrf_args});
  if (uses_ptx) source.include(kernel_files::ptx_rsqrt);
  if (!properties.is_cpu) source.include({kernel_files::local_memory, kernel_files::potrf_pivot});
  return source;
}

// The kernel in which a work-group, or a CPU's thread, factors a diagonal block.
struct potrf_kernel_config {
  data_type type;
  potrf_family parameters;
  int group_size;  // an upper limit, since work-groups are square

  static const char* get_entry_point() { return "potrf"; }

  program_source make_source(const device_properties& properties) const {
    const potrf_family fitted = parameters.fit_group_size(group_size);
    program_source source = make_potrf_prelude(properties, type, false, fitted.get_group_size());
    source.define("THREADS_PER_SIDE", fitted.threads_per_side);
    source.define("BLOCK_ORDER", fitted.get_block_order());
    source.include(properties.is_cpu ? kernel_files::potrf_cpu : kernel_files::potrf);
    return source;
  }
};

// The GPU kernel for small matrices.
struct potrf_rows_kernel_config {
  data_type type;
  config_flag uses_ptx;
  int max_order, group_size;

  static const char* get_entry_point() { return "potrf"; }

  // 0 if `group_size` is too small.
  int get_entries_per_group(const device_properties& properties) const {
    return choose_potrf_rows_tiling(properties, type, max_order, group_size).entry_count;
  }

  program_source make_source(const device_properties& properties) const {
    program_source source = make_potrf_prelude(properties, type, uses_ptx, group_size);
    source.define("MAX_ORDER", max_order);
    source.define("ENTRIES_PER_GROUP", std::max(get_entries_per_group(properties), 1));
    source.include(kernel_files::potrf_rows);
    return source;
  }
};

// The GPU kernel for whole panels. It is of no use with a smaller `group_size` than its default.
struct potrf_tiles_kernel_config {
  data_type type;
  config_flag uses_ptx, is_k_major;
  int tile_order, group_size = potrf_tiles_group_size;

  static const char* get_entry_point() { return "potrf"; }

  program_source make_source(const device_properties& properties) const {
    const bool uses_mma =
        uses_ptx && type == data_type::float64 && tile_order == 64 && properties.is_data_center_gpu();
    program_source source = make_potrf_prelude(properties, type, uses_ptx, group_size);
    source.define("TILE_ORDER", tile_order);
    source.define("K_MAJOR", is_k_major);
    source.define("USES_MMA", uses_mma);
    source.define("CUDA_ARCH", properties.cuda_arch);
    if (uses_mma) source.include(kernel_files::potrf_mma_f64);
    source.include({kernel_files::potrf_tile_product, kernel_files::potrf_tiles});
    return source;
  }
};

// One launch for the lower triangle `a`, or its first columns, which start at `first_row` of the whole
// matrix.
inline void append_potrf_launch(call_context& context, const compiled_kernel& kernel, index_t group_count,
                                const untyped_view& a, const info_location& infos, index_t first_row,
                                bool is_cooperative = false) {
  command_list& commands = context.commands;
  const potrf_args args{context.make_matrix_operand(a).args,
                        infos.offset,
                        infos.step,
                        first_row,
                        to_int32(a.batch.count),
                        is_cooperative ? 1 : 0};
  cl_mem counters = is_cooperative ? commands.reserve_counters() : nullptr;
  commands.add_launch(kernel, group_count, args, a.buffer, infos.buffer, commands.get_table_buffer(),
                      counters);
}

}  // namespace gpublas::detail
