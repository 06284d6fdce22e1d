#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/mma_wgmma_split_a.cl"
#endif
// wgmma with A in registers. Each warp reads its rows from a padded block of floats and splits them, so this
// requires an emulation. See interfaces.cl. Follows nvidia/ptx_wgmma.cl.
//
// Defines: A_K_MAJOR, B_K_MAJOR, A_ALIGNED. A_PITCH is nonzero, and complex operands require SWAP_AB.

// For a complex A, a lane's two accumulator rows are the expansion of one complex row, so that one split
// serves both.
INLINE void start_stage_product(accumulator_t product[ACCUMULATOR_COUNT], local const uchar* stage,
                                int2 warp_origin, const mainloop_args args, global const input_storage_t* a,
                                value_statistics* statistics) {
  const uint row = warp_origin.y + get_lane_id() / 4 * COMPONENT_COUNT, k_index = get_lane_id() % 4 * 2;
  local const uchar* first_pair[2];
  UNROLL
  for (int i = 0; i < 2; ++i)
    first_pair[i] =
        stage + get_padded_offset(false, row, k_index + i) +
        (A_ALIGNED ? 0
                   : get_byte_misalignment(a, args.a.ld, (A_K_MAJOR ? row : k_index + i) / COMPONENT_COUNT));
  uint fragments[SPLIT_TERM_COUNT][16];
  UNROLL
  for (int i = 0; i < 16; i += COMPONENT_COUNT) {
    const uint offset = get_padded_offset(false, i % 2 * 8, i / 2 * 8);
    const float2 pair = COMPONENT_COUNT == 2 || (A_K_MAJOR && A_ALIGNED)
                            ? *(local const float2*)(first_pair[0] + offset)
                            : (float2)(*(local const float*)(first_pair[0] + offset),
                                       *(local const float*)(first_pair[1] + offset));
    uint terms[SPLIT_TERM_COUNT];
    split_pair(terms, pair.x, pair.y, statistics);
    UNROLL
    for (int term = 0; term < SPLIT_TERM_COUNT; ++term) {
      fragments[term][i] = terms[term] ^ get_expansion_sign(args, 0, 1);
      if (COMPONENT_COUNT == 2)
        fragments[term][i + 1] = (terms[term] << 16 | terms[term] >> 16) ^
                                 (get_expansion_sign(args, 1, 1) | get_expansion_sign(args, 1, 0) >> 16);
    }
  }
  UNROLL
  for (int i = 0; i < 16 * SPLIT_TERM_COUNT; ++i) wgmma_fence_operand(&fragments[i / 16][i % 16]);
  const uint b_block = get_local_address(stage) + A_BLOCK_BYTES + warp_origin.x / 64 * SUBTILE_BYTES;
  wgmma_fence();
  UNROLL
  for (int step = 0; step < 4 * PRODUCT_COUNT; ++step)  // four steps of k for each product
    wgmma_mma_async_rs(
        product, fragments[get_a_term(step / 4)] + step % 4 * 4,
        make_matrix_descriptor(b_block, get_b_term(step / 4) * TERM_BYTES(true), B_K_MAJOR, step % 4),
        step > 0);
  wgmma_commit_group();
}

INLINE void wait_for_stage_product(accumulator_t product[ACCUMULATOR_COUNT]) {
  WGMMA_WAIT_GROUP(0);
  wgmma_fence_accumulators(product);
}
#if 0
)CL" "#endif\n"
#endif
