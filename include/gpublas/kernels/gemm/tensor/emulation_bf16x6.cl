#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/emulation_bf16x6.cl"
#endif
// FP32 emulation by six bfloat16 products. See interfaces.cl. A work tile whose magnitudes are too large for
// it runs on the double-precision tensor cores instead. Follows terms_bf16x6.cl and widened_product.cl.
//
// Defines: MMA_TYPE is bf16, and METADATA_BYTES is 128.

// Consumes the stages of `work`, and returns the largest magnitudes in A and B. Tensor cores truncate when
// they accumulate, so the sum over the stages uses ordinary arithmetic.
INLINE float2 accumulate_stages(real accumulators[ACCUMULATOR_COUNT], pipeline_state* pipeline,
                                const mainloop_args args, const work_tile work, const gemm_inputs inputs,
                                int2 warp_origin) {
  real stage_product[ACCUMULATOR_COUNT];
  uint metadata_max = 0;
  value_statistics a_statistics = {0};
  clear_accumulators(accumulators);
  NO_UNROLL
  for (int k_index = work.k_begin; k_index < work.k_end; k_index += TILE_K, advance_pipeline(pipeline)) {
    consumer_wait(pipeline);
    start_stage_product(stage_product, get_stage_memory(pipeline), warp_origin, args, inputs.a,
                        &a_statistics);
    metadata_max = max(metadata_max, ((local const uint*)get_stage_metadata(pipeline))[get_lane_id()]);
    wait_for_stage_product(stage_product);
    consumer_release(get_empty_barrier(pipeline));
    UNROLL
    for (int i = 0; i < ACCUMULATOR_COUNT; ++i)
      accumulators[i] = fma(stage_product[i], INVERSE_PRODUCT_SCALE, accumulators[i]);
  }
  // Each subtile has eight words of metadata.
  const uint subtile = get_lane_id() / 8;
  const uint a_bits = CONSUMERS_SPLIT_A ? reduce_statistics(a_statistics)
                                        : redux_sync_max(subtile < A_SUBTILE_COUNT ? metadata_max : 0),
             b_bits = redux_sync_max(
                 subtile >= A_SUBTILE_COUNT && subtile < STAGE_SUBTILE_COUNT ? metadata_max : 0);
  return (float2)(as_float(a_bits), as_float(b_bits));
}

INLINE bool accumulate_work_tile(real accumulators[ACCUMULATOR_COUNT], pipeline_state* pipeline,
                                 const mainloop_args args, const work_tile work, const gemm_inputs inputs,
                                 int2 warp_origin) {
  bool needs_widening = !uses_pipeline(args, inputs.workspace, work);
  if (!needs_widening)
    needs_widening =
        exceeds_term_range(accumulate_stages(accumulators, pipeline, args, work, inputs, warp_origin));
  // A warp that splits A has seen only its own rows.
  if (CONSUMERS_SPLIT_A) needs_widening = shfl_sync_idx(bar_red_or_warp_group(needs_widening), 0);
  if (needs_widening)
    compute_widened_product(accumulators, pipeline->memory, args, work, inputs, warp_origin);
  return true;
}
#if 0
)CL" "#endif\n"
#endif
