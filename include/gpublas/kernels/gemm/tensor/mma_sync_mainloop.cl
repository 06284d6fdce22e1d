#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/mma_sync_mainloop.cl"
#endif
// The MMA interface of interfaces.cl for synchronous instructions. mma_sync_b32.cl or mma_sync_f64.cl
// completes it.
//
// Defines: TILE_K.

// Adds the product of the blocks in `stage` to `accumulators`.
INLINE void mma_stage(accumulator_t accumulators[ACCUMULATOR_COUNT], local const uchar* stage,
                      int2 warp_origin, const mainloop_args args);

INLINE void mma_work_tile(accumulator_t accumulators[ACCUMULATOR_COUNT], pipeline_state* pipeline,
                          const mainloop_args args, const work_tile work, int2 warp_origin) {
  clear_accumulators(accumulators);
  NO_UNROLL
  for (int k_index = work.k_begin; k_index < work.k_end; k_index += TILE_K, advance_pipeline(pipeline)) {
    consumer_wait(pipeline);
    mma_stage(accumulators, get_stage_memory(pipeline), warp_origin, args);
    consumer_release(get_empty_barrier(pipeline));
  }
}

INLINE void start_stage_product(accumulator_t product[ACCUMULATOR_COUNT], local const uchar* stage,
                                int2 warp_origin, const mainloop_args args, global const input_storage_t* a,
                                value_statistics* statistics) {
  clear_accumulators(product);
  mma_stage(product, stage, warp_origin, args);
}

INLINE void wait_for_stage_product(accumulator_t product[ACCUMULATOR_COUNT]) {}
#if 0
)CL" "#endif\n"
#endif
