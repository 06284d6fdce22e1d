#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/presplit_blocks.cl"
#endif
// The layout of the presplit operands in the workspace, and the steps that all presplit kernels share. Each
// block is stored as a pipeline stage holds it, followed by its metadata. A tile's blocks are consecutive
// along k. Follows subtile_copy.cl.
//
// Defines: SUBTILE_SPACE is global.
typedef struct {
  int entry, subtile_row, k_block;
} subtile_coord;

INLINE uint get_presplit_block_bytes(bool is_b) { return BLOCK_BYTES(is_b) + METADATA_BYTES; }

INLINE global uchar* get_presplit_block(const mainloop_args args, global uchar* workspace, bool is_b,
                                        int entry, int tile, int k_block) {
  const long first_tile = (is_b ? args.b.entry_count : args.a.entry_count) == 1
                              ? 0
                              : (long)entry * (is_b ? args.tile_count_n : args.tile_count_m);
  return workspace + (is_b ? args.presplit_b_offset : args.presplit_a_offset) +
         ((first_tile + tile) * get_k_block_count(args) + k_block) * get_presplit_block_bytes(is_b);
}

// `index` enumerates the first `k_block_count` subtiles of each subtile row in all batch entries, with the
// operand's contiguous dimension fastest.
INLINE subtile_coord get_subtile_coord(const mainloop_args args, bool is_b, uint index, uint k_block_count) {
  const uint row_count = get_subtile_row_count(args, is_b), entry = index / (row_count * k_block_count);
  index -= entry * row_count * k_block_count;
  const subtile_coord coord = {entry, IS_K_MAJOR(is_b) ? index / k_block_count : index % row_count,
                               IS_K_MAJOR(is_b) ? index % k_block_count : index / row_count};
  return coord;
}

// Whether the subtile is in a block of structural zeros, which no work tile reads.
INLINE bool is_subtile_unused(const mainloop_args args, bool is_b, const subtile_coord coord) {
  const matrix_args matrix = is_b ? args.b : args.a;
  if (ACCESS_MODE(is_b) != STRUCTURED || matrix.structure != TRIANGULAR) return false;
  const int2 k_range =
      get_stored_k_range(matrix, coord.subtile_row / SUBTILE_COUNT(is_b) * TILE_ROWS(is_b), TILE_ROWS(is_b));
  return (coord.k_block + 1) * TILE_K <= k_range.x || coord.k_block * TILE_K >= k_range.y;
}

// Declares `source`, the operand of batch entry `entry`, where GET_ENTRY_INPUTS() can be used.
#define DECLARE_PRESPLIT_SOURCE(source, loop_args, is_b, entry)    \
  const gemm_inputs inputs = swap_inputs(GET_ENTRY_INPUTS(entry)); \
  const operand source = OPERAND_INITIALIZER(loop_args, inputs, is_b)

INLINE void store_presplit_subtile(const mainloop_args args, global uchar* workspace, bool is_b,
                                   const subtile_coord coord, const uint fragment[REALS_PER_THREAD]) {
  const uint subtile_count = SUBTILE_COUNT(is_b), subtile = coord.subtile_row % subtile_count;
  global uchar* block = get_presplit_block(args, workspace, is_b, coord.entry,
                                           coord.subtile_row / subtile_count, coord.k_block);
  store_subtile(block + subtile * SUBTILE_BYTES, block + BLOCK_BYTES(is_b) + SUBTILE_METADATA_BYTES * subtile,
                fragment, args, is_b, get_local_id(0));
}

// Splits the subtile at `coord` without scaling it.
INLINE void presplit_subtile(const gemm_args args, global const input_storage_t* a,
                             global const input_storage_t* b, global const long* table,
                             global uchar* workspace, bool is_b, const subtile_coord coord) {
  const mainloop_args loop_args = MAINLOOP_ARGS_INITIALIZER(args);
  if (is_subtile_unused(loop_args, is_b, coord)) return;
  DECLARE_PRESPLIT_SOURCE(source, loop_args, is_b, coord.entry);
  uint fragment[REALS_PER_THREAD];
  load_subtile(fragment, source, is_b, coord.subtile_row * 64, coord.k_block * 64, get_local_id(0));
  store_presplit_subtile(loop_args, workspace, is_b, coord, fragment);
}
#if 0
)CL" "#endif\n"
#endif
