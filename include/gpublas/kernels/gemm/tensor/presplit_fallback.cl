#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/presplit_fallback.cl"
#endif
// The kernel that splits, for the fallback scheme, the blocks that rejected work tiles read. It overwrites
// the guarded scheme's terms. Follows guard_state.cl and presplit_blocks.cl.
//
// Defines: none.
INLINE void presplit_rejected_subtiles(const gemm_args args, global const input_storage_t* a,
                                       global const input_storage_t* b, global const long* table,
                                       global uchar* workspace, bool is_b) {
  const mainloop_args loop_args = MAINLOOP_ARGS_INITIALIZER(args);
  const uint k_block_count = get_k_block_count(loop_args),
             subtile_count = get_batch_subtile_row_count(loop_args, is_b) * k_block_count;
  NO_UNROLL
  for (uint index = get_group_id(0); index < subtile_count; index += get_num_groups(0)) {
    const subtile_coord coord = get_subtile_coord(loop_args, is_b, index, k_block_count);
    global const subtile_row_state* state =
        get_subtile_row_state(loop_args, workspace, is_b, coord.entry, coord.subtile_row);
    const uint k_index = coord.k_block * TILE_K;
    if (k_index >= state->fallback_k_begin && k_index < state->fallback_k_end)
      presplit_subtile(args, a, b, table, workspace, is_b, coord);
  }
}

// Any number of work-groups, which loop over the subtiles, so that a launch with no work is short.
KERNEL(WARP_GROUP_SIZE) void gemm_presplit(GEMM_PARAMETERS) {
  const mainloop_args loop_args = MAINLOOP_ARGS_INITIALIZER(args);
  if (!has_work(loop_args, workspace)) return;
  presplit_rejected_subtiles(args, a, b, table, workspace, true);
  if (!is_presplit_shared(loop_args)) presplit_rejected_subtiles(args, a, b, table, workspace, false);
}
#if 0
)CL" "#endif\n"
#endif
