// Finds the workload of a family, and holds its operands on the device.
#pragma once

#include "../families.hpp"
#include "../gemm/driver.hpp"
#include "workload_definitions.hpp"

namespace gpublas::detail {

inline bool has_routine(const family_descriptor& family, const std::string& routine) {
  return find_index(routine, tokenize_line(family.routines)).has_value();
}

// `routine` may also be the name of a family that is not per shape. Null if no family tunes it.
inline const family_descriptor* find_family_by_routine(const std::string& routine) {
  const std::string name = to_lower_case(routine);
  for (const family_descriptor& family : tuning_families)
    if (has_routine(family, name) || (!family.is_per_shape && name == family.name)) return &family;
  return nullptr;
}

// All per-shape families run on GEMM's workload. It never returns null.
inline const workload_definition* find_workload(const family_descriptor& family) {
  for (const workload_definition& definition : workload_definitions)
    if (family.is_per_shape ? definition.routine == std::string_view(gemm_workload::routine)
                            : has_routine(family, definition.routine))
      return &definition;
  throw_error(errc::invalid_argument, "tune", "no routine of the family ", family.name, " has a workload");
}

struct workload_spec {
  const workload_definition* definition;
  data_type type;
  tuning_shape shape;

  bool is_gemm() const { return definition->routine == std::string_view(gemm_workload::routine); }
};

inline std::string get_name(const workload_spec& spec) {
  const tuning_shape& shape = spec.shape;
  return format_text(spec.definition->routine, ' ', get_name(spec.type), ' ',
                     spec.is_gemm() ? shape.get_name()
                                    : format_text(shape.m, shape.n > 1 ? format_text('x', shape.n) : "",
                                                  shape.transpose_a ? " T" : ""));
}

inline workload_spec make_gemm_spec(data_type type, const tuning_shape& shape) {
  return {find_workload(*find_family_by_routine(gemm_workload::routine)), type, shape};
}

// The calls of a family, whose largest operand has about `operand_bytes`. A per-shape family has none.
inline std::vector<workload_spec> make_workload_specs(const family_descriptor& family, data_type type,
                                                      index_t operand_bytes) {
  const index_t element_count = operand_bytes / get_element_bytes(type);
  const index_t order = std::max<index_t>(std::llround(std::sqrt(element_count)) / 64, 1) * 64;
  const workload_definition* definition = find_workload(family);
  std::vector<workload_spec> specs;
  for (const tuning_shape& shape : definition->get_shapes(element_count, order))
    specs.push_back({definition, type, shape});
  return specs;
}

class workload {
 public:
  workload(const queue& q, const workload_spec& spec)
      : spec_(spec), data_(spec.definition->make_data(spec.type, spec.shape)) {
    const auto move_to_device = [&](host_array& input) {
      std::vector<unsigned char> bytes = std::move(input.bytes);
      return bc::buffer(q.context(), bytes.size(), CL_MEM_COPY_HOST_PTR, bytes.data());
    };
    translate_errors("tune", [&] {
      buffers_ = {move_to_device(data_.a), move_to_device(data_.b),
                  bc::buffer(q.context(), data_.initial_output.bytes.size())};
    });
  }

  // Runs the call once from the initial output, and compares every element of the result. Afterwards
  // enqueue() can be repeated.
  bool verify(const queue& q) {
    return translate_errors("tune", [&] {
      bc::command_queue& command_queue = q.command_queue();
      const auto write_output = [&](const host_array& contents) {
        command_queue.enqueue_write_buffer(buffers_.output, 0, contents.bytes.size(), contents.bytes.data());
      };
      write_output(data_.initial_output);
      enqueue(q);
      q.finish();
      host_array actual(spec_.type, data_.expected_output.size());
      command_queue.enqueue_read_buffer(buffers_.output, 0, actual.bytes.size(), actual.bytes.data());
      if (data_.fixed_point_output) write_output(*data_.fixed_point_output);
      return actual.has_values_of(data_.expected_output);
    });
  }

  void enqueue(const queue& q) const { spec_.definition->enqueue(q, spec_.type, spec_.shape, buffers_); }

  // These two are only for a GEMM.
  gemm_descriptor get_gemm_descriptor(const queue& q) const {
    return visit_type(spec_.type, [&](auto zero) {
      const auto [a, b, c] = gemm_workload::make_views<decltype(zero)>(spec_.shape, buffers_);
      return detail::get_gemm_descriptor(q.get_settings(), gemm_call{"gemm", a, b, c, {1}, {0}});
    });
  }
  gemm_plan get_gemm_plan(const queue& q) const {
    return get_compiled_gemm(q.get_state(), get_gemm_descriptor(q))->plan;
  }

 private:
  workload_spec spec_;
  workload_data data_;
  workload_buffers buffers_;
};

}  // namespace gpublas::detail
