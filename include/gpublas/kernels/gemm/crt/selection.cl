#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/crt/selection.cl"
#endif
// The kernel that turns the guard's flags into two tile lists: see gemm/tile_scheduler.cl. Follows state.cl.
//
// Defines: none.

// Work-group 0 lists the accepted tiles, and flags the row blocks that they read. Work-group 1 lists the
// fallback's work tiles that lie in rejected tiles. Both lists keep the scheduler's order.
KERNEL(CRT_GROUP_SIZE) void crt_select_tiles(CRT_PARAMETERS) {
  local uint selected_counts[CRT_GROUP_SIZE];
  const bool lists_rejected = get_group_id(0) == 1;
  gemm_args schedule = args;
  if (lists_rejected) {
    schedule.tile_m = crt.fallback_tile_m;
    schedule.tile_n = crt.fallback_tile_n;
    schedule.tile_count_m = crt.fallback_tile_count_m;
    schedule.tile_count_n = crt.fallback_tile_count_n;
    schedule.triangle_tile_count = crt.fallback_triangle_tile_count;
    schedule.data_parallel_tile_count = crt.fallback_data_parallel_tile_count;
    schedule.split_k_tile_count = crt.fallback_split_k_tile_count;
    schedule.split_count = crt.fallback_split_count;
  }
  global uint* list =
      (global uint*)(workspace + (lists_rejected ? crt.fallback_list_offset : args.tile_list_offset));
  global uint* flags = get_flags(crt, workspace);
  const uint thread = get_local_id(0), work_tile_count = get_work_tile_count(schedule),
             range_size = (work_tile_count + CRT_GROUP_SIZE - 1) / CRT_GROUP_SIZE,
             range_end = min((thread + 1) * range_size, work_tile_count);

  // The first pass counts the selected tiles in each work-item's range, and the second stores their indices.
  uint position = 0;
  NO_UNROLL
  for (int pass = 0; pass < 2; ++pass) {
    NO_UNROLL
    for (uint work_index = thread * range_size; work_index < range_end; ++work_index) {
      const work_tile work = get_work_tile(schedule, work_index);
      if (flags[get_rejection_flag_index(crt, args, work.entry, work.row, work.col)] != lists_rejected)
        continue;
      ++position;
      if (pass == 0) continue;
      list[position] = work_index;
      if (lists_rejected) continue;
      const uint b_row_block = get_first_row_block(crt, args, work, true);
      flags[get_first_row_block(crt, args, work, false)] = flags[b_row_block] = flags[b_row_block + 1] = 1;
    }
    if (pass == 0) selected_counts[thread] = position;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (pass == 0) {
      position = 0;
      for (uint i = 0; i < thread; ++i) position += selected_counts[i];
    }
  }
  if (thread == CRT_GROUP_SIZE - 1) list[0] = position;
}
#if 0
)CL" "#endif\n"
#endif
