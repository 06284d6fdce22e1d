#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/mma_sync_f64.cl"
#endif
// mma.sync for doubles, on padded blocks. Follows nvidia/ptx_mma.cl and mma_sync_mainloop.cl.
//
// Defines: A_PITCH and B_PITCH are nonzero.
INLINE void mma_stage(accumulator_t accumulators[ACCUMULATOR_COUNT], local const uchar* stage,
                      int2 warp_origin, const mainloop_args args) {
  const uint lane_row = get_lane_id() / 4, lane_k = get_lane_id() % 4;
  local const uchar* a_first = stage + get_padded_offset(false, warp_origin.y + lane_row, lane_k);
  local const uchar* b_first =
      stage + A_BLOCK_BYTES + get_padded_offset(true, warp_origin.x + lane_row, lane_k);
  const uint b_sign = get_expansion_sign(args, lane_row, lane_k);
  UNROLL
  for (int k_index = 0; k_index < REAL_TILE_K; k_index += 16) {
    double a[8], b[MMA_BLOCKS_N][4];
    UNROLL
    for (int i = 0; i < 4 * MMA_BLOCKS_N; ++i) {
      const ulong bits =
          *(local const ulong*)(b_first + get_padded_offset(true, i / 4 * 8, k_index + i % 4 * 4));
      b[i / 4][i % 4] = as_double(bits ^ (ulong)b_sign << 32);
    }
    UNROLL
    for (int i = 0; i < MMA_BLOCKS_M; ++i) {
      UNROLL
      for (int j = 0; j < 8; ++j)
        a[j] = *(local const double*)(a_first +
                                      get_padded_offset(false, i * 16 + j % 2 * 8, k_index + j / 2 * 4));
      UNROLL
      for (int j = 0; j < MMA_BLOCKS_N; ++j) mma_sync(accumulators + (i * MMA_BLOCKS_N + j) * 4, a, b[j]);
    }
  }
}
#if 0
)CL" "#endif\n"
#endif
