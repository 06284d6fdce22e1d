// The driver of triangular solves with one right-hand side.
#pragma once

#include "../runtime/float_scratch.hpp"
#include "gemv.hpp"

namespace gpublas::detail {

namespace kernel_files {
// clang-format off
inline constexpr char trsv_args[] =
#include "../../kernels/level2/trsv_args.cl"
;
inline constexpr char trsv[] =
#include "../../kernels/level2/trsv.cl"
;
inline constexpr char trsv_cpu[] =
#include "../../kernels/level2/trsv_cpu.cl"
;
// clang-format on
}  // namespace kernel_files

// kernels/level2/trsv_args.cl explains the members.
struct alignas(8) trsv_scratch_args {
  std::int64_t offset = 0;
  std::int32_t capacity = 0, holds_rhs = 0, solved_block = -1, padding = 0;
};

struct trsv_kernel_config {
  vector_program_config program;
  config_flag is_column_major;
  config_flag is_serial;  // one thread of a CPU substitutes
  int max_block_size, group_size;

  static const char* get_entry_point() { return "trsv"; }

  program_source make_source(const device_properties& properties) const {
    program_source source =
        make_level2_prelude(properties, program, {!is_column_major, is_column_major}, group_size);
    source.define("BLOCK_SIZE", std::min(max_block_size, group_size));
    source.include(kernel_files::trsv_args);
    if (!is_serial) source.include(kernel_files::local_memory);
    source.include(is_serial ? kernel_files::trsv_cpu : kernel_files::trsv);
    return source;
  }
};

// Without PTX, one work-group solves a system of up to this bandwidth in one launch.
inline constexpr index_t max_single_group_bandwidth = 256;

// The length of the serial kernel's copy of x, which consists of full packets.
inline index_t get_padded_order(const device_properties& properties, data_type type, index_t order) {
  return round_up(order, get_vector_packet_size(properties, type));
}

// The compiled trsv kernel for one system, with its arguments.
struct trsv_launcher {
  trsv_launcher(call_context& context, const untyped_coefficient& alpha, const untyped_view& a,
                const untyped_view& x, bool is_serial)
      : matrix(exclude_diagonal(make_matrix_descriptor(a.layout), a.layout.triangle)),
        bandwidth(std::max(matrix.lower_bandwidth, matrix.upper_bandwidth)),
        program(context.make_vector_config(a.type, {&x})),
        is_pipelined(!is_serial && program.uses_ptx),
        coefficients(context.commands, a.type, alpha, {1}),
        args(make_level2_args(context.commands, coefficients, a, x, x, 1)),
        a_buffer(a.buffer),
        x_buffer(x.buffer),
        counters(is_pipelined ? context.commands.reserve_counters() : nullptr) {
    const index_t n = a.layout.rows;
    args.set_matrix(matrix);
    args.conjugate_dots = args.conjugate_axpys = a.layout.conjugate ? 1 : 0;
    args.diagonal = a.layout.diagonal == unit ? diagonal_term::unit : diagonal_term::stored;
    args.is_backward = a.layout.triangle == upper ? 1 : 0;
    args.output_count = to_int32(n);
    const auto tuned = context.get_tuned<trsv_family>(a.type);
    kernel = context.get_kernel(trsv_kernel_config{program, matrix.is_column_major, is_serial,
                                                   tuned.block_size, is_serial ? 1 : tuned.group_size});
    context.log("n=", n, is_serial ? ": serial" : is_pipelined ? ": pipelined work-groups" : ": panels");
    block_size = std::min(tuned.block_size, kernel.group_size);
    if (is_pipelined)
      group_count = std::min({ceil_div(n, block_size), std::min(bandwidth, n) / block_size + 2,
                              4 * index_t{context.properties.compute_units}});
  }

  void add_launch(const trsv_scratch_args& scratch, cl_mem workspace) const {
    coefficients.add_launch(kernel, group_count, args, scratch, a_buffer, x_buffer, workspace, counters);
  }

