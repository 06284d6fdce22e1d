#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/kernel.cl"
#endif
// The GEMM kernel for NVIDIA's tensor cores, composed of the components in interfaces.cl. Work-groups are
// persistent and warp-specialized: producers and consumers iterate over the same work tiles, and synchronize
// only through the pipeline.
//
// Defines:
//   PRODUCER_WARP_GROUPS                     they follow the consumer warps in the work-group
//   PRODUCER_REGISTERS, CONSUMER_REGISTERS   the arguments of setmaxnreg, or 0 to keep the initial allocation
//   HAS_ASYNC_PROXY                          1 if the components may use wgmma, TMA and bulk copies
//   MASKED                                   1 if the program has masked instructions
#ifndef PRODUCER_SETUP
#define PRODUCER_SETUP(args, loop_args, memory, warp)
#endif
#ifndef PRODUCER_BEGIN
#define PRODUCER_BEGIN(loop_args, warp)
#endif
#ifndef PRODUCER_END
#define PRODUCER_END(loop_args, warp)
#endif

#define EPILOGUE_SUBTILE_COUNT_N (WARP_N / EPILOGUE_SUBTILE_N)

typedef char epilogue_scratch_size_matches_host
    [TENSOR_MAP_OFFSET - EPILOGUE_SCRATCH_OFFSET == CONSUMER_WARP_COUNT * EPILOGUE_SCRATCH_BYTES ? 1 : -1];

// Writes epilogue subtile `subtile` of the warp's accumulators to `scratch`.
INLINE void stage_epilogue_subtile(local uchar* scratch, const real accumulators[ACCUMULATOR_COUNT],
                                   int subtile) {
  typedef SIZED(REAL, 2) real_pair;
  UNROLL
  for (int i = 0; i < EPILOGUE_SUBTILE_N / 2; i += 2) {
    const real* pair = accumulators + subtile * EPILOGUE_SUBTILE_N / 2 + i;
    const uint col = i / 4 * 8 + get_lane_id() % 4 * 2, row_half = i / 2 % 2;
    // A lane's two rows of an expanded A are adjacent: see mma_wgmma_split_a.cl.
    local real* destination = EXPANSION(false) == 2
                                  ? get_scratch_address(scratch, get_lane_id() / 4 * 2 + row_half, col)
                                  : get_scratch_address(scratch, get_lane_id() / 4, col) +
                                        row_half * (8 * EPILOGUE_SCRATCH_PITCH / REAL_BYTES);
    *(local real_pair*)destination = (real_pair)(pair[0], pair[1]);
  }
  bar_warp_sync();
}

INLINE packet read_staged_packet(local uchar* scratch, uint row, uint col) {
#if PACKET_REALS * REAL_BYTES == 32
  return (packet)(*(local float4*)get_scratch_address(scratch, row, col),
                  *(local float4*)get_scratch_address(scratch, row, col + 4));
#elif SWAP_AB && COMPONENT_COUNT == 2
  return (packet)(*get_scratch_address(scratch, row, col), *get_scratch_address(scratch, row + 1, col));
#else
  return *(local packet*)get_scratch_address(scratch, row, col);
#endif
}

// Applies the epilogue to the subtile in `scratch`, with adjacent lanes along C's rows. `origin` is its
// (column, row), in reals, in C's tile.
INLINE void store_epilogue_subtile(const epilogue_params params, local uchar* scratch, int2 origin) {
  const uint width = SWAP_AB ? 16 : EPILOGUE_SUBTILE_N, height = SWAP_AB ? EPILOGUE_SUBTILE_N : 16;
  const uint lanes_per_row = MIN(width / PACKET_REALS, 32), row_step = 32 / lanes_per_row,
             packet_count = MIN(height / row_step, PACKET_BATCH);
  NO_UNROLL
  for (uint first_col = 0; first_col < width; first_col += lanes_per_row * PACKET_REALS) {
    NO_UNROLL
    for (uint first_row = 0; first_row < height; first_row += row_step * packet_count) {
      const uint row = first_row + get_lane_id() / lanes_per_row,
                 col = first_col + get_lane_id() % lanes_per_row * PACKET_REALS;
      packet packets[PACKET_BATCH] = {0};
      UNROLL
      for (uint i = 0; i < packet_count; ++i) {
        const int2 coord = swap_coord((int2)(col, row + i * row_step));
        packets[i] = read_staged_packet(scratch, coord.y, coord.x);
      }
      apply_epilogue(params, origin.y + row, (origin.x + col) / COMPONENT_COUNT, row_step, packet_count,
                     packets);
    }
  }
}

