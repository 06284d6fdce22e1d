// Forms the leading columns of Q in place, from the last block reflector to the first.
#pragma once

#include "householder.hpp"
#include "qr_calls.hpp"
#include "qr_validation.hpp"

namespace gpublas::detail {

inline void append_call(call_context& context, const orgqr_call& call) {
  operand_validator& validator = context.validator;
  const untyped_view& a = call.a;
  const index_t row_count = a.layout.rows, col_count = a.layout.cols, reflector_count = call.tau.layout.rows;
  validate_qr_matrix(validator, "A", a);
  validate_reflector_count(validator, a, call.tau);
  if (col_count > row_count)
    validator.reject(errc::shape_mismatch, "A is ", row_count, " x ", col_count,
                     "; it must not have more columns than rows");
  validator.check_output("A", a, access::read_write);
  validator.check_input("tau", call.tau);
  if (col_count == 0) return;

  const qr_scratch scratch(context, row_count * col_count);
  const auto clear_rows_above = [&](index_range cols) {
    if (cols.first > 0) append_scaling(context, {0}, get_block(a, {0, cols.first}, cols));
  };
  if (const index_range cols{reflector_count, col_count - reflector_count}; cols.count > 0) {
    clear_rows_above(cols);
    append_identity(context, qr_scratch(scratch).allocate(1, 1),
                    get_block(a, {cols.first, row_count - cols.first}, cols));
  }
  if (reflector_count == 0) return;
  for_each_block_reflector(context, scratch, a, call.tau, col_count, true,
                           [&](block_reflector& reflector, index_range rows, index_range cols) {
                             const index_range later_cols{cols.get_end(), col_count - cols.get_end()};
                             reflector.append_application(get_block(a, rows, later_cols), false);
                             reflector.append_leading_columns(get_block(a, rows, cols));
                             clear_rows_above(cols);
                           });
}

}  // namespace gpublas::detail
