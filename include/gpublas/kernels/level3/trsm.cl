#ifdef __cplusplus
R"CL(#if 1
#line 4 "level3/trsm.cl"
#endif
// Substitution on a GPU, in up to BLOCK_COUNT blocks of BLOCK_SIZE unknowns. A work-group keeps PANEL_WIDTH
// right-hand sides in registers. For each block, PANEL_WIDTH work-items solve one right-hand side each, and
// then all work-items subtract that block from the later ones. Unknowns are indexed in the order of their
// solution, so the matrix is lower triangular.
//
// Defines: GROUP_SIZE, BLOCK_SIZE, BLOCK_COUNT, PANEL_WIDTH.
#define THREADS_PER_ROW (GROUP_SIZE / BLOCK_SIZE)  // of a block
#define RHS_PER_THREAD (PANEL_WIDTH / THREADS_PER_ROW)
#define LOADS_PER_THREAD (BLOCK_SIZE / THREADS_PER_ROW)
#define A_PITCH (BLOCK_SIZE + SCALARS_PER_16_BYTES)
#define X_PITCH (PANEL_WIDTH + SCALARS_PER_16_BYTES)

// The addressing of a matrix, in real components. A stride is negative if its dimension is reversed.
typedef struct {
  long offset, row_stride, col_stride;
} matrix_strides;

INLINE matrix_strides make_matrix_strides(const matrix_args matrix, global const long* table, int entry,
                                          bool reverses_rows, bool reverses_cols) {
  const long row_stride = (matrix.k_major ? matrix.ld : 1) * COMPONENT_COUNT,
             col_stride = (matrix.k_major ? 1 : matrix.ld) * COMPONENT_COUNT;
  const matrix_strides result = {
      get_entry_offset(matrix, table, entry) + (reverses_rows ? (matrix.rows - 1) * row_stride : 0) +
          (reverses_cols ? (matrix.k_extent - 1) * col_stride : 0),
      reverses_rows ? -row_stride : row_stride, reverses_cols ? -col_stride : col_stride};
  return result;
}

// Issues a work-item's loads of BLOCK_SIZE columns, from their diagonal down. In each block it loads the
// (column, row) `coord` and every `step` from there. `origin` is the first diagonal element, and `row_count`
// rows remain.
INLINE void load_block_column(element fragment[BLOCK_COUNT][LOADS_PER_THREAD],
                              global const input_storage_t* origin, const matrix_strides strides,
                              int row_count, int2 coord, int2 step) {
  UNROLL
  for (int i = 0; i < LOADS_PER_THREAD; ++i, coord += step) {
    global const input_storage_t* source =
        origin + coord.y * strides.row_stride + coord.x * strides.col_stride;
    UNROLL
    for (int block_index = 0; block_index < BLOCK_COUNT;
         ++block_index, source += BLOCK_SIZE * strides.row_stride)
      fragment[block_index][i] = load_element_if(
          block_index * BLOCK_SIZE < row_count - coord.y && (block_index > 0 || coord.y > coord.x), source);
  }
}

// Solves one right-hand side of a block in place. The fast path multiplies by `reciprocals`. If a result is
// not finite, the fallback solves the column again with divisions.
INLINE void substitute_column(local scalar* column, local const scalar* block, local const scalar* diagonal,
                              local const scalar* reciprocals, int unknown_count) {
  scalar x[BLOCK_SIZE], nonfinite_flag = 0;
  UNROLL
  for (int i = 0; i < BLOCK_SIZE; ++i) x[i] = column[i * X_PITCH];
  UNROLL
  for (int first = 0; first < BLOCK_SIZE; first += SCALARS_PER_16_BYTES) {
    scalar pivots[SCALARS_PER_16_BYTES], reciprocal[SCALARS_PER_16_BYTES], row[SCALARS_PER_16_BYTES];
    read_local(pivots, diagonal + first, SCALARS_PER_16_BYTES);
    read_local(reciprocal, reciprocals + first, SCALARS_PER_16_BYTES);
    UNROLL
    for (int i = first; i < BLOCK_SIZE; ++i) {
      if (i > first) read_local(row, block + i * A_PITCH + first, SCALARS_PER_16_BYTES);
      UNROLL
      for (int lane = 0; lane < SCALARS_PER_16_BYTES; ++lane)
        if (first + lane < i) x[i] = multiply_add(-row[lane], x[first + lane], x[i]);
      if (i < first + SCALARS_PER_16_BYTES) {
        x[i] = divide_by_reciprocal(x[i], pivots[i % SCALARS_PER_16_BYTES],
                                    reciprocal[i % SCALARS_PER_16_BYTES]);
        nonfinite_flag += x[i] * 0;
      }
    }
  }
  if (is_zero(nonfinite_flag)) {
    UNROLL
    for (int i = 0; i < BLOCK_SIZE; ++i) column[i * X_PITCH] = x[i];
    return;
  }
  NO_UNROLL
  for (int i = 0; i < unknown_count; ++i) {
    scalar sum = column[i * X_PITCH];
    NO_UNROLL
    for (int j = 0; j < i; ++j) sum = multiply_add(-block[i * A_PITCH + j], column[j * X_PITCH], sum);
    column[i * X_PITCH] = divide(sum, diagonal[i]);
  }
}

