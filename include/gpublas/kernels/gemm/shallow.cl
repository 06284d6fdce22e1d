#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/shallow.cl"
#endif
// The GEMM mainloop for small k on any GPU, where the stores to C dominate. Accumulators go directly from
// registers to C in aligned packets, whatever C's own alignment. Rows that are congruent modulo
// ROW_CLASS_COUNT have the same misalignment, so each class has its own THREADS_PER_ROW work-items, which
// shift their columns left by that amount.
//
// Defines: TILE_M, TILE_N, TILE_K, ITEM_M (rows per work-item), A_K_MAJOR, B_K_MAJOR.
#define ROW_CLASS_COUNT 4
#define THREADS_PER_ROW (TILE_N / PACKET_SIZE)
#define GROUP_SIZE (ROW_CLASS_COUNT * THREADS_PER_ROW)

// For each k index, local memory holds A's rows sorted by class, and B's columns sorted by their lane in a
// packet. B starts one packet before the tile, so `shifted_col` is the column plus PACKET_SIZE.
#define A_LOCAL_PITCH (TILE_M + 4)
#define B_LOCAL_PITCH (PACKET_SIZE * (THREADS_PER_ROW + 1) + 1)
INLINE int get_a_local_index(uint row) { return row % ROW_CLASS_COUNT * ITEM_M + row / ROW_CLASS_COUNT; }
INLINE int get_b_local_index(uint shifted_col) {
  return shifted_col % PACKET_SIZE * (THREADS_PER_ROW + 1) + shifted_col / PACKET_SIZE;
}

// Copies the rows [first_row, first_row + row_count) of the block at (block_row, block_k) of `matrix` to
// local memory. Rows outside the operand are not written, since their accumulators are never stored.
INLINE void copy_rows_to_local(local scalar* block, const matrix_args matrix,
                               global const input_storage_t* data, bool is_b, int block_row, int first_row,
                               int row_count, int block_k, int k_extent) {
  const bool k_major = is_b ? B_K_MAJOR : A_K_MAJOR;
  const uint thread = get_local_id(0), inner_extent = k_major ? TILE_K : row_count,
             outer_step = GROUP_SIZE / inner_extent;
  const int row = first_row + (k_major ? thread / inner_extent : thread % inner_extent),
            k_offset = k_major ? thread % inner_extent : thread / inner_extent;
  const int row_end =
      block_row + first_row < 0 ? first_row : min(first_row + row_count, matrix.rows - block_row);
  const int outer_extent =
      k_major ? (k_offset < k_extent ? row_end - row : 0) : (row < row_end ? k_extent - k_offset : 0);
  global const input_storage_t* source =
      data + get_element_offset(matrix, k_major, block_row + row, block_k + k_offset);
  input_storage_t fragment[MAX(TILE_M, TILE_N) * TILE_K / GROUP_SIZE][COMPONENT_COUNT];
  UNROLL
  for (int i = 0; i * GROUP_SIZE < row_count * TILE_K;
       ++i, source += outer_step * matrix.ld * COMPONENT_COUNT) {
    UNROLL
    for (int j = 0; j < COMPONENT_COUNT; ++j)
      fragment[i][j] = i * (int)outer_step < outer_extent ? source[j] : 0;
  }
  UNROLL
  for (int i = 0; i * GROUP_SIZE < row_count * TILE_K; ++i) {
    scalar value;
    UNROLL
    for (int j = 0; j < COMPONENT_COUNT; ++j) ((real*)&value)[j] = widen_input(fragment[i][j]);
    const int local_row = row + (k_major ? i * outer_step : 0),
              local_k = k_offset + (k_major ? 0 : i * outer_step);
    if (i * (int)outer_step < outer_extent)
      block[is_b ? local_k * B_LOCAL_PITCH + get_b_local_index(local_row + PACKET_SIZE)
                 : local_k * A_LOCAL_PITCH + get_a_local_index(local_row)] =
          conjugate_if(value, matrix.conjugate);
  }
}

KERNEL(GROUP_SIZE) void gemm(GEMM_PARAMETERS) {
  local uint4 a_memory[TILE_K * A_LOCAL_PITCH / SCALARS_PER_16_BYTES];
  local scalar b_block[TILE_K * B_LOCAL_PITCH];
  local scalar* a_block = (local scalar*)a_memory;
  const work_tile work = get_work_tile(args, get_group_id(0));
  const int2 stored_cols = get_stored_col_range(args, work, work.row, TILE_M);
  const int k_end =
      C_TRIANGLE && (work.col + TILE_N <= stored_cols.x || work.col - PACKET_SIZE >= stored_cols.y) ? 0
                                                                                                    : work.k;
  DECLARE_EPILOGUE_PARAMS(params, work);
  const uint packet_index = (uint)get_local_id(0) % THREADS_PER_ROW,
             row_class = (uint)get_local_id(0) / THREADS_PER_ROW;
  const uint misalignment = (uint)(size_t)(params.c + row_class * params.ld) /
                            (uint)(sizeof(output_storage_t) * COMPONENT_COUNT) % PACKET_SIZE;
  const int col = packet_index * PACKET_SIZE - misalignment;
  a += get_entry_offset(args.a, table, work.entry);
  b += get_entry_offset(args.b, table, work.entry);

  packet accumulators[ITEM_M];
  UNROLL
  for (int i = 0; i < ITEM_M; ++i) accumulators[i] = 0;
  NO_UNROLL
  for (int k_index = 0; k_index < k_end; k_index += TILE_K) {
    const int k_extent = min(TILE_K, work.k - k_index);
    barrier(CLK_LOCAL_MEM_FENCE);  // redundant in the first iteration, but a condition here crashes PoCL 7
    copy_rows_to_local(a_block, args.a, a, false, work.row, 0, TILE_M, k_index, k_extent);
    copy_rows_to_local(b_block, args.b, b, true, work.col, -PACKET_SIZE, PACKET_SIZE, k_index, k_extent);
    copy_rows_to_local(b_block, args.b, b, true, work.col, 0, TILE_N, k_index, k_extent);
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 2
    for (int k_offset = 0; k_offset < k_extent; ++k_offset) {
      scalar a_fragment[ITEM_M];
      read_local(a_fragment, a_block + k_offset * A_LOCAL_PITCH + row_class * ITEM_M, ITEM_M);
      UNROLL
      for (int lane = 0; lane < PACKET_SIZE; ++lane) {
        const scalar b_value =
            b_block[k_offset * B_LOCAL_PITCH + get_b_local_index(col + lane + PACKET_SIZE)];
        UNROLL
        for (int i = 0; i < ITEM_M; ++i) {
          scalar* accumulator = (scalar*)&accumulators[i] + lane;
          *accumulator = multiply_add(a_fragment[i], b_value, *accumulator);
        }
      }
    }
  }
  UNROLL
  for (int i = 0; i < ITEM_M; i += PACKET_BATCH)
    apply_epilogue(params, row_class + i * ROW_CLASS_COUNT, col, ROW_CLASS_COUNT, PACKET_BATCH,
                   accumulators + i);
}
#if 0
)CL" "#endif\n"
#endif
