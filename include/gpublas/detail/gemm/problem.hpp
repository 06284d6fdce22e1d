// Validates a matrix product, and normalizes it to the one form that the kernels compute.
#pragma once

#include <utility>

#include "../runtime/call_context.hpp"
#include "../transform/convolution_geometry.hpp"
#include "calls.hpp"
#include "descriptor.hpp"

namespace gpublas::detail {

inline void validate_gemm_shapes(const operand_validator& validator, const gemm_call& call) {
  const gemm_operand_names& names = call.names;
  const index_t batch_count = call.c.batch.count;
  int structured_count = call.window != nullptr ? 1 : 0;
  for (const auto& [name, view] :
       {std::pair(names.a, &call.a), std::pair(names.b, &call.b), std::pair(names.c, &call.c)}) {
    validator.check_matrix(name, *view, batch_count);
    validator.require_dense(name, *view);
    if (!view->layout.is_plain() && ++structured_count > 1)
      validator.reject(errc::invalid_argument, name, " must be a general view here");
  }
  const layout &a = call.a.layout, &c = call.c.layout;
  const layout b =
      call.window != nullptr ? validate_window(validator, *call.window, call.b.layout) : call.b.layout;
  if (c.diagonal == unit) validator.reject(errc::invalid_argument, names.c, " cannot have a unit diagonal");
  if (a.cols != b.rows || a.rows != c.rows || b.cols != c.cols)
    validator.reject(errc::shape_mismatch, names.a, " is ", a.rows, " x ", a.cols, ", ", names.b,
                     call.window != nullptr ? " as columns" : "", " is ", b.rows, " x ", b.cols, " and ",
                     names.c, " is ", c.rows, " x ", c.cols, "; they must be m x k, k x n and m x n");
  if (call.bias == nullptr) return;
  validator.check_vector("the bias", *call.bias, call.is_bias_per_row ? c.rows : c.cols, batch_count,
                         call.is_bias_per_row ? "a column of C" : "a row of C");
  if (call.bias->batch.batched)
    validator.reject(errc::invalid_argument, "the bias is a batch; all entries share one");
}

inline bool has_empty_output(const gemm_call& call) {
  return call.c.layout.rows == 0 || call.c.layout.cols == 0 || call.c.batch.count == 0;
}

inline bool aliases_output(const gemm_call& call, const untyped_view& input) {
  return call.is_in_place && input.layout.is_plain();
}

// This registers C as an output of `context`, so call it at most once for each context.
inline void validate_gemm(call_context& context, const gemm_call& call) {
  operand_validator& validator = context.validator;
  validate_gemm_shapes(validator, call);
  if (has_empty_output(call)) return;
  validator.check_output(call.names.c, call.c, call.beta.is_constant(0) ? access::write : access::read_write);
  validator.check_coefficient("alpha", call.alpha, call.c.batch.count);
  validator.check_coefficient("beta", call.beta, call.c.batch.count);
  if (call.a.layout.cols > 0)
    for (const auto& [name, view] : {std::pair(call.names.a, &call.a), std::pair(call.names.b, &call.b)})
      validator.check_input(
          name, *view, aliases_output(call, *view) ? aliasing::allowed_if_identical : aliasing::forbidden);
  if (call.bias != nullptr) validator.check_input("bias", *call.bias);
}

// The operands' batch offsets are in the table of one command list.
struct gemm_problem {
  gemm_descriptor
      descriptor;  // k is 0 if the inputs must not be read, and batch_count if there is nothing to do
  matrix_operand a = {}, b = {}, c = {};
  image_args image = {};
  untyped_coefficient alpha = {}, beta = {};
  cl_mem bias = nullptr;
  index_t bias_offset = -1, bias_stride = 0;
  bool is_bias_per_row = false;
  gpublas::activation activation = activation::none;
};

inline operand_descriptor make_operand_descriptor(const matrix_operand& operand) {
  const matrix_args& args = operand.args;
  return {operand.type,
          args.k_major != 0,
          operand.alignment,
          args.entry_count == 1 && !operand.has_batch_offsets(),
          operand.has_batch_offsets(),
          operand.access_mode,
          args.structure,
          args.structure == structure::general ? triangle::both
          : args.lower_bandwidth == 0          ? upper
                                               : lower};
}

inline void set_gemm_inputs(call_context& context, const gemm_call& call, gemm_problem& problem) {
  gemm_descriptor& descriptor = problem.descriptor;
  matrix_operand &a = problem.a, &b = problem.b;
  descriptor.k = call.a.layout.cols;
  a = context.make_matrix_operand(call.a);
  b = call.window != nullptr ? make_image_operand(context, *call.window, call.b, {descriptor.k, descriptor.n})
                             : context.make_matrix_operand(make_transpose(call.b));
  if (call.window != nullptr) problem.image = make_image_args(*call.window);
  if (call.is_concatenated) {
    a.access_mode = b.access_mode = access_mode::concatenated;
    a.args.concat_k_index = b.args.concat_k_index = to_int32(std::exchange(descriptor.k, 2 * descriptor.k));
  }
  descriptor.a = make_operand_descriptor(a);
  descriptor.b = make_operand_descriptor(b);
  if (call.is_concatenated)
    descriptor.a.is_broadcast = descriptor.b.is_broadcast =
        descriptor.a.is_broadcast && descriptor.b.is_broadcast;
  descriptor.a.aliases_c = aliases_output(call, call.a);
  descriptor.b.aliases_c = aliases_output(call, call.b);
  descriptor.a_aliases_b = a.buffer == b.buffer && descriptor.a.get_key() == descriptor.b.get_key() &&
                           !descriptor.a.has_batch_offsets && !descriptor.a.needs_gather() &&
                           a.args.offset == b.args.offset && a.args.ld == b.args.ld &&
                           a.args.stride == b.args.stride && a.args.rows == b.args.rows;
  problem.alpha = call.alpha;
}

// Makes C row-major and unconjugated.
inline void set_gemm_output(call_context& context, const gemm_call& call, gemm_problem& problem) {
  gemm_descriptor& descriptor = problem.descriptor;
  problem.c = context.make_matrix_operand(call.c);
  if (problem.c.args.k_major == 0) {  // a column-major C is the row-major product of the transposes
    std::swap(problem.a, problem.b);
    std::swap(descriptor.a, descriptor.b);
    std::swap(descriptor.m, descriptor.n);
    problem.c.args = make_transpose(problem.c.args);
    problem.is_bias_per_row = !problem.is_bias_per_row;
  }
  descriptor.c = make_operand_descriptor(problem.c);
  if (problem.c.args.conjugate == 0) return;
  // conj(C) = alpha A B + beta conj(C) is the same as C = conj(alpha) conj(A) conj(B) + conj(beta) C.
  for (matrix_operand* operand : {&problem.a, &problem.b, &problem.c}) operand->args.conjugate ^= 1;
  for (untyped_coefficient* factor : {&problem.alpha, &problem.beta}) factor->conjugate = !factor->conjugate;
}

// `call` must be valid. The descriptor lacks the settings of the queue and the device.
inline gemm_problem normalize_gemm(call_context& context, const gemm_call& call) {
  gemm_problem problem{
      make_gemm_descriptor(call.a.type, call.c.type, call.c.layout.rows, call.c.layout.cols, 0)};
  gemm_descriptor& descriptor = problem.descriptor;
  const bool reads_inputs = call.a.layout.cols > 0 && !call.alpha.is_constant(0);
  descriptor.has_fused_epilogue = call.bias != nullptr || call.activation != activation::none;
  const bool is_trivial =
      has_empty_output(call) || (!reads_inputs && !descriptor.has_fused_epilogue && call.beta.is_constant(1));
  descriptor.batch_count = is_trivial ? 0 : call.c.batch.count;
  if (is_trivial) return problem;

  if (reads_inputs) set_gemm_inputs(context, call, problem);
  problem.beta = call.beta;
  problem.activation = call.activation;
  problem.is_bias_per_row = call.is_bias_per_row;
  if (call.bias != nullptr) {
    problem.bias = call.bias->buffer;
    problem.bias_offset = call.bias->layout.offset;
    problem.bias_stride = call.bias->layout.rows == 1 ? 0 : call.bias->layout.row_stride;
  }
  set_gemm_output(context, call, problem);
  return problem;
}

}  // namespace gpublas::detail