KERNEL(32 * CONSUMER_WARP_COUNT + PRODUCER_WARP_GROUPS * WARP_GROUP_SIZE) void gemm(GEMM_PARAMETERS) {
  local uint4 memory[LOCAL_MEMORY_BYTES / 16];
  if (MASKED) exit_if_masked();
  const mainloop_args loop_args = MAINLOOP_ARGS_INITIALIZER(args);
  if (!has_work(loop_args, workspace)) return;
  pipeline_state pipeline = make_pipeline(memory, FULL_BARRIER_ARRIVALS);
  // The shuffle tells the compiler that `warp` is the same in all lanes.
  const uint thread = get_local_id(0), warp = shfl_sync_idx(thread / 32, 0);
  PRODUCER_SETUP(args, loop_args, pipeline.memory, warp);
  barrier(CLK_LOCAL_MEM_FENCE);
  synchronize_cluster();

  if (warp >= CONSUMER_WARP_COUNT) {
#if PRODUCER_REGISTERS
    SETMAXNREG_DEC(PRODUCER_REGISTERS);
#endif
    PRODUCER_BEGIN(loop_args, warp);
    for (uint work_index = get_group_id(0); work_index < get_scheduled_tile_count(args, workspace);
         work_index += get_num_groups(0)) {
      const work_tile work = get_persistent_work_tile(args, workspace, work_index);
      if (!is_work_tile_selected(loop_args, workspace, swap_work_tile(work), work_index) ||
          !uses_pipeline(loop_args, workspace, swap_work_tile(work)))
        continue;
      const gemm_inputs inputs = swap_inputs(GET_ENTRY_INPUTS(work.entry));
      load_work_tile(&pipeline, loop_args, swap_work_tile(work), inputs, counters,
                     thread - 32 * CONSUMER_WARP_COUNT);
    }
    PRODUCER_END(loop_args, warp);
    cp_async_wait_all();
  } else {
#if PRODUCER_REGISTERS
    SETMAXNREG_INC(CONSUMER_REGISTERS);
#endif
    const int2 warp_origin = get_warp_origin(warp);
    local uchar* scratch = pipeline.memory + EPILOGUE_SCRATCH_OFFSET + warp * EPILOGUE_SCRATCH_BYTES;
    for (uint work_index = get_group_id(0); work_index < get_scheduled_tile_count(args, workspace);
         work_index += get_num_groups(0)) {
      const work_tile work = get_persistent_work_tile(args, workspace, work_index),
                      loop_work = swap_work_tile(work);
      real accumulators[ACCUMULATOR_COUNT];
      const gemm_inputs inputs = swap_inputs(GET_ENTRY_INPUTS(work.entry));
      if (!is_work_tile_selected(loop_args, workspace, loop_work, work_index)) {
        claim_region(loop_args, workspace, loop_work, work_index, warp, false);
        continue;
      }
      const bool is_valid =
          accumulate_work_tile(accumulators, &pipeline, loop_args, loop_work, inputs, warp_origin);
      if (!claim_region(loop_args, workspace, loop_work, work_index, warp, is_valid)) continue;
      DECLARE_EPILOGUE_PARAMS(params, work);
      UNROLL
      for (int subtile = 0; subtile < MMA_BLOCKS_M * EPILOGUE_SUBTILE_COUNT_N; ++subtile) {
        const int2 origin = warp_origin + (int2)(subtile % EPILOGUE_SUBTILE_COUNT_N * EPILOGUE_SUBTILE_N,
                                                 subtile / EPILOGUE_SUBTILE_COUNT_N * 16);
        if (swap_coord(origin).y >= params.row_end ||
            swap_coord(origin).x >= params.col_end * COMPONENT_COUNT)
          continue;
        stage_epilogue_subtile(scratch, accumulators, subtile);
        store_epilogue_subtile(params, scratch, swap_coord(origin));
        bar_warp_sync();
      }
      // Each warp has its own split-K counter for its region, so the warps need no barrier. The splits that a
      // fallback computes arrive on the same counter in its launch.
      if (work.split_k_tile_index >= 0 && args.reduce_lane_count == 0) {
        const bool is_last_split =
            shfl_sync_idx(get_lane_id() == 0 &&
                              is_last_arrival(counters + work.split_k_tile_index * CONSUMER_WARP_COUNT + warp,
                                              args.split_count),
                          0);
        bar_warp_sync();
        const int2 origin = swap_coord(warp_origin), size = swap_coord((int2)(WARP_N, WARP_M));
        if (is_last_split)
          reduce_split_k_partials(args, params, get_partial_tile(args, workspace, work.split_k_tile_index, 0),
                                  origin.y, origin.x / COMPONENT_COUNT, size.y, size.x / COMPONENT_COUNT,
                                  get_lane_id(), 32);
      }
    }
  }
  synchronize_cluster();
}
#if 0
)CL" "#endif\n"
#endif
