// The geometry of a two-dimensional convolution.
#pragma once

#include "detail/support/integer_math.hpp"

namespace gpublas {

/// A height and a width. A single number converts to an extent with both equal to it.
struct extent {
  extent(index_t size) : extent(size, size) {}
  extent(index_t height_value, index_t width_value) : height(height_value), width(width_value) {}

  index_t height, width;
};

/// `convolution` flips the kernel along both axes. Neural networks use `cross_correlation`.
enum class kernel_mode { cross_correlation, convolution };

/// A kernel that slides over an image, which has `padding` zeros on each side. Window positions are `stride`
/// pixels apart, and the kernel's taps are `dilation` pixels apart.
struct window {
  extent image, kernel, padding = 0, stride = 1, dilation = 1;
  kernel_mode mode = kernel_mode::cross_correlation;

  /// The number of positions along each axis at which the kernel lies within the padded image.
  extent output() const { return {count_positions(&extent::height), count_positions(&extent::width)}; }

 private:
  index_t count_positions(index_t extent::* axis) const {
    if (image.*axis < 0 || kernel.*axis < 1 || padding.*axis < 0 || stride.*axis < 1 || dilation.*axis < 1)
      return 0;
    const index_t padded_size = detail::saturating_multiply_add(image.*axis, 2, padding.*axis),
                  kernel_span = detail::saturating_multiply_add(1, kernel.*axis - 1, dilation.*axis);
    return kernel_span > padded_size ? 0 : (padded_size - kernel_span) / stride.*axis + 1;
  }
};

}  // namespace gpublas
