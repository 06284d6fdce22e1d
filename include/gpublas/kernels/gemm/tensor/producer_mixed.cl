#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/producer_mixed.cl"
#endif
// The producer that bulk-copies B's blocks from gemm_presplit, and copies A unsplit with cp.async for
// mma_wgmma_split_a.cl. See interfaces.cl. Follows presplit_blocks.cl and block_copy.cl.
//
// Defines: HAS_ASYNC_PROXY is 1, and A_PITCH is nonzero.
#define FULL_BARRIER_ARRIVALS (1 + WARP_GROUP_SIZE)
#define WRITES_GENERIC_PROXY 0  // wgmma reads only B from the stage

INLINE void load_work_tile(pipeline_state* pipeline, const mainloop_args args, const work_tile work,
                           const gemm_inputs inputs, global uint* counters, uint thread) {
  const uint a_metadata_bytes = A_SUBTILE_COUNT * SUBTILE_METADATA_BYTES,
             b_metadata_bytes = B_SUBTILE_COUNT * SUBTILE_METADATA_BYTES;
  global const uchar* b_block =
      get_presplit_block(args, inputs.workspace, true, work.entry, work.col / TILE_N, work.k_begin / TILE_K);
  NO_UNROLL
  for (int k_index = work.k_begin; k_index < work.k_end;
       k_index += TILE_K, b_block += get_presplit_block_bytes(true), advance_pipeline(pipeline)) {
    const uint stage = get_local_address(get_stage_memory(pipeline)),
               metadata = get_local_address(get_stage_metadata(pipeline)),
               full_barrier = get_full_barrier(pipeline);
    producer_acquire(pipeline);
    if (thread == 0) {
      mbarrier_arrive_expect_tx(full_barrier, B_BLOCK_BYTES + b_metadata_bytes);
      cp_async_bulk(stage + A_BLOCK_BYTES, b_block, B_BLOCK_BYTES, full_barrier);
      cp_async_bulk(metadata + a_metadata_bytes, b_block + B_BLOCK_BYTES, b_metadata_bytes, full_barrier);
    }
    copy_block(stage, args.a, inputs.a, false, work.row, k_index, thread);
    cp_async_mbarrier_arrive(full_barrier);
  }
}
#if 0
)CL" "#endif\n"
#endif
