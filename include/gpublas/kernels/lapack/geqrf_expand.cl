#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/geqrf_expand.cl"
#endif
// The downward pass of TSQR: replaces the reflectors of each entry with Q (S, 0)^T, where S is the entry's
// square in the factored stack. S is upper triangular, so a column depends only on the reflectors up to its
// own, and blocks are overwritten from the last to the first. Defines: those of householder_block.cl.
KERNEL(GROUP_SIZE) void geqrf_expand(QR_PANEL_PARAMETERS) {
  local scalar sum_memory[SUM_MEMORY_SIZE];
  local int broadcast_word;
  qr_panel panel = {.sums = {sum_memory, 0}, .broadcast_word = &broadcast_word};
  init_panel(&panel, args, a, tau_data, stack, table, counters);
  NO_UNROLL
  for (int step = panel.first_step; step < panel.end_step; ++step) {
    const int first_col = (panel.block_count - 1 - step) * BLOCK_WIDTH,
              end_col = min(first_col + BLOCK_WIDTH, args.a.k_extent);
    column_fragment block[BLOCK_WIDTH];
    FOR_EACH_COL(j) {
      const int col = first_col + j;
      FOR_EACH_ROW(i) {
        block[j][i] = 0;
        if (i * GROUP_SIZE < MAX_STACK_WIDTH && col < end_col && is_row_before(i, col + 1))
          block[j][i] = get_stack_column(&panel, args, stack, col)[i * GROUP_SIZE];
      }
    }
    apply_stored_reflectors(&panel, 0, end_col, false, block);
    wait_for_steps(&panel, step, step);
    FOR_EACH_COL(j) {
      const int rows = first_col + j < end_col ? panel.rows : 0;
      FOR_EACH_ROW(i) {
        if (is_row_before(i, rows)) *get_address(&panel, i, first_col + j) = block[j][i];
      }
    }
    finish_step(&panel, step);
    copy_top_square(&panel, args, a, stack, first_col, end_col, false);
  }
}
#if 0
)CL" "#endif\n"
#endif
