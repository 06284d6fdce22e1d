// The checks and the views that the LU routines share.
#pragma once

#include "../../structure.hpp"
#include "../runtime/call_context.hpp"
#include "lu_calls.hpp"

namespace gpublas::detail {

// `entry_count` is that of the call's output.
inline void validate_lu_matrix(const operand_validator& validator, const char* name, const untyped_view& view,
                               index_t entry_count) {
  if (is_16_bit(view.type))
    validator.reject(errc::invalid_argument, name, " is ", get_name(view.type),
                     "; it must be float, double or complex");
  validator.require_structure(name, view, structure::general);
  validator.require_dense(name, view);
  validator.check_matrix(name, view, entry_count);
}

// Checks the factorization in `a` and `pivots`, and an output that has as many rows.
inline void validate_lu_solve(operand_validator& validator, const untyped_view& a, const untyped_view& pivots,
                              const char* output_name, const untyped_view& output) {
  validate_lu_matrix(validator, "A", a, output.batch.count);
  validate_lu_matrix(validator, output_name, output, output.batch.count);
  if (a.layout.rows != a.layout.cols || a.layout.rows != output.layout.rows)
    validator.reject(errc::shape_mismatch, "A is ", a.layout.rows, " x ", a.layout.cols, " and ", output_name,
                     " is ", output.layout.rows, " x ", output.layout.cols,
                     "; A must be square, with as many rows");
  validator.check_vector("pivots", pivots, a.layout.rows, output.batch.count, "the diagonal of A");
  validator.check_output(output_name, output, access::read_write);
  validator.check_input("A", a);
  validator.check_input("pivots", pivots);
}

// L or U, within the square matrix `factors`.
inline untyped_view get_lu_factor(const untyped_view& factors, triangle stored) {
  return make_structured_view("getrf", factors, structure::triangular, stored,
                              stored == lower ? unit : non_unit);
}

}  // namespace gpublas::detail
