// Row interchanges: the kernels' configuration, and the driver.
#pragma once

#include "../core/program_prelude.hpp"
#include "lu_operands.hpp"
#include "lu_plan.hpp"

namespace gpublas::detail {

namespace kernel_files {
// clang-format off
inline constexpr char lu_access[] =
#include "../../kernels/lapack/lu_access.cl"
;
inline constexpr char laswp_args[] =
#include "../../kernels/lapack/laswp_args.cl"
;
inline constexpr char laswp[] =
#include "../../kernels/lapack/laswp.cl"
;
inline constexpr char laswp_trace[] =
#include "../../kernels/lapack/laswp_trace.cl"
;
inline constexpr char laswp_dense[] =
#include "../../kernels/lapack/laswp_dense.cl"
;
inline constexpr char laswp_serial[] =
#include "../../kernels/lapack/laswp_serial.cl"
;
// clang-format on
}  // namespace kernel_files

// kernels/lapack/laswp_args.cl explains these two.
enum class laswp_stored_form : std::int32_t { nothing, moves, permutation };

struct alignas(8) laswp_args {
  matrix_args a;
  vector_args pivots;
  std::int32_t first_row, pivot_count, min_row, is_backward;
  laswp_stored_form stored_form = laswp_stored_form::nothing;
  std::int32_t cols_per_tile = 1, tiles_per_entry = 1, padding = 0;
};

// The start of the programs of laswp and getrf.
inline program_source make_lu_prelude(const device_properties& properties, const prelude_config& config,
                                      size_t args_bytes, int group_size) {
  program_source source = make_prelude(properties, config, args_bytes);
  source.define("GROUP_SIZE", group_size);
  source.define("STRIDED", 1);
  source.define("SCRATCH_OFFSET", reserved_scratch_offset);
  source.include({kernel_files::vector_access, kernel_files::matrix_access, kernel_files::lu_access});
  return source;
}

struct laswp_kernel_config {
  data_type type;
  laswp_kernel kernel;
  int group_size;

  const char* get_entry_point() const { return kernel == laswp_kernel::trace ? "laswp_trace" : "laswp"; }

  program_source make_source(const device_properties& properties) const {
    program_source source = make_lu_prelude(
        properties, {type, type, type, 1, false, properties.is_cpu, false}, sizeof(laswp_args), group_size);
    source.define("ELEMENTS_PER_THREAD", get_laswp_elements_per_thread(kernel, type));
    source.define("MAX_CHUNK_SIZE", kernel == laswp_kernel::trace ? 1024 : max_laswp_chunk_size);
    source.define("HAS_ENTRY_POINT", kernel == laswp_kernel::trace);
    source.include(kernel_files::laswp_args);
    switch (kernel) {
      case laswp_kernel::serial: source.include(kernel_files::laswp_serial); break;
      case laswp_kernel::trace: source.include(kernel_files::laswp_trace); break;
      case laswp_kernel::gather: source.include({kernel_files::laswp_trace, kernel_files::laswp}); break;
      case laswp_kernel::dense: source.include(kernel_files::laswp_dense); break;
    }
    return source;
  }
};

// The launches of one set of interchanges on one matrix or batch.
class laswp_launcher {
 public:
  laswp_launcher(call_context& context, const untyped_view& a, cl_mem pivots, const laswp_args& args)
      : context_(context), a_(a), pivots_(pivots), args_(args) {}

  // Returns the name of the method.
  const char* append_launches() const {
    if (prefers_serial_laswp(context_.properties, args_.pivot_count, a_.layout.cols, a_.batch.count)) {
      append_serial();
      return "serial";
    }
    // In a column-major matrix, each chunk of interchanges would read most sectors of a column again.
    if (args_.a.k_major != 0 || a_.batch.count > 1 || args_.pivot_count <= max_laswp_chunk_size) {
      append_gather(args_, std::min(args_.pivot_count, max_laswp_chunk_size));
      return "gather";
    }
    if (prefers_dense_laswp(args_.pivot_count, a_.layout.rows - args_.min_row,
                            get_tile_size(laswp_kernel::dense))) {
      append_dense();
      return "dense";
    }
    append_traced_gathers();
    return "traced gather";
  }

 private:
  // The trace does not depend on the element type, so all types share its program.
  compiled_kernel get_kernel(laswp_kernel kernel) const {
    return context_.get_kernel(
        laswp_kernel_config{kernel == laswp_kernel::trace ? data_type::float32 : a_.type, kernel,
                            get_laswp_group_size(context_.properties, kernel)});
  }

  int get_tile_size(laswp_kernel kernel) const {
    return get_kernel(kernel).group_size * get_laswp_elements_per_thread(kernel, a_.type);
  }

