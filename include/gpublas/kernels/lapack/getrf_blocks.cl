#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/getrf_blocks.cl"
#endif
// Left-looking factorization of a panel whose block of BLOCK_WIDTH columns fits the registers of a team. For
// each block, the team applies all earlier columns and then factors the block. Rows keep their original
// addresses meanwhile.
//
// Without PIPELINED, one team takes the blocks of an entry in order, and permutes the rows at the end. With
// it, each work-group takes one block, and applies the earlier columns as other groups publish them. It waits
// only for groups that have started before it. A later launch permutes the rows.
//
// Defines: those of getrf_tile.cl; CHUNK_WIDTH, the columns that are published and loaded together;
// PIPELINED, which needs PTX and SCRATCH_OFFSET, the byte offset of the reserved scratch memory;
// MAX_PANEL_WIDTH.
#define TEAM_COUNT (GROUP_SIZE / TEAM_SIZE)

typedef struct {
  local_row pivot_rows[2];
  pivot_candidate candidates[CANDIDATE_COUNT];
  int source_rows[PIPELINED ? BLOCK_WIDTH : MAX_PANEL_WIDTH];  // the original index of each pivot row
  int block_index, published_count;
} team_memory;

#if PIPELINED
// counters[0] hands out the blocks. The last block resets the count of published columns.
#define PUBLISHED_COUNT (counters + 32)
#define SOURCE_ROWS ((global short*)((global uchar*)counters + SCRATCH_OFFSET))
#define POSITIONS (SOURCE_ROWS + MAX_PANEL_WIDTH)
#define SOURCE_INDEX(col) ((uint)(col) % BLOCK_WIDTH)
#else
#define SOURCE_ROWS memory->source_rows
#define SOURCE_INDEX(col) (col)
#endif

