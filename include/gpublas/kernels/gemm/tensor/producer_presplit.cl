#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/producer_presplit.cl"
#endif
// The producer that copies the blocks that gemm_presplit wrote for both operands. See interfaces.cl. Follows
// presplit_blocks.cl and contiguous_copy.cl.
//
// Defines: none.
INLINE void load_work_tile(pipeline_state* pipeline, const mainloop_args args, const work_tile work,
                           const gemm_inputs inputs, global uint* counters, uint thread) {
  if (!is_copying_thread(thread)) return;
  const uint a_metadata_bytes = A_SUBTILE_COUNT * SUBTILE_METADATA_BYTES,
             b_metadata_bytes = B_SUBTILE_COUNT * SUBTILE_METADATA_BYTES;
  global const uchar* a_block =
      get_presplit_block(args, inputs.workspace, false, work.entry, work.row / TILE_M, work.k_begin / TILE_K);
  global const uchar* b_block =
      get_presplit_block(args, inputs.workspace, true, work.entry, work.col / TILE_N, work.k_begin / TILE_K);
  NO_UNROLL
  for (int k_index = work.k_begin; k_index < work.k_end; k_index += TILE_K,
           a_block += get_presplit_block_bytes(false), b_block += get_presplit_block_bytes(true),
           advance_pipeline(pipeline)) {
    const uint stage = get_local_address(get_stage_memory(pipeline)),
               metadata = get_local_address(get_stage_metadata(pipeline)),
               full_barrier = get_full_barrier(pipeline);
    producer_acquire(pipeline);
    begin_contiguous_copies(full_barrier, STAGE_BYTES + a_metadata_bytes + b_metadata_bytes);
    copy_contiguous(stage + A_BLOCK_BYTES, b_block, B_BLOCK_BYTES, full_barrier, thread);
    copy_contiguous(metadata + a_metadata_bytes, b_block + B_BLOCK_BYTES, b_metadata_bytes, full_barrier,
                    thread);
    copy_contiguous(stage, a_block, A_BLOCK_BYTES, full_barrier, thread);
    copy_contiguous(metadata, a_block + A_BLOCK_BYTES, a_metadata_bytes, full_barrier, thread);
    end_contiguous_copies(full_barrier);
  }
}
#if 0
)CL" "#endif\n"
#endif
