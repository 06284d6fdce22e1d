// The driver of im2col, which is an element-wise copy of an image operand, and of its adjoint col2im.
#pragma once

#include "convolution_geometry.hpp"
#include "matrix_copy.hpp"

namespace gpublas::detail {

namespace kernel_files {
// clang-format off
inline constexpr char col2im_args[] =
#include "../../kernels/transform/col2im_args.cl"
;
inline constexpr char col2im[] =
#include "../../kernels/transform/col2im.cl"
;
inline constexpr char col2im_cpu[] =
#include "../../kernels/transform/col2im_cpu.cl"
;
// clang-format on
}  // namespace kernel_files

// The mirror of the struct in kernels/transform/col2im_args.cl.
struct alignas(8) col2im_args {
  matrix_args columns, image;
  image_args axes;
  coefficient_args beta;
};

struct col2im_config {
  data_type type;
  int group_size;

  const char* get_entry_point() const { return "col2im"; }

  program_source make_source(const device_properties& properties) const {
    program_source source =
        make_prelude(properties, {type, type, type, 1, false, properties.is_cpu, false}, sizeof(col2im_args));
    source.define("GROUP_SIZE", group_size);
    source.include(kernel_files::matrix_access);
    source.include(kernel_files::col2im_args);
    source.include(properties.is_cpu ? kernel_files::col2im_cpu : kernel_files::col2im);
    return source;
  }
};

inline void append_col2im(call_context& context, const window& geometry, const untyped_view& columns,
                          const untyped_coefficient& beta, const untyped_view& image) {
  const index_t channel_count = image.layout.rows, pixel_count = image.layout.cols;
  context.log("channels=", channel_count, " pixels=", pixel_count, " batch=", image.batch.count, ": gather");
  if (channel_count == 0 || pixel_count == 0 || image.batch.count == 0) return;
  const bool is_cpu = context.properties.is_cpu;
  const compiled_kernel kernel = context.get_kernel(col2im_config{image.type, is_cpu ? 1 : 256});
  const coefficient_arguments coefficients(context.commands, image.type, {0}, beta);
  col2im_args args{context.make_matrix_operand(make_transpose(columns)).args,
                   context.make_matrix_operand(make_transpose(image)).args, make_image_args(geometry),
                   coefficients.beta};
  if (columns.layout.cols == 0)
    args.axes.y.taps.value = 0;  // without a window position, the sums have no terms
  const index_t thread_count =
      image.batch.count * channel_count * (is_cpu ? geometry.image.height : pixel_count);
  coefficients.add_launch(kernel, ceil_div(thread_count, kernel.group_size), args, columns.buffer,
                          image.buffer);
}

inline void validate_im2col(operand_validator& validator, const im2col_call& call, index_t entry_count) {
  validator.check_matrix("the image", call.image, entry_count);
  validator.check_matrix("the columns", call.columns, entry_count);
  const layout expected = validate_window(validator, call.window, call.image.layout),
               &actual = call.columns.layout;
  if (!actual.is_plain())
    validator.reject(errc::invalid_argument, "the columns must be a general dense view");
  if (actual.rows != expected.rows || actual.cols != expected.cols)
    validator.reject(errc::shape_mismatch, "the columns are ", actual.rows, " x ", actual.cols,
                     ", and the window has ", expected.rows, " taps at ", expected.cols, " positions");
  if (call.beta == nullptr) {
    validator.check_output("columns", call.columns, access::write);
    validator.check_input("image", call.image);
  } else {
    validator.check_output("image", call.image,
                           call.beta->is_constant(0) ? access::write : access::read_write);
    validator.check_input("columns", call.columns);
    validator.check_coefficient("beta", *call.beta, entry_count);
  }
}

inline void append_call(call_context& context, const im2col_call& call) {
  const index_t entry_count = (call.beta == nullptr ? call.columns : call.image).batch.count;
  validate_im2col(context.validator, call, entry_count);
  if (call.beta == nullptr) {
    const matrix_operand image = make_image_operand(context, call.window, call.image, call.columns.layout);
    append_matrix_copy(context, {1}, image, {0}, nullptr, make_transpose(call.columns),
                       make_image_args(call.window));
  } else {
    append_col2im(context, call.window, call.columns, *call.beta, call.image);
  }
}

}  // namespace gpublas::detail
