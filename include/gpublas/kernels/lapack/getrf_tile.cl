#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/getrf_tile.cl"
#endif
// Elimination on a tile of BLOCK_WIDTH columns in registers. A work-item holds ROWS_PER_THREAD rows of it,
// TEAM_SIZE apart. Each step shifts the tile left, so the pivot column is always column 0. A pivot row goes
// to global memory at once, and its registers hold meaningless values from then on.
//
// Defines: TEAM_SIZE, ROWS_PER_THREAD, BLOCK_WIDTH.
#define TILE_PARAMETER scalar tile[ROWS_PER_THREAD][BLOCK_WIDTH]
#define ROW_VECTOR_COUNT ((BLOCK_WIDTH + SCALARS_PER_16_BYTES - 1) / SCALARS_PER_16_BYTES)

// One row of the tile in local memory.
typedef struct {
  uint4 elements[ROW_VECTOR_COUNT];
} local_row;

INLINE local scalar* get_elements(local local_row* row) { return (local scalar*)row->elements; }

// Loads the work-item's rows from `source` down. Those from `row_count` on are zeros.
INLINE void load_column(scalar column[ROWS_PER_THREAD], const panel_view* panel,
                        global const stored_scalar* source, int row_count) {
  UNROLL
  for (int i = 0; i < ROWS_PER_THREAD; ++i) {
    column[i] = 0;
    if (i * TEAM_SIZE < row_count) column[i] = source[i * TEAM_SIZE * get_row_stride(panel)];
  }
}

// `first_row` is that of the work-item. The panel's last column is repeated to fill the tile.
INLINE void load_tile(TILE_PARAMETER, const panel_view* panel, int first_row, int first_col) {
  global const stored_scalar* source = get_address(panel, first_row, first_col);
  UNROLL
  for (int j = 0; j < BLOCK_WIDTH; ++j) {
    scalar column[ROWS_PER_THREAD];
    load_column(column, panel, source, panel->row_count - first_row);
    if (j + 1 < panel->col_count - first_col) source += get_col_stride(panel);
    UNROLL
    for (int i = 0; i < ROWS_PER_THREAD; ++i) tile[i][j] = column[i];
  }
}

INLINE void init_positions(int positions[ROWS_PER_THREAD], const panel_view* panel, int first_row) {
  UNROLL
  for (int i = 0; i < ROWS_PER_THREAD; ++i)
    positions[i] = first_row + i * TEAM_SIZE < panel->row_count ? first_row + i * TEAM_SIZE : -1;
}

// The team's best candidate in column 0 of the tile, which is column `col` of the panel.
INLINE pivot_candidate find_tile_pivot(TILE_PARAMETER, const int positions[ROWS_PER_THREAD], int col,
                                       local pivot_candidate* candidates) {
  pivot_candidate own = make_candidate(tile[0][0], positions[0], col);
  UNROLL
  for (int i = 1; i < ROWS_PER_THREAD; ++i)
    own = choose_candidate(own, make_candidate(tile[i][0], positions[i], col));
  return reduce_candidates(own, candidates);
}

// The work-item that holds the row at `position` copies it to `target`, and its original index to
// `row_index`.
INLINE void share_row(TILE_PARAMETER, const int positions[ROWS_PER_THREAD], int position, int first_row,
                      local local_row* target, local int* row_index) {
  UNROLL
  for (int i = 0; i < ROWS_PER_THREAD; ++i)
    if (positions[i] == position) {
      write_local(get_elements(target), tile[i], BLOCK_WIDTH);
      *row_index = first_row + i * TEAM_SIZE;
    }
}

// Stores the elements of U in `source` to the columns from `first_col` up to `end_col`.
INLINE void store_pivot_row(const panel_view* panel, local local_row* source, int row, int first_col,
                            int end_col) {
  UNROLL
  for (int first = 0; first < BLOCK_WIDTH; first += TEAM_SIZE) {
    const int j = first + get_team_lane();
    if (j < end_col - first_col) *get_address(panel, row, first_col + j) = get_elements(source)[j];
  }
}

// Applies the interchange of step `col` to `positions`, and computes and stores that column of L.
INLINE void compute_multipliers(scalar multipliers[ROWS_PER_THREAD], TILE_PARAMETER,
                                int positions[ROWS_PER_THREAD], const panel_view* panel, int first_row,
                                int col, int pivot_position, scalar pivot) {
  const pivot_inverse inverse = invert_pivot(pivot);
  global stored_scalar* target = get_address(panel, first_row, col);
  UNROLL
  for (int i = 0; i < ROWS_PER_THREAD; ++i) {
    positions[i] = interchange_position(positions[i], col, pivot_position);
    multipliers[i] = divide_by_pivot(tile[i][0], inverse);
    if (positions[i] > col) target[i * TEAM_SIZE * get_row_stride(panel)] = multipliers[i];
  }
}

// Subtracts multiples of `pivot_row` from the tile's columns from `begin` up to `end`, and moves them left by
// `shift`. All three are constants.
INLINE void eliminate_columns(TILE_PARAMETER, const scalar multipliers[ROWS_PER_THREAD],
                              local local_row* pivot_row, int begin, int end, int shift) {
  UNROLL
  for (int first = 0; first < BLOCK_WIDTH; first += SCALARS_PER_16_BYTES) {
    scalar factors[SCALARS_PER_16_BYTES];
    read_local(factors, get_elements(pivot_row) + first, MIN(BLOCK_WIDTH, SCALARS_PER_16_BYTES));
    UNROLL
    for (int index = 0; index < SCALARS_PER_16_BYTES * ROWS_PER_THREAD; ++index) {
      const int i = index % ROWS_PER_THREAD, j = first + index / ROWS_PER_THREAD;
      if (j >= begin && j < end)
        tile[i][j - shift] = multiply_add(-multipliers[i], factors[j - first], tile[i][j]);
    }
  }
}
#if 0
)CL" "#endif\n"
#endif
