// The solves with an LU factorization: row interchanges, and two triangular solves.
#pragma once

#include "../level3/trsm.hpp"
#include "laswp.hpp"

namespace gpublas::detail {

// B = op(A)^-1 B for validated views, where A = P^T L U.
inline void append_getrs(call_context& context, transposition operation, const untyped_view& a,
                         const untyped_view& pivots, const untyped_view& b) {
  if (operation == transposition::none) {
    append_laswp(context, b, pivots);
    return append_solves(context, left, {1}, {get_lu_factor(a, lower), get_lu_factor(a, upper)}, b);
  }
  const structure kind =
      operation == transposition::adjoint && is_complex(a.type) ? structure::hermitian : structure::symmetric;
  append_solves(context, left, {1},
                {make_transpose_or_adjoint(get_lu_factor(a, upper), kind),
                 make_transpose_or_adjoint(get_lu_factor(a, lower), kind)},
                b);
  append_laswp(context, b, pivots, direction::backward);
}

inline void append_call(call_context& context, const getrs_call& call) {
  validate_lu_solve(context.validator, call.a, call.pivots, "B", call.b);
  append_getrs(context, call.operation, call.a, call.pivots, call.b);
}

}  // namespace gpublas::detail
