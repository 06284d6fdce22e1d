#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/mma_wgmma.cl"
#endif
// wgmma with both operands in swizzled blocks. See interfaces.cl. Follows nvidia/ptx_wgmma.cl.
//
// Defines: A_K_MAJOR, B_K_MAJOR.

// Issues one stage's products, which overwrite `accumulators` unless `accumulate` is set. The four warps of a
// warp group execute each instruction together.
INLINE void issue_stage_wgmma(accumulator_t accumulators[ACCUMULATOR_COUNT], local const uchar* stage,
                              int2 warp_origin, bool accumulate) {
  const uint a_block = get_local_address(stage) + warp_origin.y / 64 * SUBTILE_BYTES;
  const uint b_block = get_local_address(stage) + A_BLOCK_BYTES + warp_origin.x / 64 * SUBTILE_BYTES;
  if (WRITES_GENERIC_PROXY) fence_proxy_async_shared();
  wgmma_fence();
  UNROLL
  for (int step = 0; step < 4 * PRODUCT_COUNT; ++step)  // four steps of k for each product
    wgmma_mma_async_ss(
        accumulators,
        make_matrix_descriptor(a_block, get_a_term(step / 4) * TERM_BYTES(false), A_K_MAJOR, step % 4),
        make_matrix_descriptor(b_block, get_b_term(step / 4) * TERM_BYTES(true), B_K_MAJOR, step % 4),
        accumulate || step > 0);
  wgmma_commit_group();
}

INLINE void start_stage_product(accumulator_t product[ACCUMULATOR_COUNT], local const uchar* stage,
                                int2 warp_origin, const mainloop_args args, global const input_storage_t* a,
                                value_statistics* statistics) {
  issue_stage_wgmma(product, stage, warp_origin, false);
}

INLINE void wait_for_stage_product(accumulator_t product[ACCUMULATOR_COUNT]) {
  WGMMA_WAIT_GROUP(0);
  wgmma_fence_accumulators(product);
}

// One stage's products remain in flight while the next stage's are issued.
INLINE void mma_work_tile(accumulator_t accumulators[ACCUMULATOR_COUNT], pipeline_state* pipeline,
                          const mainloop_args args, const work_tile work, int2 warp_origin) {
  uint previous_empty_barrier = 0;
  int k_index = work.k_begin;
  NO_UNROLL
  do {
    consumer_wait(pipeline);
    issue_stage_wgmma(accumulators, get_stage_memory(pipeline), warp_origin, k_index > work.k_begin);
    WGMMA_WAIT_GROUP(1);
    if (k_index > work.k_begin) consumer_release(previous_empty_barrier);
    previous_empty_barrier = get_empty_barrier(pipeline);
    advance_pipeline(pipeline);
  } while ((k_index += TILE_K) < work.k_end);
  wait_for_stage_product(accumulators);
  consumer_release(previous_empty_barrier);
}
#if 0
)CL" "#endif\n"
#endif
