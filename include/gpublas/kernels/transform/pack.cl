#ifdef __cplusplus
R"CL(#if 1
#line 4 "transform/pack.cl"
#endif
// Copies a batch of matrices to aligned, zero-padded storage. A work-group copies one square tile, and each
// store writes 16 bytes. It needs no other file, and these defines:
//   ELEMENT     an integer type of the element's size
//   TILE_SIZE   the tile's side
//   GROUP_SIZE  a multiple of TILE_SIZE
//   TRANSPOSE   1 if the source's inner dimension is the target's outer one
#define ELEMENTS_PER_STORE (16 / (int)sizeof(ELEMENT))

// `target_outer_size` and `target_inner_size` are multiples of TILE_SIZE.
KERNEL(GROUP_SIZE)
void pack(global const ELEMENT* source, long offset, long ld, long stride, global const long* table,
          long table_index, int outer_size, int inner_size, global ELEMENT* target, long target_offset,
          int target_outer_size, int target_inner_size) {
  local ELEMENT tile[TILE_SIZE][TILE_SIZE + 1];
  const uint thread_index = get_local_id(0), inner_tile_count = target_inner_size / TILE_SIZE,
             outer_tile_count = target_outer_size / TILE_SIZE, group_index = get_group_id(0);
  const int entry = group_index / inner_tile_count / outer_tile_count,
            target_outer = group_index / inner_tile_count % outer_tile_count * TILE_SIZE,
            target_inner = group_index % inner_tile_count * TILE_SIZE;
  const int outer = (TRANSPOSE ? target_inner : target_outer) + thread_index / TILE_SIZE,
            inner = (TRANSPOSE ? target_outer : target_inner) + thread_index % TILE_SIZE;
  source += offset + (table_index < 0 ? entry * stride : table[table_index + entry]) + outer * ld + inner;

  ELEMENT fragment[TILE_SIZE * TILE_SIZE / GROUP_SIZE];
#pragma unroll
  for (int iteration = 0; iteration < TILE_SIZE * TILE_SIZE / GROUP_SIZE; ++iteration) {
    fragment[iteration] = 0;
    if (inner < inner_size && outer + iteration * (GROUP_SIZE / TILE_SIZE) < outer_size)
      fragment[iteration] = source[iteration * (GROUP_SIZE / TILE_SIZE) * ld];
  }
#pragma unroll
  for (int iteration = 0; iteration < TILE_SIZE * TILE_SIZE / GROUP_SIZE; ++iteration)
    tile[thread_index / TILE_SIZE + iteration * (GROUP_SIZE / TILE_SIZE)][thread_index % TILE_SIZE] =
        fragment[iteration];
  barrier(CLK_LOCAL_MEM_FENCE);

  target +=
      target_offset + ((long)entry * target_outer_size + target_outer) * target_inner_size + target_inner;
#pragma unroll
  for (uint iteration = 0; iteration < TILE_SIZE * TILE_SIZE / ELEMENTS_PER_STORE / GROUP_SIZE; ++iteration) {
    const uint tile_offset = (thread_index + iteration * GROUP_SIZE) * ELEMENTS_PER_STORE,
               i = tile_offset / TILE_SIZE, j = tile_offset % TILE_SIZE;
    union {
      uint4 bits;
      ELEMENT elements[ELEMENTS_PER_STORE];
    } staged;
#pragma unroll
    for (int lane = 0; lane < ELEMENTS_PER_STORE; ++lane)
      staged.elements[lane] = TRANSPOSE ? tile[j + lane][i] : tile[i][j + lane];
    *(global uint4*)(target + (long)i * target_inner_size + j) = staged.bits;
  }
}
#if 0
)CL" "#endif\n"
#endif
