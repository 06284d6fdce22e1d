// The driver of the element-wise vector routines.
#pragma once

#include "../core/program_prelude.hpp"
#include "../runtime/call_context.hpp"
#include "calls.hpp"
#include "plan.hpp"

namespace gpublas::detail {

namespace kernel_files {
// clang-format off
inline constexpr char map[] =
#include "../../kernels/level1/map.cl"
;
// clang-format on
}  // namespace kernel_files

// The mirror of the struct in kernels/level1/map.cl.
struct alignas(8) map_args {
  vector_args x, y, z;
  coefficient_args alpha, beta;
  std::int64_t size, entry_count;
  map_plan plan;
};

struct map_config {
  vector_program_config program;
  map_operation operation;
  int group_size;

  const char* get_entry_point() const { return "map"; }

  program_source make_source(const device_properties& properties) const {
    program_source source =
        make_vector_prelude(properties, program, sizeof(map_args), group_size, program.type);
    source.define("OPERATION", operation);
    source.include(kernel_files::map);
    return source;
  }
};

inline void append_map(call_context& context, const map_call& call) {
  const data_type type = call.get_type();
  const index_t size = call.y.layout.rows, entry_count = call.y.batch.count;
  map_family parameters = context.get_tuned<map_family>(type);
  const compiled_kernel kernel = context.get_kernel(map_config{
      context.make_vector_config(type, {call.x, &call.y, call.z}), call.operation, parameters.group_size});
  parameters.group_size = kernel.group_size;
  const map_plan plan = plan_map(context.properties, parameters, type, call.operation, size, entry_count);

  const coefficient_arguments coefficients(context.commands, type, call.alpha, call.beta);
  const auto make_args = [&](const untyped_view* view) {
    return view != nullptr ? make_vector_args(context.commands, *view) : vector_args{};
  };
  const auto get_buffer = [](const untyped_view* view) { return view != nullptr ? view->buffer : nullptr; };
  const map_args args{make_args(call.x), make_args(&call.y),
                      make_args(call.z), coefficients.alpha,
                      coefficients.beta, size,
                      entry_count,       plan};
  coefficients.add_launch(kernel, ceil_div(plan.threads_per_entry * entry_count, kernel.group_size), args,
                          get_buffer(call.x), call.y.buffer, get_buffer(call.z));
}

// y = x, as a part of another routine.
inline void append_vector_copy(call_context& context, const untyped_view& x, const untyped_view& y) {
  append_map(context, {context.routine, map_operation::copy, &x, y, {0}, {0}});
}

inline void append_call(call_context& context, const map_call& call) {
  operand_validator& validator = context.validator;
  const map_call::operand_names& names = call.names;
  const bool is_rotation = call.operation >= map_operation::rotate,
             writes_x = call.operation >= map_operation::swap;
  const bool accumulates =
      call.operation == map_operation::axpby || call.operation == map_operation::hadamard;
  const bool overwrites_y =
      call.operation <= map_operation::fill || (accumulates && call.beta.is_constant(0));
  const index_t size = call.y.layout.rows, entry_count = call.y.batch.count;
  validator.check_vector(names.y, call.y, size, entry_count);
  if (call.x != nullptr) validator.check_vector(names.x, *call.x, size, entry_count, names.y);
  if (call.z != nullptr)
    validator.check_vector(names.z, *call.z, is_rotation ? 5 : size, entry_count,
                           is_rotation ? "rotm" : names.y);
  validator.check_output(names.y, call.y, overwrites_y ? access::write : access::read_write);
  if (call.x != nullptr && writes_x)
    validator.check_output(names.x, *call.x, access::read_write, aliasing::allowed_if_identical);
  if (call.x != nullptr && !writes_x) validator.check_input(names.x, *call.x, aliasing::allowed_if_identical);
  if (call.z != nullptr)
    validator.check_input(names.z, *call.z,
                          is_rotation ? aliasing::forbidden : aliasing::allowed_if_identical);
  validator.check_coefficient(is_rotation ? "c" : "alpha", call.alpha, entry_count);
  validator.check_coefficient(is_rotation ? "s" : "beta", call.beta, entry_count);
  context.log("n=", size, " batch=", entry_count, ": map");
  if (size == 0 || entry_count == 0 || (accumulates && call.alpha.is_constant(0) && call.beta.is_constant(1)))
    return;
  append_map(context, call);
}

}  // namespace gpublas::detail
