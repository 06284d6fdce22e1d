// The products from which level 3 routines are composed, and the checks of those that take a side.
#pragma once

#include "../gemm/driver.hpp"

namespace gpublas::detail {

// C = alpha A B + beta C, for blocks of validated operands or of float copies.
inline void append_product(call_context& context, const untyped_coefficient& alpha, const untyped_view& a,
                           const untyped_view& b, const untyped_coefficient& beta, const untyped_view& c) {
  append_gemm(context, {context.routine, a, b, c, alpha, beta});
}

// Checks that `a` has the structure `kind`, and can multiply the general matrix `b` from `a_side`.
inline void validate_sided_shapes(const operand_validator& validator, structure kind, side a_side,
                                  const untyped_view& a, const untyped_view& b) {
  validator.require_structure("A", a, kind);
  validator.require_structure("B", b, structure::general);
  validator.require_dense("A", a);
  validator.require_dense("B", b);
  if (a.layout.rows != (a_side == left ? b.layout.rows : b.layout.cols))
    validator.reject(errc::shape_mismatch, "A is ", a.layout.rows, " x ", a.layout.cols, " and B is ",
                     b.layout.rows, " x ", b.layout.cols, ", so A does not fit on its ",
                     a_side == left ? "left" : "right");
}

// C = alpha A B + beta C if `a_side` is left, or else C = alpha B A + beta C.
inline gemm_call make_sided_product(const char* routine, side a_side, const untyped_coefficient& alpha,
                                    const untyped_view& a, const untyped_view& b,
                                    const untyped_coefficient& beta, const untyped_view& c) {
  gemm_call product{routine, a_side == left ? a : b, a_side == left ? b : a, c, alpha, beta};
  if (a_side == right) product.names = {"B", "A", "C"};
  return product;
}

// B A is the transpose of A^T B^T, so transposing both operands moves A to the left.
inline untyped_view transpose_if_right(side a_side, const untyped_view& view) {
  return a_side == left ? view : make_transpose(view);
}

}  // namespace gpublas::detail
