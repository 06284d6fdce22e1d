// The product of a matrix with the Q of a QR factorization.
#pragma once

#include "householder.hpp"
#include "qr_calls.hpp"
#include "qr_validation.hpp"

namespace gpublas::detail {

inline void append_call(call_context& context, const ormqr_call& call) {
  operand_validator& validator = context.validator;
  const layout &a = call.a.layout, &c = call.c.layout;
  validate_qr_matrix(validator, "A", call.a);
  validate_qr_matrix(validator, "C", call.c);
  validate_reflector_count(validator, call.a, call.tau);
  const bool is_left = call.q_side == left;
  if (a.rows != (is_left ? c.rows : c.cols))
    validator.reject(errc::shape_mismatch, "A has ", a.rows, " rows and C is ", c.rows, " x ", c.cols,
                     ", so Q does not fit on its ", is_left ? "left" : "right");
  validator.check_output("C", call.c, access::read_write);
  validator.check_input("A", call.a);
  validator.check_input("tau", call.tau);
  if (c.rows == 0 || c.cols == 0 || call.tau.layout.rows == 0) return;

  // C op(Q) is the adjoint of op(Q)^H C^H, and a product with Q^T is the conjugate of one with Q^H.
  untyped_view target = is_left ? call.c : make_adjoint(call.c);
  if (call.operation == transposition::transpose && is_complex(target.type))
    target.layout.conjugate = !target.layout.conjugate;
  append_reflections(context, {context, a.rows * call.tau.layout.rows + c.rows * c.cols}, call.a, call.tau,
                     target, (call.operation != transposition::none) == is_left);
}

}  // namespace gpublas::detail
