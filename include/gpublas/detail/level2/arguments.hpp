// The argument of every level 2 kernel. kernels/level2/arguments.cl explains the members.
#pragma once

#include "../runtime/call_context.hpp"
#include "plan.hpp"

namespace gpublas::detail {

enum class diagonal_term : std::int32_t { none, unit, stored, real_part };

struct alignas(8) level2_args {
  vector_args a, x, y, copy_target;
  coefficient_args alpha, beta;
  std::int64_t axpy_partials_offset, extent;
  std::int32_t stride_increment, inner_size, outer_size, lower_bandwidth, upper_bandwidth;
  diagonal_term diagonal;
  std::int32_t conjugate_dots, conjugate_axpys;
  std::int32_t first_output, output_count, entry_count;
  std::int32_t block_size, block_count, segment_size, segment_count, log2_step_size, step_overlap;
  std::int32_t has_direct_output;
  std::int32_t threads_per_output, chunk_size;
  std::int32_t has_copy_target;
  std::int32_t is_hermitian;
  std::int32_t is_backward;

  void set_matrix(const matrix_descriptor& matrix) {
    a.offset = matrix.offset;
    a.step = matrix.ld;
    extent = matrix.outer_size > 0 && matrix.inner_size > 0 ? matrix.get_extent() : 0;
    stride_increment = to_int32(matrix.stride_increment);
    inner_size = to_int32(matrix.inner_size);
    outer_size = to_int32(matrix.outer_size);
    lower_bandwidth = to_int32(matrix.lower_bandwidth);
    upper_bandwidth = to_int32(matrix.upper_bandwidth);
  }

  void set_tiles(const tile_plan& tiles) {
    block_size = to_int32(tiles.block_size);
    block_count = to_int32(tiles.block_count);
    segment_size = to_int32(tiles.segment_size);
    segment_count = to_int32(tiles.segment_count);
    log2_step_size = tiles.log2_step_size;
    step_overlap = to_int32(tiles.step_overlap);
    has_direct_output = tiles.has_direct_output ? 1 : 0;
    axpy_partials_offset = tiles.axpy_partials_offset;
  }
};

inline level2_args make_level2_args(command_list& commands, const coefficient_arguments& coefficients,
                                    const untyped_view& a, const untyped_view& x, const untyped_view& y,
                                    index_t entry_count) {
  level2_args args{};
  args.a = make_vector_args(commands, a);
  args.x = make_vector_args(commands, x);
  args.y = make_vector_args(commands, y);
  args.alpha = coefficients.alpha;
  args.beta = coefficients.beta;
  args.entry_count = to_int32(entry_count);
  return args;
}

// The stored triangle of `matrix` without its diagonal.
inline matrix_descriptor exclude_diagonal(matrix_descriptor matrix, triangle stored) {
  ((stored == upper) == matrix.is_column_major ? matrix.lower_bandwidth : matrix.upper_bandwidth) = -1;
  return matrix;
}

// level2_problem::is_aligned for the view `a`, which `matrix` describes.
inline bool has_aligned_inner_vectors(const call_context& context, const untyped_view& a,
                                      const matrix_descriptor& matrix) {
  return matrix.stride_increment == 0 && context.validator.get_alignment(a, matrix.ld) >= 16;
}

}  // namespace gpublas::detail