// Subtracts the block `solved` from at least the next `later_block_count` blocks of `residuals`, and shifts
// all blocks up by one. A branch for each block would keep their loads from overlapping.
#define BLOCKS_PER_BRANCH MIN(BLOCK_COUNT, 4)
INLINE void subtract_block(scalar residuals[BLOCK_COUNT][RHS_PER_THREAD], local const scalar* block_column,
                           local const scalar* solved, int later_block_count) {
  UNROLL
  for (int first_block = 0; first_block < BLOCK_COUNT; first_block += BLOCKS_PER_BRANCH) {
    if (first_block > later_block_count || later_block_count == 0) break;
#pragma unroll 4
    for (int k_index = 0; k_index < BLOCK_SIZE; k_index += SCALARS_PER_16_BYTES) {
      scalar unknowns[SCALARS_PER_16_BYTES][RHS_PER_THREAD];
      UNROLL
      for (int lane = 0; lane < SCALARS_PER_16_BYTES; ++lane)
        read_local(unknowns[lane], solved + (k_index + lane) * X_PITCH, RHS_PER_THREAD);
      UNROLL
      for (int block_index = MAX(first_block, 1); block_index < first_block + BLOCKS_PER_BRANCH;
           ++block_index) {
        scalar row[SCALARS_PER_16_BYTES];
        read_local(row, block_column + block_index * BLOCK_SIZE * A_PITCH + k_index, SCALARS_PER_16_BYTES);
        UNROLL
        for (int i = 0; i < SCALARS_PER_16_BYTES * RHS_PER_THREAD; ++i)
          residuals[block_index][i % RHS_PER_THREAD] =
              multiply_add(-row[i / RHS_PER_THREAD], unknowns[i / RHS_PER_THREAD][i % RHS_PER_THREAD],
                           residuals[block_index][i % RHS_PER_THREAD]);
      }
    }
  }
  UNROLL
  for (int i = RHS_PER_THREAD; i < BLOCK_COUNT * RHS_PER_THREAD; ++i)
    residuals[i / RHS_PER_THREAD - 1][i % RHS_PER_THREAD] = residuals[i / RHS_PER_THREAD][i % RHS_PER_THREAD];
}

