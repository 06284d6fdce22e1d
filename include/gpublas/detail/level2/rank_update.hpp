// The driver of the rank-1 and rank-2 updates.
#pragma once

#include "kernel_configs.hpp"
#include "validation.hpp"

namespace gpublas::detail {

inline void append_call(call_context& context, const rank_update_call& call) {
  const untyped_view& a = call.a;
  const index_t m = a.layout.rows, n = a.layout.cols, entry_count = a.batch.count;
  operand_validator& validator = context.validator;
  check_level2_matrix(validator, call.required, a, entry_count);
  validator.check_vector("x", call.x, m, entry_count, "a column of A");
  validator.check_vector("y", call.y, n, entry_count, "a row of A");
  validator.check_output("A", a, access::read_write);
  validator.check_input("x", call.x);
  validator.check_input("y", call.y);
  validator.check_coefficient("alpha", call.alpha, entry_count);
  context.log("m=", m, " n=", n, " batch=", entry_count, ": tiled");
  if (m == 0 || n == 0 || entry_count == 0 || call.alpha.is_constant(0)) return;

  const matrix_descriptor matrix = make_matrix_descriptor(a.layout);
  const level2_problem problem{
      a.type, matrix, {false, false, call.rank}, entry_count, has_aligned_inner_vectors(context, a, matrix),
      false};
  tile_config config = choose_tile_config(context.properties, *context.settings.tuning, problem);
  const compiled_kernel kernel =
      context.get_kernel(tiled_kernel_config{context.make_vector_config(a.type, {&call.x, &call.y}),
                                             problem.operations, config.threads, config.group_size});
  config.group_size = kernel.group_size;
  const tile_plan tiles = plan_tiles(context.properties, problem, config);

  // The kernel indexes its x by the inner index, and its y by the outer index.
  const untyped_view &x = matrix.is_column_major ? call.x : call.y,
                     &y = matrix.is_column_major ? call.y : call.x;
  const coefficient_arguments coefficients(context.commands, a.type, call.alpha, {0});
  level2_args args = make_level2_args(context.commands, coefficients, a, x, y, entry_count);
  if (a.layout.conjugate) {
    args.x.conjugate ^= 1;
    args.y.conjugate ^= 1;
    args.alpha.conjugate ^= 1;
  }
  args.is_hermitian = a.layout.structure == structure::hermitian ? 1 : 0;
  args.set_matrix(matrix);
  args.set_tiles(tiles);
  coefficients.add_launch(kernel, tiles.get_tile_count() * entry_count, args, a.buffer, x.buffer, y.buffer,
                          cl_mem{}, cl_mem{});
}

}  // namespace gpublas::detail
