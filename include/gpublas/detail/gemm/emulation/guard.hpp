// The sizes of a guarded scheme's launches, and of the state that it shares with its fallback: see
// kernels/gemm/tensor/guard_state.cl.
#pragma once

#include "../../../layout.hpp"

namespace gpublas::detail {

// Guards reject a row with fewer nonzeros, but at least one. Scaling and splitting lose bits, so they would
// make a product with a permutation inexact.
inline constexpr int min_guarded_nonzero_count = 16;

// gemm_measure_rows divides each row along k among at most this many work-groups.
inline constexpr int max_chunk_count = 16;
inline constexpr int subtile_row_state_bytes = 64 * (2 * max_chunk_count + 4) + 16;
// The consumer warps of a guarded configuration, which have one byte each for every work tile.
inline constexpr int guarded_warp_count = 8;

// Enough work-groups of the fallback's gemm_presplit to saturate memory, and few enough to exit quickly.
inline constexpr index_t fallback_presplit_groups_per_unit = 8;

inline index_t get_guard_state_bytes(index_t subtile_row_count, index_t work_tile_count) {
  return 16 + subtile_row_count * subtile_row_state_bytes + work_tile_count * guarded_warp_count;
}

}  // namespace gpublas::detail
