#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/producer_registers.cl"
#endif
// The producer that loads subtiles through registers, and so reads operands of any alignment and access mode.
// See interfaces.cl. Follows subtile_copy.cl.
//
// Defines: SUBTILE_SPACE is local. PRODUCER_WARP_GROUPS is 2 where registers allow: a warp can only wait for
// all of its loads at once, so two warp groups fill alternate stages and hide each other's latency.
#define FULL_BARRIER_ARRIVALS WARP_GROUP_SIZE
#define WRITES_GENERIC_PROXY 1

INLINE void load_work_tile(pipeline_state* pipeline, const mainloop_args args, const work_tile work,
                           const gemm_inputs inputs, global uint* counters, uint thread) {
  const uint warp_group = thread / WARP_GROUP_SIZE;
  thread %= WARP_GROUP_SIZE;
  NO_UNROLL
  for (int k_index = work.k_begin; k_index < work.k_end; k_index += TILE_K, advance_pipeline(pipeline)) {
    if ((pipeline->phase * STAGES + pipeline->stage) % PRODUCER_WARP_GROUPS != warp_group) continue;
    uint fragments[STAGE_SUBTILE_COUNT][REALS_PER_THREAD];
    UNROLL
    for (int subtile = 0; subtile < STAGE_SUBTILE_COUNT; ++subtile) {
      const bool is_b = subtile >= A_SUBTILE_COUNT;
      const int row =
          is_b ? work.col * COMPONENT_COUNT + 64 * (subtile - A_SUBTILE_COUNT) : work.row + 64 * subtile;
      const operand source = OPERAND_INITIALIZER(args, inputs, is_b);
      load_subtile(fragments[subtile], source, is_b, row, k_index * COMPONENT_COUNT, thread);
    }
    producer_acquire(pipeline);
    UNROLL
    for (int subtile = 0; subtile < STAGE_SUBTILE_COUNT; ++subtile)
      store_subtile(get_stage_memory(pipeline) + get_subtile_offset(subtile),
                    get_stage_metadata(pipeline) + SUBTILE_METADATA_BYTES * subtile, fragments[subtile], args,
                    subtile >= A_SUBTILE_COUNT, thread);
    mbarrier_arrive(get_full_barrier(pipeline));
  }
}
#if 0
)CL" "#endif\n"
#endif
