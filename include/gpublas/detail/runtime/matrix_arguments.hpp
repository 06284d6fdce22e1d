// Matrices and images as kernels take them. kernels/common/matrix_access.cl explains the fields.
#pragma once

#include <limits>
#include <utility>

#include "../core/access_mode.hpp"
#include "../core/matrix_descriptor.hpp"
#include "kernel_arguments.hpp"

namespace gpublas::detail {

struct alignas(8) matrix_args {
  static constexpr std::int32_t unbounded = std::numeric_limits<std::int32_t>::max();

  std::int64_t offset = 0, ld = 0, stride = 0, table = -1;
  std::int32_t rows = 0, k_extent = 0, entry_count = 1, conjugate = 0, k_major = 1, first_row = 0;
  std::int32_t lower_bandwidth = unbounded, upper_bandwidth = unbounded;
  gpublas::structure structure = structure::general;
  std::int32_t unit = 0, stride_increment = 0, concat_k_index = unbounded;
};

inline matrix_args make_transpose(matrix_args matrix) {
  std::swap(matrix.rows, matrix.k_extent);
  std::swap(matrix.lower_bandwidth, matrix.upper_bandwidth);
  matrix.k_major ^= 1;
  matrix.first_row = -matrix.first_row;
  return matrix;
}

// Whether all entries of a call access the same matrix.
inline bool is_broadcast(const batching& batch) {
  return !batch.offsets && (batch.count == 1 || batch.stride == 0);
}

// A validated view, whose columns are the k index. `table` is left at -1.
inline matrix_args make_matrix_args(const untyped_view& view) {
  const layout& matrix = view.layout;
  const matrix_descriptor descriptor = make_matrix_descriptor(matrix);
  matrix_args args;
  args.offset = matrix.offset;
  // With an outer size of 1 the leading dimension is free, so it gets an aligned value.
  args.ld = descriptor.outer_size == 1 ? round_up(descriptor.inner_size, 64) : descriptor.ld;
  args.stride = is_broadcast(view.batch) || view.batch.offsets ? 0 : view.batch.stride;
  args.rows = to_int32(matrix.rows);
  args.k_extent = to_int32(matrix.cols);
  args.entry_count = to_int32(is_broadcast(view.batch) ? 1 : view.batch.count);
  args.conjugate = matrix.conjugate ? 1 : 0;
  args.k_major = descriptor.is_column_major ? 0 : 1;
  args.lower_bandwidth = to_int32(std::min<index_t>(matrix.lower_bandwidth, matrix_args::unbounded));
  args.upper_bandwidth = to_int32(std::min<index_t>(matrix.upper_bandwidth, matrix_args::unbounded));
  args.structure = matrix.structure;
  args.unit = matrix.diagonal == unit ? 1 : 0;
  args.stride_increment = to_int32(descriptor.stride_increment);
  return args;
}

// A matrix argument of a kernel, with its buffer and the way in which the kernel finds its elements.
struct matrix_operand {
  cl_mem buffer = nullptr;
  data_type type = data_type::float32;
  matrix_args args;
  detail::access_mode access_mode = access_mode::plain;
  int alignment = 128;  // a power of two of bytes that divides the address of inner index 0 everywhere

  bool has_batch_offsets() const { return args.table >= 0; }
};

// Divides numbers below 2^31 with a multiplication.
struct divisor {
  constexpr explicit divisor(index_t denominator)
      : value(static_cast<std::uint32_t>(std::max<index_t>(denominator, 1))) {
    while (std::uint64_t{1} << shift < value) ++shift;
    magic = static_cast<std::uint32_t>((((std::uint64_t{1} << shift) - value) << 32) / value + 1);
  }

  std::uint32_t value, magic = 0, shift = 0;
};

// By default each window is one pixel, so that an image reads as the matrix that it is.
struct axis_args {
  std::int32_t pixels = max_dimension, origin = 0, step = 1;
  divisor windows{max_dimension}, taps{1}, stride{1};
};

struct image_args {
  axis_args y, x;
};

}  // namespace gpublas::detail