  matrix_descriptor matrix;  // without the diagonal
  index_t bandwidth;
  vector_program_config program;
  bool is_pipelined;  // work-groups wait for the unknowns of other work-groups, which requires PTX
  coefficient_arguments coefficients;
  level2_args args;
  cl_mem a_buffer, x_buffer, counters;
  compiled_kernel kernel;
  index_t block_size = 0, group_count = 1;
};

inline matrix_descriptor get_submatrix(matrix_descriptor matrix, index_t first_inner, index_t inner_size,
                                       index_t first_outer, index_t outer_size) {
  matrix.offset +=
      first_inner + first_outer * matrix.ld + matrix.stride_increment * (first_outer * (first_outer + 1) / 2);
  matrix.ld += matrix.stride_increment * first_outer;
  matrix.lower_bandwidth = std::min(matrix.lower_bandwidth + first_outer - first_inner, inner_size);
  matrix.upper_bandwidth = std::min(matrix.upper_bandwidth + first_inner - first_outer, outer_size);
  matrix.inner_size = inner_size;
  matrix.outer_size = outer_size;
  return matrix;
}

// For each panel of x, a gemv with the alpha of `solver` subtracts the terms of the solved unknowns, and then
// one work-group solves the panel.
inline void append_trsv_panels(call_context& context, trsv_launcher& solver, bool is_aligned) {
  const matrix_descriptor& matrix = solver.matrix;
  const vector_args& x = solver.args.x;
  const bool is_backward = solver.args.is_backward != 0;
  const index_t n = matrix.outer_size, panel_size = solver.bandwidth > max_single_group_bandwidth ? 512 : n,
                panel_count = ceil_div(n, panel_size);
  level2_args gemv_args = solver.args;
  gemv_args.diagonal = diagonal_term::none;
  for (index_t i = 0; i < panel_count; ++i) {
    // In both directions panels start on multiples of panel_size, which preserves the alignment of A.
    const index_t first = (is_backward ? panel_count - 1 - i : i) * panel_size,
                  end = std::min(first + panel_size, n);
    const index_t first_solved = is_backward ? end : std::max<index_t>(first - solver.bandwidth, 0) / 64 * 64,
                  solved_count = is_backward ? std::min(n - end, solver.bandwidth) : first - first_solved;
    solver.args.first_output = to_int32(first);
    solver.args.output_count = gemv_args.output_count = to_int32(end - first);
    if (solved_count != 0) {
      const matrix_descriptor block =
          matrix.is_column_major ? get_submatrix(matrix, first, end - first, first_solved, solved_count)
                                 : get_submatrix(matrix, first_solved, solved_count, first, end - first);
      gemv_args.x.offset = x.offset + first_solved * x.step;
      gemv_args.y.offset = x.offset + first * x.step;
      const gemv_launcher update(context, solver.program,
                                 {solver.program.type,
                                  block,
                                  {!matrix.is_column_major, matrix.is_column_major},
                                  1,
                                  is_aligned,
                                  true});
      update.add_launches(solver.coefficients, gemv_args, solver.a_buffer, solver.x_buffer, solver.x_buffer);
    }
    solver.add_launch({}, nullptr);
  }
}

// x = A^-1 x for one triangular matrix that has elements, of a type that is not 16-bit.
inline void append_trsv(call_context& context, const untyped_view& a, const untyped_view& x) {
  const index_t copy_bytes =
      get_padded_order(context.properties, a.type, a.layout.rows) * get_accumulator_bytes(a.type);
  const bool is_serial = context.properties.is_cpu && copy_bytes <= context.workspace_limit;
  trsv_launcher solver(context, {-1}, a, x, is_serial);  // only append_trsv_panels() uses this alpha
  if (is_serial || solver.is_pipelined)
    return solver.add_launch({}, context.commands.reserve_workspace(is_serial ? copy_bytes : 0));
  append_trsv_panels(context, solver, has_aligned_inner_vectors(context, a, solver.matrix));
}

// Appends 16-bit solves of one order, which share a scratch vector of float unknowns. If the workspace limit
// is too low for all unknowns, the vector holds the most recent ones.
class float_scratch_trsv {
 public:
  float_scratch_trsv(call_context& context, index_t order)
      : context_(context),
        capacity_(std::min(get_padded_order(context.properties, context.type, order),
                           get_float_capacity(context.workspace_limit) / 64 * 64)),
        scratch_(reserve_floats(context, capacity_, 0)) {}

  // x = alpha A^-1 x. With `continues_previous`, alpha is 1 and x is the result of the previous
  // append_solve().
  void append_solve(const untyped_coefficient& alpha, const untyped_view& a, const untyped_view& x,
                    bool continues_previous) const {
    const bool holds_all_unknowns = a.layout.rows <= capacity_,
               is_serial = context_.properties.is_cpu && holds_all_unknowns;
    trsv_launcher solver(context_, alpha, a, x, is_serial);
    trsv_scratch_args scratch{scratch_.offset, to_int32(capacity_),
                              continues_previous && holds_all_unknowns ? 1 : 0};
    if (!holds_all_unknowns || is_serial || solver.is_pipelined ||
        solver.bandwidth <= max_single_group_bandwidth)
      return solver.add_launch(scratch, scratch_.buffer);

    // One launch per diagonal block. The first also copies the whole right-hand side to the scratch vector.
    const index_t block_count = ceil_div(a.layout.rows, solver.block_size),
                  band_block_count = ceil_div(solver.bandwidth, solver.block_size);
    for (index_t block = 0; block < block_count; ++block) {
      scratch.solved_block = to_int32(block);
      solver.group_count = block == 0 ? block_count : std::min(block_count - block, band_block_count);
      solver.add_launch(scratch, scratch_.buffer);
      scratch.holds_rhs = 1;
    }
  }

 private:
  call_context& context_;
  index_t capacity_;
  float_scratch scratch_;
};

inline void append_call(call_context& context, const trsv_call& call) {
  validate_triangular_vector_call(context.validator, call);
  if (call.a.layout.rows == 0) return;
  if (is_16_bit(call.a.type))
    return float_scratch_trsv(context, call.a.layout.rows).append_solve({1}, call.a, call.x, false);
  append_trsv(context, call.a, call.x);
}

}  // namespace gpublas::detail
