#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/mma_sync_b32.cl"
#endif
// mma.sync with 32-bit accumulators, on swizzled blocks. Follows nvidia/ptx_mma.cl and mma_sync_mainloop.cl.
//
// Defines: A_K_MAJOR, B_K_MAJOR.

// Loads 16 rows by 32 bytes of k, at (row, k_step) of the block at the local address `block`, as four 8 x 8
// matrices. mma.sync takes A's matrices with the row index fastest, and B's with the k index fastest.
INLINE void load_mma_fragment(uint fragment[4], uint block, int row, int k_step, bool k_major,
                              bool row_fastest) {
  const uint lane = get_lane_id(), fast_half = lane / 8 % 2, slow_half = lane / 16;
  const uint row_half = row_fastest ? fast_half : slow_half, k_half = row_fastest ? slow_half : fast_half;
  const uint outer = lane % 8 + 8 * (k_major ? row_half : k_half),
             inner_byte = 16 * (k_major ? k_half : row_half);
  // An inner offset is XORed into the swizzled address, and an outer offset is added to it.
  const uint inner_offset = k_major ? 32 * k_step : 2 * row, outer_offset = k_major ? row : 16 * k_step;
  const uint offset = (get_swizzled_offset(outer, inner_byte) ^ inner_offset % 128) +
                      inner_offset / 128 * SUBTILE_BYTES + outer_offset * 128;
  ldmatrix_x4(fragment, block + offset, !k_major);
}

INLINE void mma_stage(accumulator_t accumulators[ACCUMULATOR_COUNT], local const uchar* stage,
                      int2 warp_origin, const mainloop_args args) {
  UNROLL
  for (int step = 0; step < 4 * PRODUCT_COUNT; ++step) {  // four steps of k for each product
    const uint a_block = get_local_address(stage) + get_a_term(step / 4) * TERM_BYTES(false);
    const uint b_block = get_local_address(stage) + A_BLOCK_BYTES + get_b_term(step / 4) * TERM_BYTES(true);
    uint a[MMA_BLOCKS_M][4], b[4];
    UNROLL
    for (int i = 0; i < MMA_BLOCKS_M; ++i)
      load_mma_fragment(a[i], a_block, warp_origin.y + 16 * i, step % 4, A_K_MAJOR, true);
    UNROLL
    for (int j = 0; j < MMA_BLOCKS_N; ++j) {
      if (j % 2 == 0) load_mma_fragment(b, b_block, warp_origin.x + 8 * j, step % 4, B_K_MAJOR, false);
      UNROLL
      for (int i = 0; i < MMA_BLOCKS_M; ++i)
        mma_sync(accumulators + (i * MMA_BLOCKS_N + j) * 4, a[i], b + j % 2 * 2);
    }
  }
}
#if 0
)CL" "#endif\n"
#endif