TRSM_KERNEL {
  local uint4
      memory[(BLOCK_COUNT * BLOCK_SIZE * (A_PITCH + 2) + BLOCK_SIZE * X_PITCH) / SCALARS_PER_16_BYTES];
  local scalar *block_column = (local scalar*)memory,
               *diagonal = block_column + BLOCK_COUNT * BLOCK_SIZE * A_PITCH;
  local scalar *reciprocals = diagonal + BLOCK_COUNT * BLOCK_SIZE,
               *solved = reciprocals + BLOCK_COUNT * BLOCK_SIZE;
  const uint thread_index = get_local_id(0), row = thread_index / THREADS_PER_ROW,
             col = thread_index % THREADS_PER_ROW * RHS_PER_THREAD;
  const uint group_index = get_group_id(0),
             entry = args.panel_count == 1 ? group_index : group_index / args.panel_count;
  const int order = args.a.rows, first_rhs = (group_index - entry * args.panel_count) * PANEL_WIDTH,
            rhs_count = args.x.rows - first_rhs;
  const matrix_strides a_strides =
      make_matrix_strides(args.a, table, entry, is_back_substitution(args), is_back_substitution(args));
  const matrix_strides x_strides =
      make_matrix_strides(args.x, table, entry, false, is_back_substitution(args));
  const scalar alpha = COEFFICIENT(alpha, entry);
  a += a_strides.offset;
  x += x_strides.offset + first_rhs * x_strides.row_stride;
  // Adjacent work-items load A, and store X, along the contiguous dimension.
  const int2 thread_coord = (int2)(thread_index % THREADS_PER_ROW, row),
             load_coord = args.a.k_major ? thread_coord : thread_coord.yx,
             load_step = args.a.k_major ? (int2)(THREADS_PER_ROW, 0) : (int2)(0, THREADS_PER_ROW);
  const int2 store_coord = args.x.k_major ? (int2)(thread_index / BLOCK_SIZE, thread_index % BLOCK_SIZE)
                                          : (int2)(thread_index % PANEL_WIDTH, thread_index / PANEL_WIDTH),
             store_step =
                 args.x.k_major ? (int2)(GROUP_SIZE / BLOCK_SIZE, 0) : (int2)(0, GROUP_SIZE / PANEL_WIDTH);

  element a_fragment[BLOCK_COUNT][LOADS_PER_THREAD], rhs_fragment[BLOCK_COUNT][RHS_PER_THREAD];
  load_block_column(a_fragment, a, a_strides, order, load_coord, load_step);
  UNROLL
  for (int i = 0; i < RHS_PER_THREAD; ++i) {
    global const input_storage_t* source = x + row * x_strides.col_stride + (col + i) * x_strides.row_stride;
    UNROLL
    for (int block_index = 0; block_index < BLOCK_COUNT;
         ++block_index, source += BLOCK_SIZE * x_strides.col_stride)
      rhs_fragment[block_index][i] =
          load_element_if(block_index * BLOCK_SIZE < order - (int)row && (int)col + i < rhs_count, source);
  }
  NO_UNROLL
  for (int i = thread_index; i < BLOCK_COUNT * BLOCK_SIZE; i += GROUP_SIZE) {
    const bool is_stored = i < order && !args.a.unit;
    const scalar pivot =
        widen_element(load_element_if(is_stored, a + i * (a_strides.row_stride + a_strides.col_stride)));
    diagonal[i] = is_stored ? conjugate_if(pivot, args.a.conjugate) : make_scalar(1);
    reciprocals[i] = compute_safe_reciprocal(diagonal[i]);
  }
  scalar residuals[BLOCK_COUNT][RHS_PER_THREAD];
  UNROLL
  for (int i = 0; i < BLOCK_COUNT * RHS_PER_THREAD; ++i)
    residuals[i / RHS_PER_THREAD][i % RHS_PER_THREAD] =
        multiply(args.applies_alpha ? alpha : make_scalar(1),
                 widen_element(rhs_fragment[i / RHS_PER_THREAD][i % RHS_PER_THREAD]));

  NO_UNROLL
  for (int block_start = 0; block_start < (BLOCK_COUNT == 1 ? 1 : order); block_start += BLOCK_SIZE) {
    UNROLL
    for (int i = 0; i < LOADS_PER_THREAD; ++i) {
      const int2 coord = load_coord + i * load_step;
      local scalar* target = block_column + coord.y * A_PITCH + coord.x;
      UNROLL
      for (int block_index = 0; block_index < BLOCK_COUNT; ++block_index)
        target[block_index * BLOCK_SIZE * A_PITCH] =
            conjugate_if(widen_element(a_fragment[block_index][i]), args.a.conjugate);
    }
    write_local(solved + row * X_PITCH + col, residuals[0], RHS_PER_THREAD);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    // Only after the barrier, or the stores above would wait for these loads too.
    a += BLOCK_SIZE * (a_strides.row_stride + a_strides.col_stride);
    if (BLOCK_COUNT > 1)
      load_block_column(a_fragment, a, a_strides, order - block_start - BLOCK_SIZE, load_coord, load_step);
    if (thread_index < PANEL_WIDTH)
      substitute_column(solved + thread_index, block_column, diagonal + block_start,
                        reciprocals + block_start, min(order - block_start, BLOCK_SIZE));
    barrier(CLK_LOCAL_MEM_FENCE);
    scalar results[RHS_PER_THREAD];
    UNROLL
    for (int i = 0; i < RHS_PER_THREAD; ++i) {
      const int2 coord = store_coord + i * store_step;
      results[i] = is_zero(alpha) ? 0 : solved[coord.y * X_PITCH + coord.x];
    }
    global output_storage_t* target =
        x + (block_start + store_coord.y) * x_strides.col_stride + store_coord.x * x_strides.row_stride;
    UNROLL
    for (int i = 0; i < RHS_PER_THREAD;
         ++i, target += store_step.y * x_strides.col_stride + store_step.x * x_strides.row_stride) {
      const int2 coord = store_coord + i * store_step;
      if (block_start + coord.y < order && coord.x < rhs_count) write_full_packet(target, results[i]);
    }
    subtract_block(residuals, block_column + row * A_PITCH, solved + col,
                   (order - block_start - 1) / BLOCK_SIZE);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
#if 0
)CL" "#endif\n"
#endif
