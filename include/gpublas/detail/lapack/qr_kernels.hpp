// The programs of the QR routines, and the mirrors of their argument structs.
#pragma once

#include "../core/program_prelude.hpp"
#include "../runtime/matrix_arguments.hpp"
#include "panel_files.hpp"
#include "qr_plan.hpp"

namespace gpublas::detail {

namespace kernel_files {
// clang-format off
inline constexpr char householder[] =
#include "../../kernels/lapack/householder.cl"
;
inline constexpr char householder_sums[] =
#include "../../kernels/lapack/householder_sums.cl"
;
inline constexpr char householder_block[] =
#include "../../kernels/lapack/householder_block.cl"
;
inline constexpr char geqrf[] =
#include "../../kernels/lapack/geqrf.cl"
;
inline constexpr char geqrf_cpu[] =
#include "../../kernels/lapack/geqrf_cpu.cl"
;
inline constexpr char geqrf_expand[] =
#include "../../kernels/lapack/geqrf_expand.cl"
;
inline constexpr char larft[] =
#include "../../kernels/lapack/larft.cl"
;
inline constexpr char gels[] =
#include "../../kernels/lapack/gels.cl"
;
// clang-format on
}  // namespace kernel_files

// kernels/lapack/householder.cl, larft.cl and gels.cl explain the members of these structs.
struct alignas(8) qr_panel_args {
  matrix_args a;
  vector_args tau;
  std::int64_t stack_offset = -1, stack_ld = 0;
  std::int32_t last_entry_rows = 0, is_pipelined = 0;
};

struct alignas(8) larft_args {
  vector_args tau;
  std::int64_t gram_offset, factor_offset, ld, order;
};

struct alignas(8) gels_args {
  matrix_args factor, b;
  std::int64_t maxima_offset, info_offset;
  std::int32_t maxima_count, equation_count, unknown_count, padding = 0;
};

inline program_source make_qr_prelude(const device_properties& properties, data_type type, int group_size,
                                      size_t args_bytes, int packet_size = 1, bool uses_ptx = false) {
  program_source source = make_prelude(
      properties, {type, type, type, packet_size, false, properties.is_cpu, uses_ptx}, args_bytes);
  source.define("GROUP_SIZE", group_size);
  source.define("STRIDED", 1);
  source.include({kernel_files::matrix_access, kernel_files::vector_access});
  return source;
}

// The kernels that keep a block of columns in registers.
struct qr_register_kernel_config {
  data_type type;
  config_flag expands;  // geqrf_expand.cl instead of geqrf.cl
  config_flag is_row_major, uses_ptx, prefetches;
  int row_capacity, block_width, group_size;

  const char* get_entry_point() const { return expands ? "geqrf_expand" : "geqrf"; }

  program_source make_source(const device_properties& properties) const {
    program_source source = make_qr_prelude(properties, type, group_size, sizeof(qr_panel_args), 1, uses_ptx);
    source.define("ROW_MAJOR", is_row_major);
    source.define("PREFETCHES", prefetches);
    source.define("ROWS_PER_THREAD", row_capacity / group_size);
    source.define("BLOCK_WIDTH", block_width);
    source.define("MAX_STACK_WIDTH", qr_planner::max_stack_width);
    source.define("DIAGONAL_ROWS", expands ? qr_planner::max_stack_width : qr_planner::max_panel_order);
    if (uses_ptx) source.include(kernel_files::ptx_warp);
    source.include(
        {kernel_files::householder, kernel_files::householder_sums, kernel_files::householder_block});
    source.include(expands ? kernel_files::geqrf_expand : kernel_files::geqrf);
    return source;
  }
};

inline qr_register_kernel_config make_qr_register_kernel_config(const qr_planner& planner, data_type type,
                                                                index_t rows, bool is_row_major,
                                                                bool expands) {
  return {type,
          expands,
          is_row_major,
          planner.uses_ptx(),
          planner.can_prefetch(rows),
          qr_planner::get_row_capacity(rows),
          planner.get_register_width(rows),
          planner.get_group_size(rows)};
}

struct qr_serial_kernel_config {
  data_type type;
  config_flag is_row_major;
  int group_size = 1;

  static const char* get_entry_point() { return "geqrf"; }

  program_source make_source(const device_properties& properties) const {
    const int packet_size = properties.is_cpu && !is_row_major ? get_vector_packet_size(properties, type) : 1;
    program_source source = make_qr_prelude(properties, type, group_size, sizeof(qr_panel_args), packet_size);
    source.define("ROW_MAJOR", is_row_major);
    source.include({kernel_files::householder, kernel_files::geqrf_cpu});
    return source;
  }
};

struct larft_kernel_config {
  data_type type;
  int max_order, group_size;

  static const char* get_entry_point() { return "larft"; }

  program_source make_source(const device_properties& properties) const {
    program_source source = make_qr_prelude(properties, type, group_size, sizeof(larft_args));
    source.define("MAX_ORDER", max_order);
    source.include(kernel_files::larft);
    return source;
  }
};

// The kernels of gels.cl, which share one program.
enum class gels_step { measure, scale, find_zero_pivot, unscale };

struct gels_kernel_config {
  data_type type;
  gels_step step;
  int group_size;

  const char* get_entry_point() const {
    constexpr const char* names[] = {"gels_measure", "gels_scale", "gels_find_zero_pivot", "gels_unscale"};
    return names[static_cast<int>(step)];
  }

  program_source make_source(const device_properties& properties) const {
    program_source source = make_qr_prelude(properties, type, group_size, sizeof(gels_args));
    source.include(kernel_files::gels);
    return source;
  }
};

}  // namespace gpublas::detail