  void append_serial() const {
    const compiled_kernel kernel = get_kernel(laswp_kernel::serial);
    laswp_args args = args_;
    // A CPU's thread takes several cache lines of a row, or a few columns whose cache misses overlap.
    if (context_.properties.is_cpu)
      args.cols_per_tile = args.a.k_major != 0 ? 512 / get_element_bytes(a_.type) : EXPERIMENT("CPU_SWAP", 4);
    args.tiles_per_entry = to_int32(ceil_div(a_.layout.cols, args.cols_per_tile));
    add_launch(kernel, ceil_div(args.tiles_per_entry * a_.batch.count, kernel.group_size), args);
  }

  void append_gather(laswp_args args, int chunk_size) const {
    const index_t group_count = EXPERIMENT("SWAP_G", 2) * index_t{context_.properties.compute_units};
    args.cols_per_tile = to_int32(
        ceil_div(get_tile_size(laswp_kernel::gather), round_up_to_power_of_two(2 * index_t{chunk_size})));
    args.tiles_per_entry = to_int32(
        std::min(ceil_div(a_.layout.cols, args.cols_per_tile), ceil_div(group_count, a_.batch.count)));
    add_launch(get_kernel(laswp_kernel::gather), args.tiles_per_entry * a_.batch.count, args);
  }

  // The moves of each chunk fill a tile with one column.
  void append_traced_gathers() const {
    const int chunk_size = get_tile_size(laswp_kernel::gather) / 2;
    for (int first_step = 0; first_step < args_.pivot_count; first_step += chunk_size) {
      laswp_args args = args_;
      args.pivot_count = std::min(chunk_size, args_.pivot_count - first_step);
      const int first =
          args.is_backward != 0 ? args_.pivot_count - first_step - args.pivot_count : first_step;
      args.first_row += first;
      args.pivots.offset += first * args.pivots.step;
      args.stored_form = laswp_stored_form::moves;
      append_trace(args, 2 * index_t{args.pivot_count});
      append_gather(args, args.pivot_count);
    }
  }

  void append_dense() const {
    const index_t row_count = a_.layout.rows - args_.min_row;
    laswp_args args = args_;
    args.stored_form = laswp_stored_form::permutation;
    args.cols_per_tile = to_int32(get_tile_size(laswp_kernel::dense) / round_up_to_power_of_two(row_count));
    append_trace(args, row_count);
    add_launch(get_kernel(laswp_kernel::dense), ceil_div(a_.layout.cols, args.cols_per_tile), args);
  }

  void append_trace(const laswp_args& args, index_t target_count) const {
    const compiled_kernel kernel = get_kernel(laswp_kernel::trace);
    context_.commands.add_scratch_launches(
        [&] { add_launch(kernel, ceil_div(target_count, kernel.group_size), args); });
  }

  void add_launch(const compiled_kernel& kernel, index_t group_count, const laswp_args& args) const {
    command_list& commands = context_.commands;
    commands.add_launch(
        kernel, group_count, args, a_.buffer, pivots_, commands.get_table_buffer(),
        args.stored_form == laswp_stored_form::nothing ? nullptr : commands.reserve_counters());
  }

  call_context& context_;
  const untyped_view& a_;
  cl_mem pivots_;
  laswp_args args_;
};

// Interchanges the rows first_row + i and pivots[i] of `a`, for validated views. A pivot below `min_row`,
// which is at most `first_row`, is ignored.
inline void append_laswp(call_context& context, const untyped_view& a, const untyped_view& pivots,
                         direction order = direction::forward, index_t first_row = 0, index_t min_row = 0) {
  const index_t pivot_count = pivots.layout.rows;
  if (pivot_count == 0 || a.layout.cols == 0 || a.batch.count == 0) return;
  const laswp_args args{context.make_matrix_operand(a).args,
                        make_vector_args(context.commands, pivots),
                        to_int32(first_row),
                        to_int32(pivot_count),
                        to_int32(min_row),
                        order == direction::backward ? 1 : 0};
  const char* method = laswp_launcher(context, a, pivots.buffer, args).append_launches();
  context.log("pivots=", pivot_count, " n=", a.layout.cols, " batch=", a.batch.count, ": ", method);
}

inline void append_call(call_context& context, const laswp_call& call) {
  operand_validator& validator = context.validator;
  const index_t pivot_count = call.pivots.layout.rows;
  validate_lu_matrix(validator, "A", call.a, call.a.batch.count);
  validator.check_vector("pivots", call.pivots, pivot_count, call.a.batch.count);
  if (call.first_row < 0 || call.first_row > call.a.layout.rows - pivot_count)
    validator.reject(errc::shape_mismatch, "pivots has ", pivot_count, " elements from first_row ",
                     call.first_row, " on, and A has ", call.a.layout.rows, " rows");
  validator.check_output("A", call.a, access::read_write);
  validator.check_input("pivots", call.pivots);
  append_laswp(context, call.a, call.pivots, call.direction, call.first_row);
}

}  // namespace gpublas::detail
