// The drivers of all matrix-vector products: y = alpha A x + beta y, and x = A x for a triangular A.
#pragma once

#include "../level1/map.hpp"
#include "kernel_configs.hpp"
#include "validation.hpp"

namespace gpublas::detail {

// A planned matrix-vector product, with its kernels compiled.
class gemv_launcher {
 public:
  gemv_launcher(call_context& context, const vector_program_config& program, const level2_problem& problem)
      : context_(context),
        problem_(problem),
        plan_(plan_gemv(context.properties, *context.settings.tuning, problem)) {
    if (is_tiled()) {
      tiled_kernel_ = context.get_kernel(
          tiled_kernel_config{program, problem.operations, plan_.config.threads, plan_.config.group_size});
      if (tiled_kernel_.group_size != plan_.config.group_size) {
        plan_.config.group_size = tiled_kernel_.group_size;
        plan_.tiles = plan_tiles(context.properties, problem, plan_.config);
      }
      if (plan_.tiles.workspace_bytes > context.workspace_limit ||
          plan_.tiles.get_tile_count() * problem.entry_count > max_dimension)
        plan_.method = gemv_method::gather;
    }
    if (is_tiled() && plan_.tiles.has_direct_output) return;
    const int cpu_group_size = is_tiled() ? 64 : 1,
              gpu_group_size = plan_.method == gemv_method::gather ? gather_group_size : 256;
    output_kernel_ =
        context.get_kernel(output_kernel_config{program, problem.operations, plan_.method,
                                                context.properties.is_cpu ? cpu_group_size : gpu_group_size});
  }

  bool is_tiled() const { return plan_.method == gemv_method::tiled; }
  const char* get_method_name() const {
    return is_tiled() ? "tiled" : plan_.method == gemv_method::stream ? "stream" : "gather";
  }

  // gemv_method::gather computes args.output_count elements of y from args.first_output on. The other methods
  // require that range to be all of y. `counters` is needed only with args.has_copy_target.
  void add_launches(const coefficient_arguments& coefficients, level2_args args, cl_mem a, cl_mem x, cl_mem y,
                    cl_mem counters = nullptr) const {
    const device_properties& properties = context_.properties;
    const index_t total_output_count = index_t{args.output_count} * args.entry_count;
    const int group_size = output_kernel_.group_size;
    cl_mem workspace = context_.commands.reserve_workspace(is_tiled() ? plan_.tiles.workspace_bytes : 0);
    args.set_matrix(problem_.a);
    index_t thread_count = 0;
    if (is_tiled()) {
      args.set_tiles(plan_.tiles);
      const auto add_tiled_launch = [&](cl_mem output) {
        coefficients.add_launch(tiled_kernel_, plan_.tiles.get_tile_count() * args.entry_count, args, a, x,
                                output, workspace, counters);
      };
      if (plan_.tiles.has_direct_output) return add_tiled_launch(y);
      context_.commands.add_scratch_launches([&] { add_tiled_launch(nullptr); });
      args.threads_per_output = to_int32(
          choose_reduction_threads(properties, problem_, plan_.tiles, total_output_count, group_size));
      thread_count = total_output_count * args.threads_per_output;
    } else if (plan_.method == gemv_method::stream) {
      thread_count =
          ceil_div(args.output_count, get_vector_packet_size(properties, problem_.type)) * args.entry_count;
    } else if (properties.is_cpu) {
      args.chunk_size = to_int32(choose_cpu_chunk_size(properties, problem_));
      thread_count = ceil_div(args.output_count, args.chunk_size) * args.entry_count;
    } else {
      args.threads_per_output =
          to_int32(choose_gather_threads(properties, problem_, args.output_count, group_size));
      args.chunk_size =
          to_int32(std::min<index_t>({round_up_to_power_of_two(problem_.get_max_term_count() / 4),
                                      group_size / args.threads_per_output, 32}));
      thread_count = total_output_count * args.threads_per_output;
    }
    coefficients.add_launch(output_kernel_, ceil_div(thread_count, group_size), args, a, x, y, workspace,
                            counters);
  }

