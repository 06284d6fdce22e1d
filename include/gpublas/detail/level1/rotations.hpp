// The driver of rotg and rotmg, which generate plane rotations from device scalars.
#pragma once

#include "../core/program_prelude.hpp"
#include "../runtime/call_context.hpp"
#include "calls.hpp"

namespace gpublas::detail {

namespace kernel_files {
// clang-format off
inline constexpr char rotations[] =
#include "../../kernels/level1/rotations.cl"
;
// clang-format on
}  // namespace kernel_files

// The mirror of the struct in kernels/level1/rotations.cl.
struct alignas(8) rotation_args {
  std::int64_t offsets[5], types[5], parameter_step;
};

struct rotation_config {
  vector_program_config program;
  config_flag is_modified;
  int group_size = 1;

  const char* get_entry_point() const { return is_modified ? "rotmg" : "rotg"; }

  program_source make_source(const device_properties& properties) const {
    program_source source =
        make_vector_prelude(properties, program, sizeof(rotation_args), group_size, program.type);
    source.include(kernel_files::rotations);
    return source;
  }
};

inline void append_call(call_context& context, const rotation_call& call) {
  using scalar_parameter = std::pair<const char*, access>;
  constexpr scalar_parameter rotg_scalars[] = {
      {"a", access::read_write}, {"b", access::read_write}, {"c", access::write}, {"s", access::write}};
  constexpr scalar_parameter rotmg_scalars[] = {{"d1", access::read_write},
                                                {"d2", access::read_write},
                                                {"x1", access::read_write},
                                                {"y1", access::read}};
  const bool is_modified = call.parameters != nullptr;
  rotation_args args{};
  cl_mem buffers[5] = {};
  const auto bind_operand = [&](int index, cl_mem buffer, index_t offset, data_type type) {
    buffers[index] = buffer;
    args.offsets[index] = offset * get_element_bytes(type);
    args.types[index] = static_cast<int>(type);
  };
  if (is_modified) {
    const untyped_view& parameters = *call.parameters;
    context.validator.check_vector("param", parameters, 5, 1, call.routine);
    context.validator.check_output("param", parameters, access::write);
    bind_operand(4, parameters.buffer, parameters.layout.offset + parameters.batch.get_entry_offset(0),
                 parameters.type);
    args.parameter_step = parameters.layout.row_stride * get_element_bytes(parameters.type);
  }
  for (int i = 0; i < 4; ++i) {
    const auto [name, mode] = is_modified ? rotmg_scalars[i] : rotg_scalars[i];
    context.validator.check_output(name, call.scalars[i], mode);
    bind_operand(i, call.scalars[i].buffer, call.scalars[i].offset, call.scalars[i].type);
  }
  context.log("n=1: one work-item");
  const rotation_config config{context.make_vector_config(call.get_type(), {call.parameters}), is_modified};
  context.commands.add_launch(context.get_kernel(config), 1, args, buffers[0], buffers[1], buffers[2],
                              buffers[3], buffers[4]);
}

}  // namespace gpublas::detail
