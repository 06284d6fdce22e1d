// Products into one triangle of C: gemmt, and the rank-k and rank-2k updates.
#pragma once

#include <utility>

#include "calls.hpp"
#include "plan.hpp"
#include "product.hpp"

namespace gpublas::detail {

inline void append_call(call_context& context, const gemmt_call& call) {
  if (call.c.layout.structure == structure::general)
    context.validator.reject(errc::invalid_argument, "C must be a symmetric, hermitian or triangular view");
  validate_gemm(context, call);
  append_gemm(context, call);
}

inline void validate_syrk_shapes(const operand_validator& validator, const syrk_call& call) {
  validator.require_structure("C", call.c, call.kind);
  const layout& c = call.c.layout;
  const index_t k = call.a.layout.cols;
  for (const auto& [name, input] : {std::pair("A", &call.a), std::pair("B", call.b)}) {
    if (input == nullptr) continue;
    validator.require_structure(name, *input, structure::general);
    if (input->layout.rows != c.rows || input->layout.cols != k)
      validator.reject(errc::shape_mismatch, name, " is ", input->layout.rows, " x ", input->layout.cols,
                       " and must be ", c.rows, " x ", k, ", since C is ", c.rows, " x ", c.cols);
  }
}

// With ' for the transpose, or for a Hermitian C the adjoint: C = alpha A A' + beta C, or with B,
// C = alpha A B' + alpha' B A' + beta C.
inline void append_call(call_context& context, const syrk_call& call) {
  validate_syrk_shapes(context.validator, call);
  const structure kind = call.c.layout.structure;
  const untyped_view right_factor = make_transpose_or_adjoint(call.b != nullptr ? *call.b : call.a, kind);
  gemm_call product{call.routine, call.a, right_factor, call.c, call.alpha, call.beta};
  product.names.b = call.b != nullptr ? "B" : "A";
  validate_gemm(context, product);
  if (call.b == nullptr) return append_gemm(context, product);

  const bool is_hermitian = kind == structure::hermitian;
  const bool is_alpha_real = !call.alpha.per_entry && !call.alpha.numerator && call.alpha.value.imag() == 0;
  product.is_concatenated = prefers_concatenation(context.properties, call.a.type, call.a.layout,
                                                  call.b->layout, !is_hermitian || is_alpha_real);
  append_gemm(context, product);
  if (product.is_concatenated) return;
  untyped_coefficient second_alpha = call.alpha;
  second_alpha.conjugate = is_hermitian;
  append_product(context, second_alpha, *call.b, make_transpose_or_adjoint(call.a, kind), {1}, call.c);
}

}  // namespace gpublas::detail
