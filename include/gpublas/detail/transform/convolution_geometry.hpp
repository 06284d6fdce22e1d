// An image as a matrix operand: the matrix that im2col would write, with its elements read from the image.
#pragma once

#include "../../window.hpp"
#include "../runtime/call_context.hpp"

namespace gpublas::detail {

// `image` is channels x pixels. Returns the sizes of its im2col matrix: taps x window positions.
inline layout validate_window(const operand_validator& validator, const window& geometry,
                              const layout& image) {
  const auto check_extent = [&](const char* name, extent size, index_t min_size) {
    if (std::min(size.height, size.width) < min_size || std::max(size.height, size.width) > max_dimension / 4)
      validator.reject(errc::invalid_argument, "the window's ", name, " is ", size.height, " x ", size.width,
                       "; each runs from ", min_size, " to ", max_dimension / 4);
  };
  check_extent("image", geometry.image, 0);
  check_extent("kernel", geometry.kernel, 1);
  check_extent("padding", geometry.padding, 0);
  check_extent("stride", geometry.stride, 1);
  check_extent("dilation", geometry.dilation, 1);
  if (!image.is_plain()) validator.reject(errc::invalid_argument, "the image must be a general dense view");
  if (image.cols != geometry.image.height * geometry.image.width)
    validator.reject(errc::shape_mismatch, "the image has ", image.cols,
                     " pixels in a channel, and the window's is ", geometry.image.height, " x ",
                     geometry.image.width);
  const layout columns{saturating_multiply_add(0, image.rows, geometry.kernel.height * geometry.kernel.width),
                       geometry.output().height * geometry.output().width};
  if (std::max(columns.rows, columns.cols) > max_dimension)
    validator.reject(errc::invalid_argument, "the window has ", columns.rows, " taps at ", columns.cols,
                     " positions; both run to ", max_dimension);
  return columns;
}

inline image_args make_image_args(const window& geometry) {
  const auto make_axis_args = [&](index_t extent::* axis) {
    const bool is_flipped = geometry.mode == kernel_mode::convolution;
    const index_t position_count = geometry.output().*axis, tap_count = geometry.kernel.*axis,
                  tap_step = position_count > 0 ? geometry.dilation.*axis : 0;
    return axis_args{to_int32(geometry.image.*axis),
                     to_int32((is_flipped ? (tap_count - 1) * tap_step : 0) - geometry.padding.*axis),
                     to_int32(is_flipped ? -tap_step : tap_step),
                     divisor(position_count),
                     divisor(tap_count),
                     divisor(geometry.stride.*axis)};
  };
  return {make_axis_args(&extent::height), make_axis_args(&extent::width)};
}

// The operand is window positions x taps. `columns` is the result of validate_window(). With a 1 x 1 kernel,
// stride 1 and no padding, the image is a plain matrix.
inline matrix_operand make_image_operand(call_context& context, const window& geometry,
                                         const untyped_view& image, const layout& columns) {
  matrix_operand operand = context.make_matrix_operand(make_transpose(image));
  const bool is_pointwise = geometry.kernel.height * geometry.kernel.width == 1 &&
                            geometry.stride.height * geometry.stride.width == 1 &&
                            geometry.padding.height + geometry.padding.width == 0;
  operand.access_mode = is_pointwise ? access_mode::plain : access_mode::image;
  operand.args.rows = to_int32(columns.cols);
  operand.args.k_extent = to_int32(columns.rows);
  return operand;
}

}  // namespace gpublas::detail
