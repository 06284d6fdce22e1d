// The inverse from an LU factorization. As in LAPACK it solves X A = I, so that X A - I is small.
#pragma once

#include "getrs.hpp"
#include "views.hpp"

namespace gpublas::detail {

inline void append_call(call_context& context, const getri_call& call) {
  const layout& inverse = call.x.layout;
  if (inverse.rows != inverse.cols)
    context.validator.reject(errc::shape_mismatch, "X is ", inverse.rows, " x ", inverse.cols,
                             ", not square");
  validate_lu_solve(context.validator, call.a, call.pivots, "X", call.x);
  if (inverse.rows == 0 || call.x.batch.count == 0) return;
  append_identity(context, call.a, call.x);
  append_getrs(context, transposition::transpose, call.a, call.pivots, make_transpose(call.x));
}

}  // namespace gpublas::detail
