#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/crt/tensor_kernel.cl"
#endif
// The kernel of byte_products.cl on NVIDIA's tensor cores. Like gemm/tensor/kernel.cl, it is persistent and
// warp-specialized. Follows byte_products.cl, gemm/tensor/contiguous_copy.cl and one MMA of gemm/tensor/.
//
// Defines: PRODUCER_THREAD_COUNT, HAS_ASYNC_PROXY, MASKED.
INLINE void load_byte_product(pipeline_state* pipeline, const crt_args crt, const gemm_args args,
                              global uchar* workspace, const byte_product product, uint thread) {
  const uint b_row_block = get_first_row_block(crt, args, product.work, true);
  global const uchar *a_blocks = get_operand_blocks(crt, args, workspace,
                                                    get_first_row_block(crt, args, product.work, false)),
                     *b_blocks[2] = {get_operand_blocks(crt, args, workspace, b_row_block),
                                     get_operand_blocks(crt, args, workspace, b_row_block + 1)};
  NO_UNROLL
  for (int block = product.first_block; block < product.end_block; ++block, advance_pipeline(pipeline)) {
    const uint stage = get_local_address(get_stage_memory(pipeline)),
               full_barrier = get_full_barrier(pipeline);
    producer_acquire(pipeline);
    begin_contiguous_copies(full_barrier, STAGE_BYTES);
    copy_contiguous(stage, a_blocks + (long)block * PLANE_BLOCK_BYTES, PLANE_BLOCK_BYTES, full_barrier,
                    thread);
    UNROLL
    for (int i = 0; i < 2; ++i)
      copy_contiguous(stage + A_BLOCK_BYTES + i * PLANE_BLOCK_BYTES,
                      b_blocks[i] + (long)(block ^ product.b_block_mask) * PLANE_BLOCK_BYTES,
                      PLANE_BLOCK_BYTES, full_barrier, thread);
    end_contiguous_copies(full_barrier);
  }
}

KERNEL(CRT_GROUP_SIZE + PRODUCER_THREAD_COUNT) void gemm(CRT_PARAMETERS) {
  local uint4 memory[LOCAL_MEMORY_BYTES / 16];
  if (MASKED) exit_if_masked();
  pipeline_state pipeline = make_pipeline(memory, FULL_BARRIER_ARRIVALS);
  barrier(CLK_LOCAL_MEM_FENCE);
  // The shuffles tell the compiler that these values are the same in all lanes.
  const uint thread = get_local_id(0), warp = shfl_sync_idx(thread / 32, 0),
             tile_count = shfl_sync_idx(get_listed_tile_count(crt, args, workspace), 0),
             product_count = tile_count * get_planes_per_tile(crt);

  if (warp >= CONSUMER_WARP_COUNT) {
    if (!is_copying_thread(thread - CRT_GROUP_SIZE)) return;
    for (uint index = get_group_id(0); index < product_count; index += get_num_groups(0))
      load_byte_product(&pipeline, crt, args, workspace,
                        get_byte_product(crt, args, workspace, tile_count, index), thread - CRT_GROUP_SIZE);
    cp_async_wait_all();
    return;
  }
  const mainloop_args loop_args = MAINLOOP_ARGS_INITIALIZER(args);
  for (uint index = get_group_id(0); index < product_count; index += get_num_groups(0)) {
    byte_product product = get_byte_product(crt, args, workspace, tile_count, index);
    product.first_block = shfl_sync_idx(product.first_block, 0);
    product.end_block = shfl_sync_idx(product.end_block, 0);
    NO_UNROLL
    for (int block = product.first_block; block < product.end_block; block += MAX_BLOCKS_PER_SUM) {
      work_tile range = product.work;
      range.k_begin = 0;
      range.k_end = min(product.end_block - block, MAX_BLOCKS_PER_SUM) * TILE_K;
      uint sums[ACCUMULATOR_COUNT];
      mma_work_tile(sums, &pipeline, loop_args, range, get_warp_origin(warp));
      consume_sums(sums, crt, args, workspace, product, block, thread);
    }
  }
}
#if 0
)CL" "#endif\n"
#endif
