#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/split_k_reduce.cl"
#endif
// The split-K reduction as a separate kernel. args.reduce_lane_count work-items sum the partials of each
// packet of C in a fixed order, and the first of them applies the epilogue.
//
// Defines: GROUP_SIZE.
KERNEL(GROUP_SIZE) void gemm_split_k_reduce(GEMM_PARAMETERS) {
  local packet lane_sums[GROUP_SIZE];
  const uint packets_per_group = GROUP_SIZE / args.reduce_lane_count,
             packets_per_row = args.partial_pitch / PACKET_SIZE;
  const uint groups_per_tile =
      (args.partial_row_count * packets_per_row + packets_per_group - 1) / packets_per_group;
  const uint thread = get_local_id(0), group = get_group_id(0), lane = thread / packets_per_group;
  const uint split_k_tile_index = group / groups_per_tile,
             packet_index = group % groups_per_tile * packets_per_group + thread % packets_per_group;
  const int row = packet_index / packets_per_row, col = packet_index % packets_per_row * PACKET_SIZE;
  const work_tile work = get_work_tile(args, args.data_parallel_tile_count + split_k_tile_index);
  DECLARE_EPILOGUE_PARAMS(params, work);
  params.partial = 0;

  packet sum[PACKET_BATCH] = {0};
  if (row < params.row_end && col < params.col_end) {
#pragma unroll 8
    for (int split = lane; split < args.split_count; split += args.reduce_lane_count)
      sum[0] +=
          ((global const packet*)get_partial_tile(args, workspace, split_k_tile_index, split))[packet_index];
  }
  lane_sums[thread] = sum[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane == 0) {
    for (uint i = thread + packets_per_group; i < GROUP_SIZE; i += packets_per_group) sum[0] += lane_sums[i];
    apply_epilogue(params, row, col, 1, 1, sum);
  }
}
#if 0
)CL" "#endif\n"
#endif
