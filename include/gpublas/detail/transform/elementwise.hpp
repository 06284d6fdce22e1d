// C = alpha A + beta B between any layouts and types. GEMM also packs structured operands and images with it.
#pragma once

#include "../core/program_prelude.hpp"
#include "../runtime/call_context.hpp"
#include "plan.hpp"

namespace gpublas::detail {

namespace kernel_files {
// clang-format off
inline constexpr char elementwise[] =
#include "../../kernels/transform/elementwise.cl"
;
// clang-format on
}  // namespace kernel_files

// The mirror of the struct in kernels/transform/elementwise.cl. add_elementwise_launch() sets the tile
// counts.
struct alignas(8) elementwise_args {
  matrix_args a, b, c;
  image_args image;
  coefficient_args alpha, beta;
  std::int32_t outer_tile_count = 0, inner_tile_count = 0;
};

// The part of a configuration that follows from the operands.
struct elementwise_operation {
  data_type input_type, output_type;
  access_mode a_mode, b_mode = access_mode::plain, c_mode = access_mode::plain;
  int term_count = 1;  // 2 if there is a B
};

struct elementwise_config {
  elementwise_operation operation;
  config_flag has_transposed_output;  // C is not k-major
  int group_size, tile_outer, tile_inner, packet_size, halo;

  const char* get_entry_point() const { return "elementwise"; }

  program_source make_source(const device_properties& properties) const {
    const data_type input_type = operation.input_type, output_type = operation.output_type;
    program_source source = make_prelude(properties,
                                         {get_arithmetic_type(input_type, output_type), input_type,
                                          output_type, packet_size, true, properties.is_cpu, false},
                                         sizeof(elementwise_args));
    source.define("A_ACCESS_MODE", operation.a_mode);
    source.define("B_ACCESS_MODE", operation.b_mode);
    source.define("C_ACCESS_MODE", operation.c_mode);
    source.define("CPU", properties.is_cpu);
    source.define("TERM_COUNT", operation.term_count);
    source.define("TRANSPOSED_OUTPUT", has_transposed_output);
    source.define("TILE_OUTER", tile_outer);
    source.define("TILE_INNER", tile_inner);
    source.define("HALO", halo);
    // The short rows of a 16-bit tile share sectors with those of the next tile.
    source.define("RASTER_GROUP_SIZE", is_16_bit(input_type) ? 16 : 1);
    source.define("GROUP_SIZE", group_size);
    source.define("LOAD_BITS", get_bits_type(packet_size * get_element_bytes(input_type)));
    source.include(kernel_files::matrix_access);
    if (properties.is_cpu) source.include(kernel_files::transpose_cpu);
    source.include(kernel_files::elementwise);
    return source;
  }
};

// `matrix`, or its transpose, whichever has the outer index as its row.
inline matrix_args make_k_major(const matrix_args& matrix) {
  return matrix.k_major != 0 ? matrix : make_transpose(matrix);
}

inline elementwise_extent get_elementwise_extent(const matrix_args& output) {
  const matrix_args k_major = make_k_major(output);
  return {k_major.rows, k_major.k_extent, index_t{k_major.lower_bandwidth} + k_major.upper_bandwidth};
}

// `alignment` is that of `output`, in bytes.
inline elementwise_config make_elementwise_config(const device_properties& properties,
                                                  const copy_family& preferred,
                                                  const elementwise_operation& operation,
                                                  const matrix_args& output, int alignment) {
  const auto [tile, packet_size, halo] =
      plan_elementwise(properties, preferred, operation.input_type, operation.output_type,
                       get_elementwise_extent(output), alignment);
  return {operation, output.k_major == 0, tile.group_size, tile.tile_outer, tile.tile_inner, packet_size,
          halo};
}

// `kernel` is that of `config`. `args.c` is indexed as the inputs are.
inline void add_elementwise_launch(const coefficient_arguments& coefficients, const compiled_kernel& kernel,
                                   const elementwise_config& config, elementwise_args args, cl_mem a,
                                   cl_mem b, cl_mem c) {
  args.c = make_k_major(args.c);
  const elementwise_extent output = get_elementwise_extent(args.c);
  const index_t tile_step = config.tile_inner - config.halo;
  args.outer_tile_count = to_int32(ceil_div(output.outer_size, config.tile_outer));
  args.inner_tile_count =
      to_int32(std::min(ceil_div(output.inner_size + config.halo, tile_step),
                        ceil_div(output.get_stored_span(config.tile_outer) + config.halo, tile_step) + 1));
  coefficients.add_launch(kernel, index_t{args.outer_tile_count} * args.inner_tile_count * args.c.entry_count,
                          args, a, b, c);
}

// c = alpha a + beta b, or c = alpha a if `b` is null. c must not be empty.
inline void append_elementwise(call_context& context, const untyped_coefficient& alpha,
                               const matrix_operand& a, const untyped_coefficient& beta,
                               const matrix_operand* b, const matrix_operand& c,
                               const image_args& image = {}) {
  const matrix_operand second = b != nullptr ? *b : matrix_operand{};
  const elementwise_config config = make_elementwise_config(
      context.properties, context.get_tuned<copy_family>(a.type),
      {a.type, c.type, a.access_mode, second.access_mode, c.access_mode, b != nullptr ? 2 : 1}, c.args,
      c.alignment);
  // The kernel reads the first element of a structured input unless alpha is 0, and pad() may have an empty
  // one.
  const bool skips_a = a.access_mode == access_mode::structured && (a.args.rows == 0 || a.args.k_extent == 0);
  const coefficient_arguments coefficients(context.commands, get_arithmetic_type(a.type, c.type),
                                           skips_a ? untyped_coefficient{0} : alpha, beta);
  add_elementwise_launch(coefficients, context.get_kernel(config), config,
                         {a.args, second.args, c.args, image, coefficients.alpha, coefficients.beta},
                         a.buffer, second.buffer, c.buffer);
}

}  // namespace gpublas::detail
