#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/geqrf.cl"
#endif
// Left-looking QR factorization of matrices with up to ROWS_PER_THREAD GROUP_SIZE rows. Each block of columns
// takes the reflectors of the blocks before it, and is then factored in registers. If there is a stack, it
// gets a copy of each R.
// Defines: those of householder_block.cl.

// The reflector that zeroes `column` below row `col`, with its vector in `v`.
INLINE reflector compute_reflector(qr_panel* panel, const column_fragment column, int col,
                                   column_fragment v) {
  scalar sums[2];  // alpha, to which only one work-item contributes, and the sum of squares
  real scale = 1;
  bool repeats;
  NO_UNROLL
  do {
    real squares[2] = {0, 0};
    bool has_nonzero = false;
    sums[0] = -(scalar)0;  // adding -0 keeps the sign of a zero
    FOR_EACH_ROW(i) {
      if (is_on_diagonal(i, col)) sums[0] = column[i];
      v[i] = is_below_diagonal(i, col) ? column[i] * scale : 0;
      squares[i % 2] += get_squared_magnitude(v[i]);
      has_nonzero |= !is_zero(v[i]);
    }
    sums[0] *= scale;
    sums[1] = make_scalar(clamp_sum_of_squares(squares[0] + squares[1], has_nonzero));
    sum_over_group(&panel->sums, sums, 2);
    const real next_scale = choose_column_scale(sums[0], get_real_part(sums[1]));
    repeats = scale == 1 && next_scale != 1;
    if (repeats) scale = next_scale;
  } while (repeats);
  const reflector result = make_reflector(sums[0], get_real_part(sums[1]), scale);
  FOR_EACH_ROW(i)
  v[i] = is_on_diagonal(i, col) ? make_scalar(1) : multiply_add(v[i], result.factor, -(scalar)0);
  return result;
}

KERNEL(GROUP_SIZE) void geqrf(QR_PANEL_PARAMETERS) {
  local scalar sum_memory[SUM_MEMORY_SIZE];
  local int broadcast_word;
  qr_panel panel = {.sums = {sum_memory, 0}, .broadcast_word = &broadcast_word};
  init_panel(&panel, args, a, tau_data, stack, table, counters);
  const int col_count = args.a.k_extent, reflector_count = min(args.a.rows, col_count);
  NO_UNROLL
  for (int step = panel.first_step; step < panel.end_step; ++step) {
    const int first_col = step * BLOCK_WIDTH, end_col = min(first_col + BLOCK_WIDTH, col_count);
    column_fragment block[BLOCK_WIDTH];
    FOR_EACH_COL(j) {
      const int rows = first_col + j < end_col ? panel.rows : 0;
      FOR_EACH_ROW(i) block[j][i] = is_row_before(i, rows) ? *get_address(&panel, i, first_col + j) : 0;
    }
    NO_UNROLL
    for (int applied_count = 0; applied_count < step;) {
      const int finished_count = wait_for_steps(&panel, applied_count + 1, step);
      apply_stored_reflectors(&panel, applied_count * BLOCK_WIDTH,
                              min(finished_count * BLOCK_WIDTH, reflector_count), true, block);
      applied_count = finished_count;
    }
    // The columns shift left, so that the current one is always block[0].
    NO_UNROLL
    for (int col = first_col;; ++col) {
      column_fragment v;
      const reflector current = compute_reflector(&panel, block[0], col, v);
      if (get_local_id(0) == 0 && col < reflector_count) store_element(panel.tau, col, current.tau);
      FOR_EACH_ROW(i) {
        const scalar r = is_on_diagonal(i, col) ? make_scalar(current.beta) : block[0][i];
        const bool is_in_r = !is_below_diagonal(i, col);
        if (is_row_before(i, panel.rows)) *get_address(&panel, i, col) = is_in_r ? r : v[i];
        if (i * GROUP_SIZE < MAX_STACK_WIDTH && args.stack_offset >= 0 && is_row_before(i, col_count))
          get_stack_column(&panel, args, stack, col)[i * GROUP_SIZE] = is_in_r ? r : 0;
        FOR_EACH_COL(j) block[j][i] = j + 1 < BLOCK_WIDTH ? block[(j + 1) % BLOCK_WIDTH][i] : 0;
      }
      if (col + 1 == end_col) break;
      apply_reflector(&panel, v, conjugate_if(current.tau, true), block);
    }
    finish_step(&panel, step);
    copy_top_square(&panel, args, a, stack, first_col, end_col, true);
  }
}
#if 0
)CL" "#endif\n"
#endif
