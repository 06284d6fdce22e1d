// Streams a level 3 problem through the device: uploads and downloads overlap the computation of other tiles.
#pragma once

#include "device.hpp"
#include "tiling.hpp"

namespace gpublas::compat {

// Larger blocks would overlap less.
inline constexpr index_t max_block_bytes = index_t{64} << 20;

// The order of the largest square block of at most `bytes`.
index_t get_max_block_order(index_t bytes, blas_type type);

index_t choose_tile_size(const level3_problem& problem, index_t block_bytes);
index_t choose_tile_size(const level3_problem& problem, const offload_device& device);

// Computes the tiles from index `completed_tile_count` on. Even if it throws, the first
// `completed_tile_count` tiles are then complete in the program's memory, and the others unmodified.
void stream_tiles(offload_device& device, const tiling& tiles, index_t& completed_tile_count);

// Builds the kernels that stream_tiles would use, until `is_cancelled` returns true.
void compile_kernels(offload_device& device, const tiling& tiles, const std::function<bool()>& is_cancelled);

}  // namespace gpublas::compat
