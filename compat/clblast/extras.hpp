// CLBlast's matrix copy and convolution routines.
#pragma once

#include "call.hpp"

#define GEOMETRY_PARAMETERS                                                                        \
  KernelMode mode, size_t channels, size_t height, size_t width, size_t kernel_h, size_t kernel_w, \
      size_t pad_h, size_t pad_w, size_t stride_h, size_t stride_w, size_t dilation_h, size_t dilation_w
#define MAKE_GEOMETRY                                                                         \
  convolution_geometry(mode, channels, {height, width}, {kernel_h, kernel_w}, {pad_h, pad_w}, \
                       {stride_h, stride_w}, {dilation_h, dilation_w})

namespace gpublas::compat {

// Images are NCHW. The im2col matrix is row-major, with patch_size rows and patch_count columns.
struct convolution_geometry {
  using size_pair = std::array<size_t, 2>;

  convolution_geometry(clblast::KernelMode mode, size_t input_channels, size_pair image, size_pair kernel,
                       size_pair pad, size_pair stride, size_pair dilation)
      : sliding_window{make_extent(image),
                       make_extent(kernel),
                       {validate_size(pad[0] + 1) - 1, validate_size(pad[1] + 1) - 1},
                       make_extent(stride),
                       make_extent(dilation),
                       mode == clblast::KernelMode::kConvolution ? kernel_mode::convolution
                                                                 : kernel_mode::cross_correlation},
        channel_count(validate_size(input_channels)),
        pixel_count(get_area(sliding_window.image)),
        patch_size(get_area({channel_count, get_area(sliding_window.kernel)})),
        patch_count(get_area(sliding_window.output())) {}

  template <class T>
  static matrix_view<T> make_row_major(clblast_call<T>& call, char name, cl_mem buffer, size_t offset,
                                       size_t row_count, size_t column_count) {
    return call.make_matrix({name, buffer, offset, column_count}, clblast::Layout::kRowMajor, row_count,
                            column_count);
  }

  window sliding_window;
  index_t channel_count, pixel_count, patch_size, patch_count;

 private:
  static extent make_extent(size_pair x) { return {validate_size(x[0]), validate_size(x[1])}; }
  static index_t get_area(extent x) {
    return validate_size(validate_size(x.height) * validate_size(x.width));
  }
};

}  // namespace gpublas::compat

namespace clblast {

template <class T>
StatusCode Omatcopy(Layout layout, Transpose transpose, size_t m, size_t n, T alpha, OPERAND(a), OPERAND(b),
                    QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    const auto source =
        apply_op(convert_flag<blas_op>(transpose), call.make_matrix(MAKE_OPERAND(a), layout, m, n));
    call.return_event(gb::omatcopy(call.q, to_scalar(alpha), source,
                                   call.make_matrix(MAKE_OPERAND(b), layout, source.rows(), source.cols())));
  });
}

template <class T>
StatusCode Im2col(GEOMETRY_PARAMETERS, cl_mem image, size_t image_offset, cl_mem columns,
                  size_t columns_offset, QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    const convolution_geometry geometry = MAKE_GEOMETRY;
    const auto source = convolution_geometry::make_row_major(call, 'a', image, image_offset,
                                                             geometry.channel_count, geometry.pixel_count);
    call.return_event(
        gb::im2col(call.q, geometry.sliding_window, source,
                   convolution_geometry::make_row_major(call, 'b', columns, columns_offset,
                                                        geometry.patch_size, geometry.patch_count)));
  });
}

// Accumulates into `image`.
template <class T>
StatusCode Col2im(GEOMETRY_PARAMETERS, cl_mem columns, size_t columns_offset, cl_mem image,
                  size_t image_offset, QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    const convolution_geometry geometry = MAKE_GEOMETRY;
    const auto source = convolution_geometry::make_row_major(call, 'a', columns, columns_offset,
                                                             geometry.patch_size, geometry.patch_count);
    call.return_event(
        gb::col2im(call.q, geometry.sliding_window, source, 1,
                   convolution_geometry::make_row_major(call, 'b', image, image_offset,
                                                        geometry.channel_count, geometry.pixel_count)));
  });
}

template <class T>
StatusCode Convgemm(GEOMETRY_PARAMETERS, size_t filter_count, size_t batch_count, cl_mem images,
                    size_t images_offset, cl_mem weights, size_t weights_offset, cl_mem outputs,
                    size_t outputs_offset, QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    const convolution_geometry geometry = MAKE_GEOMETRY;
    const auto image_view = call.make_strided_batch(
        convolution_geometry::make_row_major(call, 'a', images, images_offset, geometry.channel_count,
                                             geometry.pixel_count),
        batch_count, geometry.channel_count * geometry.pixel_count);
    const auto weight_view = convolution_geometry::make_row_major(call, 'b', weights, weights_offset,
                                                                  filter_count, geometry.patch_size);
    const auto output_view =
        call.make_strided_batch(convolution_geometry::make_row_major(call, 'c', outputs, outputs_offset,
                                                                     filter_count, geometry.patch_count),
                                batch_count, filter_count * geometry.patch_count);
    call.return_event(
        gb::convgemm(call.q, geometry.sliding_window, 1, weight_view, image_view, 0, output_view));
  });
}

}  // namespace clblast
