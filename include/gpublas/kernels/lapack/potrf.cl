#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/potrf.cl"
#endif
// A work-group factors up to BLOCK_ORDER rows of one entry, STEP_WIDTH columns at a time. Its square of
// work-items keeps the trailing lower triangle in registers, distributed cyclically. Register elements above
// it or left of it are never stored.
//
// Defines: BLOCK_ORDER; THREADS_PER_SIDE, whose square is GROUP_SIZE.
#define ROWS_PER_THREAD (BLOCK_ORDER / THREADS_PER_SIDE)
#define STEP_WIDTH MIN(THREADS_PER_SIDE, SCALARS_PER_16_BYTES == 4 ? 8 : 4)
#define PITCH (STEP_WIDTH + SCALARS_PER_16_BYTES)

// Subtracts the products of the solved columns from the first `row_count` rows of `fragment`. A diagonal
// element is often far larger than its terms, and would round each of them, so the terms of fragment[i][i]
// are summed first.
INLINE void subtract_columns(scalar fragment[ROWS_PER_THREAD][ROWS_PER_THREAD],
                             local const scalar* row_factors, local const scalar* col_factors,
                             int row_count) {
  scalar diagonal_terms[ROWS_PER_THREAD];
  UNROLL
  for (int i = 0; i < ROWS_PER_THREAD; ++i)
    diagonal_terms[i] = -(scalar)0;  // adding -0 keeps the sign of a zero
  NO_UNROLL
  for (int k_index = 0; k_index < STEP_WIDTH; k_index += SCALARS_PER_16_BYTES) {
    scalar row_values[SCALARS_PER_16_BYTES], col_values[ROWS_PER_THREAD][SCALARS_PER_16_BYTES];
    UNROLL
    for (int i = 0; i < row_count; ++i) {
      read_local(row_values, row_factors + i * THREADS_PER_SIDE * PITCH + k_index, SCALARS_PER_16_BYTES);
      read_local(col_values[i], col_factors + i * THREADS_PER_SIDE * PITCH + k_index, SCALARS_PER_16_BYTES);
      UNROLL
      for (int j = 0; j < (i + 1) * SCALARS_PER_16_BYTES; ++j) {
        scalar* sum =
            j / SCALARS_PER_16_BYTES == i ? &diagonal_terms[i] : &fragment[i][j / SCALARS_PER_16_BYTES];
        *sum = multiply_add(
            -row_values[j % SCALARS_PER_16_BYTES],
            conjugate_if(col_values[j / SCALARS_PER_16_BYTES][j % SCALARS_PER_16_BYTES], true), *sum);
      }
    }
  }
  UNROLL
  for (int i = 0; i < row_count; ++i) fragment[i][i] += diagonal_terms[i];
}

POTRF_KERNEL {
  local uint4 memory[2 * BLOCK_ORDER * PITCH / SCALARS_PER_16_BYTES];
  local scalar *unsolved = (local scalar*)memory, *solved = unsolved + BLOCK_ORDER * PITCH;
  const uint thread_index = get_local_id(0);
  const int row = args.a.k_major ? thread_index / THREADS_PER_SIDE : thread_index % THREADS_PER_SIDE,
            col = args.a.k_major ? thread_index % THREADS_PER_SIDE : thread_index / THREADS_PER_SIDE;
  const int order = args.a.rows;
  const long row_stride = get_element_offset(args.a, args.a.k_major, 1, 0),
             col_stride = get_element_offset(args.a, args.a.k_major, 0, 1);
  info = get_entry_info(args, info, get_group_id(0));
  a += get_entry_offset(args.a, table, get_group_id(0));
  long failed_order = args.first_row == 0 ? 0 : *info;

  scalar fragment[ROWS_PER_THREAD][ROWS_PER_THREAD];
  UNROLL
  for (int index = 0; index < ROWS_PER_THREAD * ROWS_PER_THREAD; ++index) {
    const int i = index / ROWS_PER_THREAD, j = index % ROWS_PER_THREAD,
              matrix_row = row + i * THREADS_PER_SIDE, matrix_col = col + j * THREADS_PER_SIDE;
    if (j <= i)
      fragment[i][j] = widen_element(load_element_if(matrix_row < order && matrix_col <= matrix_row,
                                                     a + matrix_row * row_stride + matrix_col * col_stride));
  }
  NO_UNROLL
  for (int first_col = 0; first_col < order; first_col += STEP_WIDTH) {
    const int first_thread_col = (uint)first_col % THREADS_PER_SIDE, origin = first_col - first_thread_col;
    if (col >= first_thread_col && col < first_thread_col + STEP_WIDTH) {
      UNROLL
      for (int i = 0; i < ROWS_PER_THREAD; ++i)
        unsolved[(row + i * THREADS_PER_SIDE) * PITCH + col - first_thread_col] = fragment[i][0];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (thread_index < BLOCK_ORDER) {
      const int matrix_row = origin + thread_index;
      scalar x[STEP_WIDTH];
      read_local(x, unsolved + thread_index * PITCH, STEP_WIDTH);
      const int positive_count =
          factor_row(x, STEP_WIDTH, unsolved + first_thread_col * PITCH, PITCH, matrix_row - first_col);
      write_local(solved + thread_index * PITCH, x, STEP_WIDTH);
      const int store_count =
          failed_order == 0 && matrix_row < order ? min(positive_count, matrix_row - first_col + 1) : 0;
      UNROLL
      for (int j = 0; j < STEP_WIDTH; ++j)
        if (j < store_count)
          write_full_packet(a + matrix_row * row_stride + (first_col + j) * col_stride, x[j]);
      if (failed_order == 0 && positive_count < min(order - first_col, STEP_WIDTH))
        failed_order = args.first_row + first_col + positive_count + 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (order - origin > BLOCK_ORDER / 2) {
      subtract_columns(fragment, solved + row * PITCH, solved + col * PITCH, ROWS_PER_THREAD);
    } else {
      subtract_columns(fragment, solved + row * PITCH, solved + col * PITCH, ROWS_PER_THREAD / 2);
    }
    UNROLL
    for (int index = 0; index < ROWS_PER_THREAD * ROWS_PER_THREAD;
         ++index) {  // shifts out a finished block of columns
      const int i = index / ROWS_PER_THREAD, j = index % ROWS_PER_THREAD;
      if (j >= 1 && j <= i && first_thread_col + STEP_WIDTH == THREADS_PER_SIDE)
        fragment[i - 1][j - 1] = fragment[i][j];
    }
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (thread_index == 0) *info = failed_order;
}
#if 0
)CL" "#endif\n"
#endif
