#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/guard_primary.cl"
#endif
// The guard of a scheme that has a fallback: it records each region that the kernel does not store. See
// interfaces.cl. Follows guard_state.cl.
//
// Defines: none.
INLINE bool has_work(const mainloop_args args, global uchar* workspace) { return true; }

INLINE bool is_work_tile_selected(const mainloop_args args, global uchar* workspace, const work_tile work,
                                  uint work_index) {
  uint is_rejected = 0;
  FOR_EACH_LANE_SUBTILE(subtile) {
    is_rejected |= get_stage_subtile_state(args, workspace, work, subtile)->is_rejected;
  }
  return redux_sync_max(is_rejected) == 0;
}

INLINE bool claim_region(const mainloop_args args, global uchar* workspace, const work_tile work,
                         uint work_index, uint warp, bool is_valid) {
  if (get_lane_id() == 0) get_region_flags(args, workspace, work_index)[warp] = !is_valid;
  if (is_valid) return true;
  FOR_EACH_LANE_SUBTILE(subtile) {
    global subtile_row_state* state = get_stage_subtile_state(args, workspace, work, subtile);
    atomic_min(&state->fallback_k_begin, (uint)work.k_begin);
    atomic_max(&state->fallback_k_end, (uint)work.k_end);
    *get_any_rejection_flag(args, workspace) = 1;
  }
  return false;
}
#if 0
)CL" "#endif\n"
#endif