 private:
  call_context& context_;
  level2_problem problem_;
  gemv_plan plan_;
  compiled_kernel tiled_kernel_, output_kernel_;
};

// Expresses A x as dots and axpys, and sets the diagonal, the conjugation and the output count of `args` to
// match.
inline level2_problem make_gemv_problem(const call_context& context, const untyped_view& a,
                                        level2_args& args) {
  matrix_descriptor matrix = make_matrix_descriptor(a.layout);
  const bool is_hermitian = a.layout.structure == structure::hermitian,
             uses_both_triangles = a.layout.is_symmetric_or_hermitian();
  args.diagonal = a.layout.diagonal == unit ? diagonal_term::unit
                  : is_hermitian            ? diagonal_term::real_part
                  : uses_both_triangles     ? diagonal_term::stored
                                            : diagonal_term::none;
  if (args.diagonal != diagonal_term::none) matrix = exclude_diagonal(matrix, a.layout.triangle);
  args.conjugate_axpys = a.layout.conjugate != (is_hermitian && !matrix.is_column_major) ? 1 : 0;
  args.conjugate_dots = a.layout.conjugate != (is_hermitian && matrix.is_column_major) ? 1 : 0;
  args.output_count = to_int32(a.layout.rows);
  const level2_operations operations{uses_both_triangles || !matrix.is_column_major,
                                     uses_both_triangles || matrix.is_column_major};
  return {a.type,
          matrix,
          operations,
          args.entry_count,
          has_aligned_inner_vectors(context, a, matrix),
          args.diagonal == diagonal_term::none};
}

inline void append_call(call_context& context, const gemv_call& call) {
  const index_t m = call.a.layout.rows, n = call.a.layout.cols, entry_count = call.y.batch.count;
  operand_validator& validator = context.validator;
  check_level2_matrix(validator, call.required, call.a, entry_count);
  validator.check_vector("x", call.x, n, entry_count, "a row of A");
  validator.check_vector("y", call.y, m, entry_count, "a column of A");
  validator.check_output("y", call.y, call.beta.is_constant(0) ? access::write : access::read_write);
  validator.check_input("A", call.a);
  validator.check_input("x", call.x);
  validator.check_coefficient("alpha", call.alpha, entry_count);
  validator.check_coefficient("beta", call.beta, entry_count);
  const bool reads_a = n > 0 && !call.alpha.is_constant(0);
  if (m == 0 || entry_count == 0 || (!reads_a && call.beta.is_constant(1)))
    return context.log("m=", m, " n=", n, " batch=", entry_count, ": nothing to do");

  // y = beta y is the product with a matrix that has no columns.
  const untyped_view empty_matrix{nullptr, call.a.type, 0, {m, 0, 1, m}, {}},
      &a = reads_a ? call.a : empty_matrix;
  const untyped_coefficient zero{0};
  const coefficient_arguments coefficients(context.commands, a.type, reads_a ? call.alpha : zero, call.beta);
  level2_args args = make_level2_args(context.commands, coefficients, a, call.x, call.y, entry_count);
  const gemv_launcher launcher(context, context.make_vector_config(a.type, {&call.x, &call.y}),
                               make_gemv_problem(context, a, args));
  context.log("m=", m, " n=", n, " batch=", entry_count, ": ", launcher.get_method_name());
  launcher.add_launches(coefficients, args, a.buffer, reads_a ? call.x.buffer : nullptr, call.y.buffer);
}

// x = A x for one triangular matrix that has elements. Without `may_use_alignment`, A is planned as
// misaligned.
inline void append_trmv(call_context& context, const untyped_view& a, const untyped_view& x,
                        bool may_use_alignment = false) {
  const index_t n = a.layout.rows, element_bytes = get_element_bytes(a.type);
  const vector_program_config program = context.make_vector_config(a.type, {&x});
  const coefficient_arguments coefficients(context.commands, a.type, {1}, {0});
  level2_args args = make_level2_args(context.commands, coefficients, a, x, x, 1);
  level2_problem problem = make_gemv_problem(context, a, args);
  problem.is_aligned = problem.is_aligned && may_use_alignment;
  problem.allows_direct_output = false;
  const gemv_launcher launcher(context, program, problem);
  context.log("n=", n, ": ", launcher.get_method_name());
  // The tiled kernel has read all of x before the reduction writes to it.
  if (launcher.is_tiled()) return launcher.add_launches(coefficients, args, a.buffer, x.buffer, x.buffer);

  // gemv_gather writes to scratch memory, which is then copied to x. If it cannot hold all of x, the panels
  // start at the end of x that no later output reads.
  const index_t scratch_bytes =
                    std::min(n * element_bytes, std::max(context.workspace_limit, reserved_scratch_bytes)),
                panel_size = scratch_bytes / element_bytes;
  const bool fits_reserved_scratch = scratch_bytes <= reserved_scratch_bytes,
             copies_in_kernel = program.uses_ptx && n * element_bytes <= 16384;
  cl_mem scratch = fits_reserved_scratch ? context.commands.reserve_counters()
                                         : context.commands.reserve_workspace(scratch_bytes);
  const index_t scratch_offset = fits_reserved_scratch ? reserved_scratch_offset / element_bytes : 0;
  args.has_copy_target = copies_in_kernel ? 1 : 0;
  args.copy_target = args.x;
  for (index_t finished_count = 0; finished_count < n; finished_count += panel_size) {
    const index_t size = std::min(panel_size, n - finished_count),
                  first = a.layout.triangle == upper ? finished_count : n - finished_count - size;
    args.first_output = to_int32(first);
    args.output_count = to_int32(size);
    args.y = {scratch_offset - first, 1};
    launcher.add_launches(coefficients, args, a.buffer, x.buffer, scratch,
                          copies_in_kernel ? scratch : nullptr);
    if (copies_in_kernel) return;
    untyped_view x_panel = x;
    x_panel.layout.offset += first * args.x.step;
    x_panel.layout.rows = size;
    append_vector_copy(context, {scratch, a.type, index_max, make_vector_layout(size, 1, scratch_offset), {}},
                       x_panel);
  }
}

inline void append_call(call_context& context, const trmv_call& call) {
  validate_triangular_vector_call(context.validator, call);
  if (call.a.layout.rows > 0) append_trmv(context, call.a, call.x, true);
}

}  // namespace gpublas::detail
