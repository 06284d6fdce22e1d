// symm and hemm: one product with a structured input.
#pragma once

#include "calls.hpp"
#include "product.hpp"

namespace gpublas::detail {

inline void append_call(call_context& context, const symm_call& call) {
  validate_sided_shapes(context.validator, call.kind, call.a_side, call.a, call.b);
  context.validator.require_structure("C", call.c, structure::general);
  const layout &b = call.b.layout, &c = call.c.layout;
  if (b.rows != c.rows || b.cols != c.cols)
    context.validator.reject(errc::shape_mismatch, "B is ", b.rows, " x ", b.cols, " and C is ", c.rows,
                             " x ", c.cols);
  append_call(context,
              make_sided_product(call.routine, call.a_side, call.alpha, call.a, call.b, call.beta, call.c));
}

}  // namespace gpublas::detail
