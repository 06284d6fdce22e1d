// The driver of the reductions: sums, norms and searches for an index.
#pragma once

#include "../core/program_prelude.hpp"
#include "../runtime/call_context.hpp"
#include "calls.hpp"
#include "plan.hpp"

namespace gpublas::detail {

namespace kernel_files {
// clang-format off
inline constexpr char reduce[] =
#include "../../kernels/level1/reduce.cl"
;
// clang-format on
}  // namespace kernel_files

// The mirror of the struct in kernels/level1/reduce.cl.
struct alignas(8) reduce_args {
  vector_args x, y;
  coefficient_args alpha, beta;
  std::int64_t size, chunk_size, group_count, result_offset, result_type, is_second_pass = 0;
};

struct reduce_config {
  vector_program_config program;
  reduction operation;
  config_flag accumulates_in_double;
  int group_size;

  const char* get_entry_point() const { return "reduce"; }
  data_type get_arithmetic_type() const { return accumulates_in_double ? data_type::float64 : program.type; }

  program_source make_source(const device_properties& properties) const {
    program_source source =
        make_vector_prelude(properties, program, sizeof(reduce_args), group_size, get_arithmetic_type());
    source.define("OPERATION", operation);
    source.define("UNROLL_FACTOR", operation == reduction::dot ? 2 : 4);
    source.define("NARROW_RANGE", program.type == data_type::half);
    source.define("PACKET_ALIGNMENT", get_reduce_alignment(properties, program.type));
    source.define("COUNTER_COUNT", counter_count);
    source.include(kernel_files::reduce);
    return source;
  }
};

// It launches for an empty vector too, to write the result.
inline void append_reduce(call_context& context, const reduce_call& call) {
  command_list& commands = context.commands;
  const data_type type = call.get_type();
  const index_t size = call.x.layout.rows;
  reduce_family parameters = context.get_tuned<reduce_family>(type);
  const reduce_config config{context.make_vector_config(type, {&call.x, call.y}), call.operation,
                             call.accumulates_in_double, parameters.group_size};
  const compiled_kernel kernel = context.get_kernel(config);
  parameters.group_size = kernel.group_size;
  const reduce_plan plan = plan_reduce(context.properties, parameters, type, size);
  context.log("n=", size, ": reduce in ", plan.group_count, " work-groups");

  const bool returns_to_host = call.result == nullptr;
  const coefficient_arguments coefficients(commands, config.get_arithmetic_type(), call.addend, {0});
  reduce_args args{
      make_vector_args(commands, call.x),
      make_vector_args(commands, call.y != nullptr ? *call.y : call.x),
      coefficients.alpha,
      coefficients.beta,
      size,
      plan.chunk_size,
      plan.group_count,
      returns_to_host ? host_result_offset : call.result->offset * get_element_bytes(call.result->type),
      static_cast<int>(returns_to_host ? call.host_result_type : call.result->type)};
  cl_mem counters = plan.group_count > 1 || returns_to_host ? commands.reserve_counters() : nullptr;
  cl_mem x = size > 0 ? call.x.buffer : nullptr, y = size > 0 && call.y != nullptr ? call.y->buffer : nullptr;
  cl_mem result = returns_to_host ? counters : call.result->buffer;
  coefficients.add_launch(kernel, plan.group_count, args, x, y, result, counters);
  if (plan.group_count == 1 || config.program.uses_ptx) return;
  args.is_second_pass = 1;
  coefficients.add_launch(kernel, 1, args, x, y, result, counters);
}

inline void append_call(call_context& context, const reduce_call& call) {
  operand_validator& validator = context.validator;
  if (call.accumulates_in_double) context.require_support(data_type::float64);
  if (call.result != nullptr) validator.check_output("result", *call.result, access::write);
  for (const auto& [name, view] : {std::pair("x", &call.x), std::pair("y", call.y)}) {
    if (view == nullptr) continue;
    if (view->batch.batched)
      validator.reject(errc::invalid_argument, name, " is a batch, and there is one result");
    validator.check_vector(name, *view, call.x.layout.rows, 1, "x");
    validator.check_input(name, *view);
  }
  append_reduce(context, call);
}

}  // namespace gpublas::detail
