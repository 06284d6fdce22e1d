// The host's definition of the struct in kernels/gemm/arguments.cl, which explains the fields.
#pragma once

#include "../runtime/matrix_arguments.hpp"

namespace gpublas::detail {

struct alignas(8) gemm_args {
  matrix_args a, b, c;
  image_args image;
  coefficient_args alpha, beta;
  std::int64_t bias_offset, bias_stride;
  std::int64_t presplit_a_offset, presplit_b_offset, scratch_offset, partials_offset, tile_list_offset;
  std::int32_t m, n, k;
  std::int32_t tile_m, tile_n, tile_count_m, tile_count_n;
  std::int32_t triangle_tile_count;
  std::int32_t block_m, block_k;
  std::int32_t data_parallel_tile_count, split_k_tile_count, split_count, k_per_split;
  std::int32_t partial_row_count, partial_pitch;
  std::int32_t reduce_lane_count;
  std::int32_t bias_per_row, activation;
};

}  // namespace gpublas::detail