// Applies the columns of L from `first_source` on, CHUNK_WIDTH in all, to the block at `first_col`.
INLINE void apply_chunk(TILE_PARAMETER, const panel_view* panel, int first_source, int first_col, int end_col,
                        local team_memory* memory, global uint* counters) {
  const int lane = get_team_lane();
  scalar multipliers[CHUNK_WIDTH][ROWS_PER_THREAD];
  int source_rows[CHUNK_WIDTH];
  UNROLL
  for (int j = 0; j < CHUNK_WIDTH; ++j) source_rows[j] = SOURCE_ROWS[first_source + j];
  global const stored_scalar* source = get_address(panel, lane, first_source);
  UNROLL
  for (int j = 0; j < CHUNK_WIDTH; ++j, source += get_col_stride(panel))
    load_column(multipliers[j], panel, source, panel->row_count - lane);
  UNROLL
  for (int j = 0; j < CHUNK_WIDTH; ++j) {
    local local_row* pivot_row = memory->pivot_rows + (CHUNK_WIDTH % 2 == 0 ? j : first_source) % 2;
    if ((uint)source_rows[j] % TEAM_SIZE == (uint)lane) {
      UNROLL
      for (int i = 0; i < ROWS_PER_THREAD; ++i)
        if ((uint)source_rows[j] / TEAM_SIZE == (uint)i)
          write_local(get_elements(pivot_row), tile[i], BLOCK_WIDTH);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    eliminate_columns(tile, multipliers[j], pivot_row, 0, BLOCK_WIDTH, 0);
    store_pivot_row(panel, pivot_row, source_rows[j], first_col, end_col);
  }
}

// Factors column `col`, which is column 0 of the tile. The block ends at `end_col`.
INLINE void factor_column(TILE_PARAMETER, int positions[ROWS_PER_THREAD], const panel_view* panel, int col,
                          int end_col, local team_memory* memory, global uint* counters) {
  const int lane = get_team_lane();
  const int pivot_position = find_tile_pivot(tile, positions, col, memory->candidates).position;
#if PIPELINED
  // The search's barrier follows the stores of the previous column.
  if (lane == 0 && (uint)col % CHUNK_WIDTH == 0 && SOURCE_INDEX(col) > 0) store_release(PUBLISHED_COUNT, col);
#endif
  local int* source_row = memory->source_rows + SOURCE_INDEX(col);
  share_row(tile, positions, pivot_position, lane, memory->pivot_rows, source_row);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  const scalar pivot = get_elements(memory->pivot_rows)[0];
  scalar multipliers[ROWS_PER_THREAD];
  compute_multipliers(multipliers, tile, positions, panel, lane, col, pivot_position, pivot);
  eliminate_columns(tile, multipliers, memory->pivot_rows, 1, BLOCK_WIDTH, 1);
  store_pivot_row(panel, memory->pivot_rows, *source_row, col, end_col);
  if (lane == TEAM_SIZE - 1 && col < end_col) {
    record_pivot(panel, col, pivot_position, pivot);
    if (PIPELINED) SOURCE_ROWS[col] = *source_row;
  }
}

#if PIPELINED
GETRF_KERNEL {
  local team_memory memory[1];
  const int lane = get_team_lane();
  panel_view panel;
  INIT_PANEL(panel, 0);
  if (lane == 0) memory->block_index = atomic_increment_wrap(counters, get_num_groups(0));
  barrier(CLK_LOCAL_MEM_FENCE);
  const int first_col = memory->block_index * BLOCK_WIDTH,
            end_col = min(first_col + BLOCK_WIDTH, panel.col_count);
  scalar tile[ROWS_PER_THREAD][BLOCK_WIDTH];
  load_tile(tile, &panel, lane, first_col);
  int published_count = 0;
  NO_UNROLL
  for (int source = 0; source < first_col; source += CHUNK_WIDTH) {
    if (published_count <= source) {
      if (lane == 0) memory->published_count = wait_until_greater(PUBLISHED_COUNT, source);
      barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
      published_count = memory->published_count;
    }
    // The positions then come from the L1 cache.
    if (source + CHUNK_WIDTH == first_col && 64 * lane < TEAM_SIZE * ROWS_PER_THREAD)
      prefetch_to_l1(POSITIONS + 64 * lane);
    apply_chunk(tile, &panel, source, first_col, end_col, memory, counters);
  }
  int positions[ROWS_PER_THREAD];
  init_positions(positions, &panel, lane);
  UNROLL
  for (int i = 0; i < ROWS_PER_THREAD; ++i)
    if (first_col > 0) positions[i] = POSITIONS[lane + i * TEAM_SIZE];
  NO_UNROLL
  for (int col = first_col; col < end_col; ++col)
    factor_column(tile, positions, &panel, col, end_col, memory, counters);
  UNROLL
  for (int i = 0; i < ROWS_PER_THREAD; ++i) POSITIONS[lane + i * TEAM_SIZE] = positions[i];
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (lane == 0) store_release(PUBLISHED_COUNT, end_col == panel.col_count ? 0 : end_col);
}
#else
GETRF_KERNEL {
  local team_memory all_memory[TEAM_COUNT];
  const uint team = (uint)get_local_id(0) / TEAM_SIZE;
  local team_memory* memory = all_memory + team;
  const int lane = get_team_lane(), entry = get_group_id(0) * TEAM_COUNT + team, width = args.a.k_extent;
  panel_view panel;
  INIT_PANEL(panel, min(entry, args.a.entry_count - 1));
  // A team without an entry only takes part in the barriers.
  if (TEAM_COUNT > 1 && entry >= args.a.entry_count) panel.row_count = panel.col_count = 0;
  scalar tile[ROWS_PER_THREAD][BLOCK_WIDTH];
  int positions[ROWS_PER_THREAD];
  init_positions(positions, &panel, lane);
  NO_UNROLL
  for (int first_col = 0; first_col < width; first_col += BLOCK_WIDTH) {
    const int end_col = min(first_col + BLOCK_WIDTH, panel.col_count);
    load_tile(tile, &panel, lane, first_col);
#if MAX_PANEL_WIDTH > BLOCK_WIDTH
    NO_UNROLL
    for (int source = 0; source < first_col; source += CHUNK_WIDTH)
      apply_chunk(tile, &panel, source, first_col, end_col, memory, counters);
#endif
    NO_UNROLL
    for (int col = first_col; col < min(first_col + BLOCK_WIDTH, width); ++col)
      factor_column(tile, positions, &panel, col, end_col, memory, counters);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
  NO_UNROLL
  for (int first_col = 0; first_col < width; first_col += BLOCK_WIDTH) {
    load_tile(tile, &panel, lane, first_col);
    barrier(CLK_GLOBAL_MEM_FENCE);
    UNROLL
    for (int i = 0; i < ROWS_PER_THREAD; ++i) {
      global stored_scalar* target = get_address(&panel, positions[i], first_col);
      const int store_count = positions[i] >= 0 ? width - first_col : 0;
      UNROLL
      for (int j = 0; j < BLOCK_WIDTH; ++j, target += get_col_stride(&panel))
        if (j < store_count) *target = tile[i][j];
    }
  }
}
#endif
#if 0
)CL" "#endif\n"
#endif
