// The solve with a Cholesky factor: forward substitution, and then back substitution.
#pragma once

#include "potrf.hpp"

namespace gpublas::detail {

inline void append_call(call_context& context, const potrs_call& call) {
  const untyped_view factor = validate_cholesky_factor(context.validator, call.a),
                     adjoint = make_adjoint(factor);
  validate_solve(context.validator, left, {1}, factor, call.b);
  const bool is_lower = factor.layout.triangle == lower;
  append_solves(context, left, {1}, {is_lower ? factor : adjoint, is_lower ? adjoint : factor}, call.b);
}

}  // namespace gpublas::detail
