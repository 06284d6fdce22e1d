#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/getrf_grid.cl"
#endif
// A tall panel of up to BLOCK_WIDTH columns, whose rows are spread over the registers of many work-groups.
// For each column, every group publishes its best candidate and that row, and reads the winner's. Rows keep
// their original addresses, and a later launch permutes them.
//
// Defines: those of getrf_tile.cl and grid_exchange.cl; MAX_GROUP_COUNT, a multiple of 32;
// MAILBOX_WORD_COUNT.

// A mailbox holds the candidate's position and magnitude, and from word KEY_WORD_COUNT on its row.
#define KEY_WORD_COUNT 4
#define ELEMENTS_PER_LANE ((BLOCK_WIDTH + 31) / 32)

INLINE void publish_candidate(global ulong* mailbox, const pivot_candidate candidate, uint step) {
  store_tagged(mailbox, candidate.position, step);
  store_tagged(mailbox + 1, (uint)candidate.magnitude, step);
  if (REAL_BYTES == 8) store_tagged(mailbox + 2, (ulong)candidate.magnitude >> 32, step);
}

// One warp waits for all candidates, and copies the winner's row to `pivot_row`. Returns its position.
INLINE int receive_pivot_row(global ulong* mailboxes, uint step, local local_row* pivot_row) {
  const uint lane = get_local_id(0) % 32, last_group = get_num_groups(0) - 1;
  ulong keys[MAX_GROUP_COUNT / 32][1 + REAL_BYTES / 4];
  bool is_complete;
  do {
    UNROLL
    for (int i = 0; i < MAX_GROUP_COUNT / 32; ++i) {
      global const ulong* mailbox =
          get_mailbox(mailboxes, MAILBOX_WORD_COUNT, min(lane + 32 * i, last_group), step);
      UNROLL
      for (int word = 0; word <= REAL_BYTES / 4; ++word) keys[i][word] = load_relaxed(mailbox + word);
    }
    is_complete = true;
    UNROLL
    for (int index = 0; index < MAX_GROUP_COUNT / 32 * (1 + REAL_BYTES / 4); ++index)
      is_complete &= keys[index / (1 + REAL_BYTES / 4)][index % (1 + REAL_BYTES / 4)] >> 32 == step;
  } while (!is_complete);

  pivot_candidate own = make_candidate(0, -1, 0);
  uint own_group = 0;
  UNROLL
  for (int i = 0; i < MAX_GROUP_COUNT / 32; ++i) {
    const pivot_candidate candidate = {(MAGNITUDE_BITS)(keys[i][REAL_BYTES / 4] << 32 | (uint)keys[i][1]),
                                       (uint)keys[i][0]};
    own = choose_candidate(own, candidate);
    if (own.position == candidate.position) own_group = min(lane + 32 * i, last_group);
  }
  const uint position = reduce_warp_candidates(own).position,
             winner = reduce_warp_max(own.position == position ? own_group : 0);

  global const ulong* row = get_mailbox(mailboxes, MAILBOX_WORD_COUNT, winner, step) + KEY_WORD_COUNT;
  scalar elements[ELEMENTS_PER_LANE];
  do {
    is_complete = true;
    UNROLL
    for (int i = 0; i < ELEMENTS_PER_LANE; ++i)
      is_complete &= try_read_scalar(row, (lane + 32 * i) % BLOCK_WIDTH, elements + i, step);
  } while (!is_complete);
  UNROLL
  for (int i = 0; i < ELEMENTS_PER_LANE; ++i)
    if (lane < BLOCK_WIDTH) get_elements(pivot_row)[lane + 32 * i] = elements[i];
  return position;
}

// If the groups do not all run at once, one factors the panel, and restores the original order of the rows.
INLINE void factor_in_one_group(const panel_view* panel, local pivot_candidate* candidates) {
  factor_unblocked(panel, candidates);
  for (int j = panel->col_count - 1; j >= 0; --j)
    swap_rows(panel, j, panel->pivots[j * panel->pivot_step] - panel->first_row, get_team_lane(), TEAM_SIZE);
}

GETRF_KERNEL {
  local local_row pivot_row, candidate_row;
  local pivot_candidate candidates[CANDIDATE_COUNT];
  local int source_row, broadcast_value;
  const int lane = get_team_lane(), first_row = get_group_id(0) * (TEAM_SIZE * ROWS_PER_THREAD) + lane;
  panel_view panel;
  INIT_PANEL(panel, 0);
  const int outcome = join_grid(counters, workspace, MAILBOX_WORD_COUNT, &broadcast_value);
  if (outcome == GRID_SERIAL) factor_in_one_group(&panel, candidates);
  if (outcome != GRID_RESIDENT) return;

  scalar tile[ROWS_PER_THREAD][BLOCK_WIDTH], multipliers[ROWS_PER_THREAD];
  int positions[ROWS_PER_THREAD];
  load_tile(tile, &panel, first_row, 0);
  init_positions(positions, &panel, first_row);
  NO_UNROLL
  for (int col = 0; col < panel.col_count; ++col) {
    const uint step = col + 1;
    global ulong* mailbox = get_mailbox(workspace, MAILBOX_WORD_COUNT, get_group_id(0), step);
    const pivot_candidate candidate = find_tile_pivot(tile, positions, col, candidates);
    if (lane == 0) publish_candidate(mailbox, candidate, step);
    // The rest of the previous step's update overlaps the exchange.
    if (col > 0) eliminate_columns(tile, multipliers, &pivot_row, 2, BLOCK_WIDTH, 1);
    share_row(tile, positions, candidate.position, first_row, &candidate_row, &source_row);
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (int first = 0; first < BLOCK_WIDTH; first += TEAM_SIZE) {
      const int j = first + TEAM_SIZE - 1 - lane;
      if (j < BLOCK_WIDTH) publish_scalar(mailbox + KEY_WORD_COUNT, j, get_elements(&candidate_row)[j], step);
    }
    if (lane < 32) {
      const int position = receive_pivot_row(workspace, step, &pivot_row);
      if (lane == 0) broadcast_value = position;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const int pivot_position = broadcast_value;
    const scalar pivot = get_elements(&pivot_row)[0];
    compute_multipliers(multipliers, tile, positions, &panel, first_row, col, pivot_position, pivot);
    eliminate_columns(tile, multipliers, &pivot_row, 1, 2, 1);
    if (pivot_position == (int)candidate.position)
      store_pivot_row(&panel, &pivot_row, source_row, col, panel.col_count);
    if (get_group_id(0) == 0 && lane == TEAM_SIZE - 1) record_pivot(&panel, col, pivot_position, pivot);
  }
}
#if 0
)CL" "#endif\n"
#endif
