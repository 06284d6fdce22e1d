// The driver of omatcopy, geam, convert and pad, which are each one element-wise launch.
#pragma once

#include "calls.hpp"
#include "elementwise.hpp"

namespace gpublas::detail {

// append_elementwise() as a whole call: it logs, and `output` may be empty.
inline void append_matrix_copy(call_context& context, const untyped_coefficient& alpha,
                               const matrix_operand& a, const untyped_coefficient& beta,
                               const matrix_operand* b, const untyped_view& output,
                               const image_args& image = {}) {
  context.log("m=", output.layout.rows, " n=", output.layout.cols, " batch=", output.batch.count,
              ": elementwise");
  if (output.layout.rows == 0 || output.layout.cols == 0 || output.batch.count == 0) return;
  append_elementwise(context, alpha, a, beta, b, context.make_matrix_operand(output), image);
}

// Whether `input` may be the memory of the output. Each element must then have the same address in both, and
// may be read from across the diagonal only if the element there does not change.
inline bool can_copy_in_place(const matrix_copy_call& call, const untyped_view& input) {
  const untyped_view& output = call.output;
  const matrix_args source = make_matrix_args(input), target = make_matrix_args(output);
  const bool has_same_addresses = get_element_bytes(input.type) == get_element_bytes(output.type) &&
                                  source.ld == target.ld && source.k_major == target.k_major &&
                                  source.stride_increment == target.stride_increment;
  const bool preserves_values = call.b == nullptr && call.alpha.is_constant(1) && input.type == output.type &&
                                source.conjugate == target.conjugate;
  return has_same_addresses && (!input.layout.is_symmetric_or_hermitian() ||
                                input.layout.triangle == output.layout.triangle || preserves_values);
}

inline void append_call(call_context& context, const matrix_copy_call& call) {
  operand_validator& validator = context.validator;
  const char* output_name = call.b != nullptr ? "C" : "B";
  const layout& target = call.output.layout;
  const index_t entry_count = call.output.batch.count;
  context.require_support(call.a.type);
  validator.check_matrix(output_name, call.output, entry_count);
  validator.check_output(output_name, call.output, access::write);
  const auto validate_input = [&](const char* name, const untyped_view& input) {
    validator.check_matrix(name, input, entry_count);
    const layout& source = input.layout;
    if (call.pads ? source.rows > target.rows || source.cols > target.cols
                  : source.rows != target.rows || source.cols != target.cols)
      validator.reject(errc::shape_mismatch, name, " is ", source.rows, " x ", source.cols, " and ",
                       output_name, " is ", target.rows, " x ", target.cols);
    validator.check_input(
        name, input, can_copy_in_place(call, input) ? aliasing::allowed_if_identical : aliasing::forbidden);
    return context.make_matrix_operand(input);
  };
  const matrix_operand a = validate_input("A", call.a),
                       b = call.b != nullptr ? validate_input("B", *call.b) : matrix_operand{};
  validator.check_coefficient("alpha", call.alpha, entry_count);
  validator.check_coefficient("beta", call.beta, entry_count);
  append_matrix_copy(context, call.alpha, a, call.beta, call.b != nullptr ? &b : nullptr, call.output);
}

}  // namespace gpublas::detail
