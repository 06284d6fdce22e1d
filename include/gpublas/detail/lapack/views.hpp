// The views and copies that the factorizations share.
#pragma once

#include "../level3/blocks.hpp"
#include "../transform/elementwise.hpp"

namespace gpublas::detail {

// The views must not be empty.
inline void append_block_copy(call_context& context, const untyped_view& source, const untyped_view& target) {
  append_elementwise(context, {1}, context.make_matrix_operand(source), {0}, nullptr,
                     context.make_matrix_operand(target));
}

// `matrix`, which need not be square, with ones on its diagonal and zeros above it.
inline untyped_view make_unit_lower_view(untyped_view matrix) {
  matrix.layout.structure = structure::triangular;
  matrix.layout.triangle = lower;
  matrix.layout.diagonal = unit;
  matrix.layout.upper_bandwidth = 0;
  return matrix;
}

// target = I, of any shape. The kernel reads and discards the first element of `source`, which is any matrix
// that no work-item writes.
inline void append_identity(call_context& context, untyped_view source, const untyped_view& target) {
  source.layout = make_unit_lower_view(source).layout;
  source.layout.rows = target.layout.rows;
  source.layout.cols = target.layout.cols;
  source.layout.lower_bandwidth = 0;
  append_block_copy(context, source, target);
}

inline structure get_self_adjoint_structure(data_type type) {
  return is_complex(type) ? structure::hermitian : structure::symmetric;
}

inline untyped_view make_adjoint(const untyped_view& view) {
  return make_transpose_or_adjoint(view, get_self_adjoint_structure(view.type));
}

// Unlike get_row_block(), this accepts a negative increment.
inline untyped_view get_subvector(untyped_view vector, index_range elements) {
  vector.layout.offset += elements.first * vector.layout.row_stride;
  vector.layout.rows = elements.count;
  return vector;
}

}  // namespace gpublas::detail
