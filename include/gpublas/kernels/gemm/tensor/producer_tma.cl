#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/producer_tma.cl"
#endif
// The producer that loads aligned operands with TMA, or B from its realigned copy. See interfaces.cl. Follows
// tensor_map.cl and realign.cl.
//
// Defines: B_REALIGNED, B_MULTICAST.
#define FULL_BARRIER_ARRIVALS 2
#define WRITES_GENERIC_PROXY 0

#define PRODUCER_SETUP(args, loop_args, memory, warp)                                                       \
  do {                                                                                                      \
    if (warp == CONSUMER_WARP_COUNT)                                                                        \
      encode_tensor_map(get_tensor_map(loop_args, workspace, false), memory + TENSOR_MAP_OFFSET, args.a, a, \
                        A_K_MAJOR);                                                                         \
    if (warp == CONSUMER_WARP_COUNT + 1)                                                                    \
      encode_tensor_map(get_tensor_map(loop_args, workspace, true),                                         \
                        memory + TENSOR_MAP_OFFSET + TENSOR_MAP_BYTES, args.b, b, B_K_MAJOR);               \
  } while (0)

#if B_REALIGNED
#define PRODUCER_BEGIN(loop_args, warp)                                               \
  do {                                                                                \
    if (warp >= FIRST_REALIGN_WARP)                                                   \
      realign_b(loop_args, GET_ENTRY_INPUTS(0), counters, warp - FIRST_REALIGN_WARP); \
  } while (0)
#define PRODUCER_END(loop_args, warp)                                                                  \
  do {                                                                                                 \
    if (warp > CONSUMER_WARP_COUNT && get_lane_id() == 0) release_round_counters(loop_args, counters); \
  } while (0)
#endif

INLINE void load_work_tile(pipeline_state* pipeline, const mainloop_args args, const work_tile work,
                           const gemm_inputs inputs, global uint* counters, uint thread) {
  // Lane 0 of the first producer warp loads A, and lane 0 of the second loads B.
  if (thread % 32 != 0 || thread >= 64) return;
  const bool is_b = thread == 32;
  const int entry = (is_b ? args.b.entry_count : args.a.entry_count) == 1 ? 0 : work.entry,
            row = is_b ? work.col : work.row;
  realigned_iterator realigned = make_realigned_iterator(args, work.col, work.k_begin);
  for (int k_index = work.k_begin; k_index < work.k_end;
       k_index += TILE_K, advance_pipeline(pipeline), realigned.block += realigned.stride) {
    const bool is_realigned = B_REALIGNED && is_b && wait_for_realigned_block(&realigned, counters);
    const uint block = get_local_address(get_stage_memory(pipeline)) + (is_b ? A_BLOCK_BYTES : 0);
    producer_acquire(pipeline);
    mbarrier_arrive_expect_tx(get_full_barrier(pipeline), BLOCK_BYTES(is_b));
    if (is_realigned)
      cp_async_bulk(block, get_realigned_block(args, inputs.workspace, realigned.block), B_BLOCK_BYTES,
                    get_full_barrier(pipeline));
#if B_MULTICAST
    if (is_b && is_multicasting()) {
      UNROLL
      for (uint subtile = 0; subtile < B_SUBTILE_COUNT; ++subtile)
        if (subtile % 2 == get_cluster_rank())
          cp_async_bulk_tensor_multicast(
              block + subtile * SUBTILE_BYTES, get_tensor_map(args, inputs.workspace, true),
              get_box_origin(true, row, k_index, subtile), entry, get_full_barrier(pipeline));
      continue;
    }
#endif
    UNROLL
    for (int subtile = 0; subtile < MAX(A_SUBTILE_COUNT, B_SUBTILE_COUNT); ++subtile)
      if (!is_realigned && subtile < SUBTILE_COUNT(is_b))
        cp_async_bulk_tensor(block + subtile * SUBTILE_BYTES, get_tensor_map(args, inputs.workspace, is_b),
                             get_box_origin(is_b, row, k_index, subtile), entry, get_full_barrier(pipeline));
  }
}
#if 0
)CL" "#endif\n"
#endif
