#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/potrf_tile_product.cl"
#endif
// The products of potrf_tiles.cl. A tile is cut into blocks of BLOCK_WIDTH columns, and each of the group's
// 128 work-items accumulates FRAGMENT_SIZE elements of every block. Operands are k-major in local memory.
//
// Defines: TILE_ORDER, 32 or 64; USES_MMA, 1 for real doubles in tiles of 64 if nvidia/ptx_mma_f64.cl
// precedes this file.
#define THREAD_COUNT 128
#define BLOCK_WIDTH 8
#define BLOCK_COUNT (TILE_ORDER / BLOCK_WIDTH)
#define FRAGMENT_SIZE (TILE_ORDER * BLOCK_WIDTH / THREAD_COUNT)
#define PITCH (TILE_ORDER + SCALARS_PER_16_BYTES)

#if USES_MMA
// The instruction's rows and columns 2 i and 2 i + 1 are rows i and i + 4 in local memory, and its values of
// k are permuted too, so that a work-item reads 16 bytes without a bank conflict.
INLINE int get_operand_row(uint thread_index) { return thread_index / 8 % 4 + thread_index / 4 % 2 * 4; }

// The (column, row) in a block of element `i` of a work-item's fragment.
INLINE int2 get_fragment_coord(uint thread_index, int i) {
  return (int2)(thread_index % 4 + i % 2 * 4,
                thread_index / 32 * 16 + get_operand_row(thread_index) + i / 2 * 8);
}
#else
INLINE int2 get_fragment_coord(uint thread_index, int i) {
  return (int2)(thread_index % BLOCK_WIDTH, thread_index / BLOCK_WIDTH + i * (THREAD_COUNT / BLOCK_WIDTH));
}
#endif

// Adds BLOCK_WIDTH terms of A B^H to the first `block_count` blocks of `sums`. The first block's rows of B
// start at `first_b_row`. Rows past the end of the tile wrap around.
INLINE void multiply_blocks(scalar sums[][FRAGMENT_SIZE], int block_count, local const scalar* a,
                            local const scalar* b, uint first_b_row) {
  const uint thread_index = get_local_id(0);
  const int2 coord = get_fragment_coord(thread_index, 0);
#if USES_MMA
  scalar upper[2], lower[2];
  read_local(upper, a + coord.y * PITCH + 2 * coord.x, 2);
  read_local(lower, a + (coord.y + 8) * PITCH + 2 * coord.x, 2);
  const scalar a_values[4] = {upper[0], lower[0], upper[1], lower[1]};
  b += get_operand_row(thread_index) * PITCH + 2 * coord.x;
  UNROLL
  for (int block = 0; block < block_count; ++block) {
    scalar b_values[2];
    read_local(b_values, b + (first_b_row + block * BLOCK_WIDTH) % TILE_ORDER * PITCH, 2);
    mma_sync_m16n8k8(sums[block], a_values, b_values);
  }
#else
  UNROLL
  for (int k_index = 0; k_index < BLOCK_WIDTH; k_index += SCALARS_PER_16_BYTES) {
    scalar a_values[FRAGMENT_SIZE][SCALARS_PER_16_BYTES], b_values[SCALARS_PER_16_BYTES];
    UNROLL
    for (int i = 0; i < FRAGMENT_SIZE; ++i)
      read_local(a_values[i], a + get_fragment_coord(thread_index, i).y * PITCH + k_index,
                 SCALARS_PER_16_BYTES);
    UNROLL
    for (int block = 0; block < block_count; ++block) {
      read_local(b_values, b + ((first_b_row + block * BLOCK_WIDTH) % TILE_ORDER + coord.x) * PITCH + k_index,
                 SCALARS_PER_16_BYTES);
      UNROLL
      for (int index = 0; index < SCALARS_PER_16_BYTES * FRAGMENT_SIZE; ++index) {
        const int i = index % FRAGMENT_SIZE, lane = index / FRAGMENT_SIZE;
        sums[block][i] = multiply_add(a_values[i][lane], conjugate_if(b_values[lane], true), sums[block][i]);
      }
    }
  }
#endif
}
#if 0
)CL" "#endif\n"
#endif
