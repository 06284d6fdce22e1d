// Least squares through the QR factorization of A, or minimum-norm solutions through that of its adjoint.
#pragma once

#include "../../structure.hpp"
#include "../level3/trsm.hpp"
#include "geqrf.hpp"
#include "info.hpp"

namespace gpublas::detail {

// Overwrites the tall matrix `factor`, which has elements. It is A, or the adjoint of A if `is_wide`.
inline void append_qr_solve(call_context& context, qr_scratch scratch, const untyped_view& factor,
                            const untyped_view& b, bool is_wide) {
  const index_t order = factor.layout.cols;
  // The minimum-norm solution needs all of tau at the end. The factorization keeps a quarter of the memory.
  if (4 * qr_scratch::get_size(order, 1) > 3 * scratch.get_free_size())
    context.validator.reject(errc::invalid_argument, "the workspace limit of ",
                             context.settings.workspace_limit, " bytes is too small for min(m, n) = ", order,
                             "; it must be at least ", 4 * (order + 1024) * get_element_bytes(factor.type));
  const untyped_view tau = scratch.allocate(order, 1);
  append_geqrf(context, scratch, factor, tau);
  if (b.layout.cols == 0) return;
  const index_range top{0, order};
  const untyped_view r = make_structured_view(context.routine, get_row_block(factor, top),
                                              structure::triangular, upper, non_unit);
  if (!is_wide) append_reflections(context, scratch, factor, tau, b, true);
  append_solves(context, left, {1}, {is_wide ? make_adjoint(r) : r}, get_row_block(b, top));
  if (is_wide) append_reflections(context, scratch, factor, tau, b, false);
}

inline void validate_gels(operand_validator& validator, const gels_call& call) {
  const layout &a = call.a.layout, &b = call.b.layout;
  validate_qr_matrix(validator, "A", call.a);
  validate_qr_matrix(validator, "B", call.b);
  if (b.rows != std::max(a.rows, a.cols))
    validator.reject(errc::shape_mismatch, "A is ", a.rows, " x ", a.cols, " and B has ", b.rows,
                     " rows; it must have ", std::max(a.rows, a.cols));
  validator.check_output("A", call.a, access::read_write);
  validator.check_output("B", call.b, access::read_write);
}

inline void append_call(call_context& context, const gels_call& call) {
  validate_gels(context.validator, call);
  const info_location info = validate_info(context, call.a, call.info, nullptr);
  const layout& a = call.a.layout;
  const bool is_wide = a.rows < a.cols;
  const untyped_view factor = is_wide ? make_adjoint(call.a) : call.a;

  const index_t operand_size = a.rows * a.cols + call.b.layout.rows * call.b.layout.cols,
                group_count = std::clamp<index_t>(operand_size / 8192, 1,
                                                  std::min(2 * context.properties.compute_units, 256));
  qr_scratch scratch(context, operand_size);
  const untyped_view maxima = scratch.allocate(2 * group_count, 1);
  const gels_args args{make_matrix_args(factor),
                       make_matrix_args(call.b),
                       maxima.layout.offset * get_component_count(context.type),
                       info.offset,
                       to_int32(group_count),
                       to_int32(a.rows),
                       to_int32(a.cols)};
  const auto add_step = [&](gels_step step) {
    const gels_kernel_config config{context.type, step, context.properties.is_cpu ? 1 : 256};
    context.commands.add_launch(context.get_kernel(config),
                                step == gels_step::find_zero_pivot ? 1 : group_count, args, factor.buffer,
                                call.b.buffer, maxima.buffer, info.buffer);
  };
  add_step(gels_step::measure);
  add_step(gels_step::scale);
  if (factor.layout.cols > 0) append_qr_solve(context, scratch, factor, call.b, is_wide);
  add_step(gels_step::find_zero_pivot);
  add_step(gels_step::unscale);
}

}  // namespace gpublas::detail
