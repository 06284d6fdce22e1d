// The one normal form of a matrix layout, from which memory regions and kernel arguments are derived.
#pragma once

#include <algorithm>

#include "../../layout.hpp"

namespace gpublas::detail {

// A matrix whose inner dimension is contiguous. The element with outer index j and inner index i is at
//   offset + j ld + stride_increment j (j + 1) / 2 + i,
// and is stored if j - upper_bandwidth <= i <= j + lower_bandwidth. A strided vector has an inner size of 1.
struct matrix_descriptor {
  bool is_column_major;  // the outer index is the column
  index_t offset, ld, stride_increment;
  index_t inner_size, outer_size;
  index_t lower_bandwidth, upper_bandwidth;

  // The most stored elements with one outer index, and with one inner index.
  index_t get_max_inner_count() const {
    return std::clamp<index_t>(lower_bandwidth + upper_bandwidth + 1, 0, inner_size);
  }
  index_t get_max_outer_count() const {
    return std::clamp<index_t>(lower_bandwidth + upper_bandwidth + 1, 0, outer_size);
  }
  bool is_full() const { return lower_bandwidth >= inner_size - 1 && upper_bandwidth >= outer_size - 1; }

  // One past the last stored element, counted from `offset`, or index_max.
  index_t get_extent() const {
    const index_t last_outer = std::min(outer_size - 1, inner_size - 1 + upper_bandwidth),
                  inner_end = std::min(inner_size, last_outer + lower_bandwidth + 1);
    return saturating_multiply_add(inner_end + stride_increment * (last_outer * (last_outer + 1) / 2),
                                   last_outer, ld);
  }
};

// If both strides are 1, the longer dimension is the inner one. `ld` is 0 if the outer size is at most 1.
inline matrix_descriptor make_matrix_descriptor(const layout& matrix) {
  const bool is_column_major =
      matrix.col_stride_increment != 0 || (matrix.row_stride_increment == 0 && matrix.row_stride == 1 &&
                                           (matrix.col_stride != 1 || matrix.rows >= matrix.cols));
  const index_t lower_bandwidth = std::min(matrix.lower_bandwidth, matrix.rows),
                upper_bandwidth = std::min(matrix.upper_bandwidth, matrix.cols);
  if (is_column_major)
    return {true,
            matrix.offset,
            matrix.cols > 1 ? matrix.col_stride : 0,
            matrix.col_stride_increment,
            matrix.rows,
            matrix.cols,
            lower_bandwidth,
            upper_bandwidth};
  return {false,
          matrix.offset,
          matrix.rows > 1 ? matrix.row_stride : 0,
          matrix.row_stride_increment,
          matrix.cols,
          matrix.rows,
          upper_bandwidth,
          lower_bandwidth};
}

}  // namespace gpublas::detail
