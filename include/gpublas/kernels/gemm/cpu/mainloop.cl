#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/cpu/mainloop.cl"
#endif
// The GEMM mainloop for CPUs. Each work-item is a thread with its own cache blocks in the workspace. It packs
// block_k of B into panels that stay in L2, and multiplies each by ITEM_M rows of A, which stay in L1. The
// microkernel's vectors are the epilogue's packets.
//
// Defines: ITEM_M, ITEM_N (the microtile), A_ACCESS_MODE, B_ACCESS_MODE. PACKET_BATCH equals ITEM_M.

// Whether the microkernel reads A directly, without packing.
#define READS_A_DIRECTLY (IN_BYTES >= 4 && A_ACCESS_MODE == PLAIN && args.a.k_major)

// Computes the microtile at (row, col) of the work tile over [k_index, k_index + k_extent). `saved_sums`
// holds its accumulators between blocks of k, and the last block applies the epilogue.
INLINE void update_microtile(const gemm_args args, const work_tile work, const epilogue_params params,
                             int row, int col, global const real* a_rows[ITEM_M],
                             global const packet* b_panel, int k_index, int k_extent,
                             global packet* saved_sums) {
  const int2 k_range = clamp(get_nonzero_k_range(args, work, work.row + row, ITEM_M, work.col + col, ITEM_N),
                             work.k_begin, work.k_end) -
                       k_index;
  if (has_triangular_input(args) && (k_range.y <= 0 || k_range.x >= k_extent)) return;
  const int packet_count = min((params.col_end - col + PACKET_SIZE - 1) / PACKET_SIZE, VECTORS);
  packet products[VECTORS][ITEM_M];
  multiply_panel(products, a_rows, b_panel,
                 (int2)(has_triangular_input(args) ? max(k_range.x, 0) : 0, min(k_range.y, k_extent)),
                 packet_count, (int2)(args.a.conjugate, args.b.conjugate));
  NO_UNROLL
  for (int j = 0; j < packet_count; ++j) {
    packet sums[ITEM_M];
    UNROLL
    for (int i = 0; i < ITEM_M; ++i)
      sums[i] = k_range.x >= 0 ? products[j][i] : products[j][i] + saved_sums[j * ITEM_M + i];
    if (k_range.y <= k_extent) {
      apply_epilogue(params, row, col + j * PACKET_SIZE, 1, ITEM_M, sums);
    } else {
      UNROLL
      for (int i = 0; i < ITEM_M; ++i) saved_sums[j * ITEM_M + i] = sums[i];
    }
  }
}

// The range of the work tile's columns in which its rows [row, row + row_count) are stored and have terms in
// [k_index, k_index + k_extent).
INLINE int2 get_active_col_range(const gemm_args args, const work_tile work, const epilogue_params params,
                                 int row, int row_count, int k_index, int k_extent) {
  const int2 k_range = get_nonzero_k_range(args, work, work.row + row, row_count, work.col, params.col_end);
  if (has_triangular_input(args) && (k_range.y <= k_index || k_range.x >= k_index + k_extent)) return 0;
  return clamp(get_stored_col_range(args, work, work.row + row, row_count) - work.col, 0, params.col_end);
}

KERNEL(1) void gemm(GEMM_PARAMETERS) {
  const int a_pitch = args.block_k + PACKET_SIZE;  // with a power of two, the rows would share cache sets
  const long b_size = (long)args.tile_n * args.block_k, a_size = (long)args.block_m * a_pitch;
  const long saved_size = args.k > args.block_k ? (long)args.tile_m * args.tile_n : 0;
  global scalar* b_block =
      (global scalar*)(workspace + args.scratch_offset) + get_group_id(0) * (b_size + a_size + saved_size);
  global scalar* a_block = b_block + b_size;
  global scalar* saved_sums = a_block + a_size;

  // Scheduling is dynamic, since cores differ in speed and run other processes.
  uint work_index;
  while ((work_index = atomic_inc(counters)) < get_work_tile_count(args)) {
    const work_tile work = get_work_tile(args, work_index);
    DECLARE_EPILOGUE_PARAMS(params, work);
    const gemm_inputs inputs = GET_ENTRY_INPUTS(work.entry);
    const operand a_operand = OPERAND_INITIALIZER(args, inputs, false),
                  b_operand = OPERAND_INITIALIZER(args, inputs, true);
    const int2 stored_cols = get_stored_col_range(args, work, work.row, params.row_end) - work.col;
    if (stored_cols.y <= 0 || stored_cols.x >= params.col_end) continue;
    int k_index = work.k_begin;
    do {
      const int k_extent = min(args.block_k, work.k_end - k_index);
      pack(b_block, args.block_k, B_ACCESS_MODE, &b_operand, work.col, k_index, params.col_end, k_extent,
           true);
      for (int block_row = 0; block_row < params.row_end; block_row += args.block_m) {
        const int row_count = min(args.block_m, params.row_end - block_row);
        const int2 block_cols =
            get_active_col_range(args, work, params, block_row, row_count, k_index, k_extent);
        if (block_cols.x >= block_cols.y) continue;
        if (!READS_A_DIRECTLY)
          pack(a_block, a_pitch, A_ACCESS_MODE, &a_operand, work.row + block_row, k_index, row_count,
               k_extent, false);
        for (int row = 0; row < row_count; row += ITEM_M) {
          global const real* a_rows[ITEM_M];
          UNROLL
          for (int i = 0; i < ITEM_M; ++i) {
            const int clamped_row = min(row + i, row_count - 1);
            a_rows[i] = READS_A_DIRECTLY ? (global const real*)inputs.a +
                                               get_element_offset(args.a, true,
                                                                  work.row + block_row + clamped_row, k_index)
                                         : (global const real*)(a_block + clamped_row * a_pitch);
          }
          const int2 cols =
              get_active_col_range(args, work, params, block_row + row, ITEM_M, k_index, k_extent);
          for (int col = cols.x / ITEM_N * ITEM_N; col < cols.y && cols.x < cols.y; col += ITEM_N)
            update_microtile(
                args, work, params, block_row + row, col, a_rows,
                (global const packet*)(b_block + col * args.block_k), k_index, k_extent,
                (global packet*)(saved_sums + (long)(block_row + row) * args.tile_n + col * ITEM_M));
        }
      }
      k_index += k_extent;
    } while (k_index < work.k_end);
  }
  // The last work-item to leave resets the counter for the next launch.
  if (work_index == get_work_tile_count(args) + get_num_groups(0) - 1) atomic_xchg(counters, 0);
}
#if 0
)CL" "#endif\n"
#endif
