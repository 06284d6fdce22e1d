#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/getrf_warp.cl"
#endif
// Whole matrices of up to TEAM_SIZE rows and columns on NVIDIA. Each lane of a warp keeps one row in
// registers, gets pivot rows by shuffles, and at the end stores its row at that row's position.
//
// Defines: TEAM_SIZE, a power of two up to 32; PTX, which must be 1.
INLINE uint reduce_team_max(uint value) {
  if (TEAM_SIZE == 32) return reduce_warp_max(value);
  UNROLL
  for (uint distance = 1; distance < TEAM_SIZE; distance *= 2)
    value = max(value, shuffle_word(value, (uint)get_local_id(0) ^ distance));
  return value;
}

// Returns 32 times the pivot's position, plus its lane in the warp.
INLINE uint find_team_pivot(const pivot_candidate own) {
  const uint high = own.magnitude >> (8 * REAL_BYTES - 32);
  bool is_largest = high == reduce_team_max(high);
  if (REAL_BYTES == 8) is_largest &= (uint)own.magnitude == reduce_team_max(is_largest ? own.magnitude : 0);
  return ~reduce_team_max(is_largest ? ~(own.position << 5 | (uint)get_local_id(0) % 32) : 0);
}

GETRF_KERNEL {
  const int lane = get_team_lane(),
            entry = get_group_id(0) * (GROUP_SIZE / TEAM_SIZE) + (uint)get_local_id(0) / TEAM_SIZE;
  panel_view panel;
  INIT_PANEL(panel, min(entry, args.a.entry_count - 1));
  const int step_count = min(panel.row_count, panel.col_count);
  const bool has_row = lane < panel.row_count && entry < args.a.entry_count;
  scalar row[TEAM_SIZE];
  global const stored_scalar* source = get_address(&panel, lane, 0);
  UNROLL
  for (int j = 0; j < TEAM_SIZE; ++j, source += get_col_stride(&panel)) {
    row[j] = 0;
    if (has_row && j < panel.col_count) row[j] = *source;
  }
  int position = has_row ? lane : -1, own_pivot = 0, info = 0;
  UNROLL
  for (int j = 0; j < TEAM_SIZE; ++j) {
    if (j >= step_count) continue;  // a `break` prevents unrolling
    const uint winner = find_team_pivot(make_candidate(row[j], position, j));
    const scalar pivot = shuffle_scalar(row[j], winner);
    position = interchange_position(position, j, winner / 32);
    if (lane == j) own_pivot = winner / 32;
    if (is_zero(pivot) && info == 0) info = j + 1;
    const scalar multiplier = divide_by_pivot(row[j], invert_pivot(pivot));
    if (position > j) row[j] = multiplier;
    UNROLL
    for (int col = 0; col < TEAM_SIZE; ++col) {
      if (col <= j) continue;
      const scalar factor = shuffle_scalar(row[col], winner);
      if (position > j) row[col] = multiply_add(-multiplier, factor, row[col]);
    }
  }
  if (!has_row) return;
  global stored_scalar* target = get_address(&panel, position, 0);
  UNROLL
  for (int j = 0; j < TEAM_SIZE; ++j, target += get_col_stride(&panel))
    if (j < panel.col_count) *target = row[j];
  if (lane < step_count) panel.pivots[lane * panel.pivot_step] = own_pivot;
  if (lane == 0) *panel.info = info;
}
#if 0
)CL" "#endif\n"
#endif
