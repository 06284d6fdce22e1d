#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/getrf_unblocked.cl"
#endif
// One work-group factors a panel of any height in global memory, a column at a time. Its results have the
// same bits as those of the kernels that keep the panel in registers.
//
// Defines: TEAM_SIZE, equal to GROUP_SIZE; HAS_ENTRY_POINT, 0 if a later file has the kernel.
INLINE void factor_unblocked(const panel_view* panel, local pivot_candidate* candidates) {
  const int lane = get_team_lane();
  NO_UNROLL
  for (int j = 0; j < min(panel->row_count, panel->col_count); ++j) {
    pivot_candidate own = make_candidate(0, -1, j);
    for (int row = j + lane; row < panel->row_count; row += TEAM_SIZE)
      own = choose_candidate(own, make_candidate(*get_address(panel, row, j), row, j));
    const int pivot_row = reduce_candidates(own, candidates).position;
    swap_rows(panel, j, pivot_row, lane, TEAM_SIZE);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const scalar pivot = *get_address(panel, j, j);
    const pivot_inverse inverse = invert_pivot(pivot);
    if (lane == 0) record_pivot(panel, j, pivot_row, pivot);
    for (int row = j + 1 + lane; row < panel->row_count; row += TEAM_SIZE) {
      const scalar multiplier = divide_by_pivot(*get_address(panel, row, j), inverse);
      *get_address(panel, row, j) = multiplier;
      for (int col = j + 1; col < panel->col_count; ++col)
        *get_address(panel, row, col) =
            multiply_add(-multiplier, *get_address(panel, j, col), *get_address(panel, row, col));
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}

#if HAS_ENTRY_POINT
GETRF_KERNEL {
  local pivot_candidate candidates[CANDIDATE_COUNT];
  panel_view panel;
  INIT_PANEL(panel, (int)get_group_id(0));
  if (get_local_id(0) == 0 && panel.first_row == 0) *panel.info = 0;  // an empty matrix has no pivot
  factor_unblocked(&panel, candidates);
}
#endif
#if 0
)CL" "#endif\n"
#endif
