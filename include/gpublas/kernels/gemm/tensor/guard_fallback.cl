#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/guard_fallback.cl"
#endif
// The guard of a fallback: the kernel stores only the regions that guard_primary.cl recorded in an earlier
// launch, which had the same work tiles, warps and number of work-groups. See interfaces.cl. Follows
// guard_state.cl.
//
// Defines: none.
INLINE bool has_work(const mainloop_args args, global uchar* workspace) {
  return *get_any_rejection_flag(args, workspace) != 0;
}

// The shuffles tell the compiler that the results are the same in all lanes.
INLINE bool is_work_tile_selected(const mainloop_args args, global uchar* workspace, const work_tile work,
                                  uint work_index) {
  return shfl_sync_idx(*(global const ulong*)get_region_flags(args, workspace, work_index) != 0, 0);
}

INLINE float2 get_measured_magnitudes(const mainloop_args args, global uchar* workspace,
                                      const work_tile work) {
  uint a_exponent = 0, b_exponent = 0;
  FOR_EACH_LANE_SUBTILE(subtile) {
    const uint exponent = get_stage_subtile_state(args, workspace, work, subtile)->max_exponent;
    a_exponent = max(a_exponent, subtile < A_SUBTILE_COUNT ? exponent : 0);
    b_exponent = max(b_exponent, subtile < A_SUBTILE_COUNT ? 0 : exponent);
  }
  return (float2)(as_float(redux_sync_max(a_exponent) << 23), as_float(redux_sync_max(b_exponent) << 23));
}

INLINE bool claim_region(const mainloop_args args, global uchar* workspace, const work_tile work,
                         uint work_index, uint warp, bool is_valid) {
  return is_valid && shfl_sync_idx(get_region_flags(args, workspace, work_index)[warp], 0);
}
#if 0
)CL" "#endif\n"
#endif
