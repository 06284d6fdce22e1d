#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/local_layout.cl"
#endif
// Addressing in the tensor-core kernel's local memory. The host computes all sizes and offsets, in bytes.
//
// Defines, in address order from a 1024-byte aligned base:
//   A_BLOCK_BYTES, B_BLOCK_BYTES      each pipeline stage: a block of A, then a block of B
//   A_PITCH, B_PITCH                  the pitch of a padded block, or 0 for a swizzled block
//   EPILOGUE_SCRATCH_OFFSET           EPILOGUE_SCRATCH_BYTES for each consumer warp
//   TENSOR_MAP_OFFSET                 two tensor maps, while they are being encoded
//   METADATA_OFFSET, METADATA_BYTES   for each stage, the emulation's statistics: 32 bytes per subtile
//   BARRIER_OFFSET                    for each stage, the full and the empty mbarrier
//   LOCAL_MEMORY_BYTES                the total, with 1024 bytes for aligning the base
// Also WARP_N.
#define BLOCK_BYTES(is_b) ((is_b) ? B_BLOCK_BYTES : A_BLOCK_BYTES)
#define STAGE_BYTES (A_BLOCK_BYTES + B_BLOCK_BYTES)
#define BLOCK_OUTER_EXTENT(is_b) (IS_K_MAJOR(is_b) ? TILE_ROWS(is_b) : TILE_K)
#define BLOCK_INNER_BYTES(is_b) ((IS_K_MAJOR(is_b) ? TILE_K : TILE_ROWS(is_b)) * IN_BYTES)

// A block is padded if consumers read it element by element: doubles, and floats that they split themselves.
#define PITCH(is_b) ((is_b) ? B_PITCH : A_PITCH)
#define IS_PADDED(is_b) (PITCH(is_b) != 0)

// Other blocks consist of subtiles of 64 x 128 bytes, in the swizzle that wgmma and TMA share. With
// emulation, a block holds all subtiles of the first split term, then all of the second, and so on.
#define SUBTILE_BYTES 8192
#define SUBTILE_METADATA_BYTES (METADATA_BYTES / 4)
#define A_SUBTILE_COUNT (REAL_TILE_M / 64)
#define B_SUBTILE_COUNT (REAL_TILE_N / 64)
#define SUBTILE_COUNT(is_b) ((is_b) ? B_SUBTILE_COUNT : A_SUBTILE_COUNT)
#define STAGE_SUBTILE_COUNT (A_SUBTILE_COUNT + B_SUBTILE_COUNT)
#define TERM_BYTES(is_b) (SUBTILE_COUNT(is_b) * SUBTILE_BYTES)

// A subtile row is 64 rows of reals, over all of k. These count them in one batch entry, and in all.
INLINE int get_subtile_row_count(const mainloop_args args, bool is_b) {
  return is_b ? args.tile_count_n * B_SUBTILE_COUNT : args.tile_count_m * A_SUBTILE_COUNT;
}
INLINE uint get_batch_subtile_row_count(const mainloop_args args, bool is_b) {
  return (is_b ? args.b.entry_count : args.a.entry_count) * get_subtile_row_count(args, is_b);
}

INLINE uint get_swizzled_offset(uint outer, uint inner_byte) {
  return inner_byte / 128 * SUBTILE_BYTES + outer * 128 + (inner_byte % 128 ^ outer % 8 * 16);
}
INLINE uint get_block_offset(bool is_b, uint outer, uint inner_byte) {
  return IS_PADDED(is_b) ? outer * PITCH(is_b) + inner_byte : get_swizzled_offset(outer, inner_byte);
}

// The offset of the real at (row, k_index) in a padded block.
INLINE uint get_padded_offset(bool is_b, uint row, uint k_index) {
  const uint3 coord = get_element_coord(is_b, row, k_index);
  return get_block_offset(is_b, IS_K_MAJOR(is_b) ? coord.x : coord.y,
                          (IS_K_MAJOR(is_b) ? coord.y : coord.x) * IN_BYTES + REAL_BYTES * coord.z);
}

// The global address of outer index `outer`, modulo 16. A padded block of floats keeps this misalignment,
// which is the same in every block of a batch entry.
INLINE uint get_byte_misalignment(global const void* origin, long ld, uint outer) {
  return ((uint)(size_t)origin + outer * (uint)ld * IN_BYTES) % 16;
}

// The offset of a subtile's first split term in its stage. A's subtiles have the lower indices.
INLINE uint get_subtile_offset(uint subtile) {
  return subtile < A_SUBTILE_COUNT ? subtile * SUBTILE_BYTES
                                   : A_BLOCK_BYTES + (subtile - A_SUBTILE_COUNT) * SUBTILE_BYTES;
}

// The wgmma matrix descriptor of step `k_step` of the swizzled block at address + term_offset: 128-byte
// swizzle, and 1024 bytes per eight outer indices.
INLINE ulong make_matrix_descriptor(uint address, uint term_offset, bool k_major, int k_step) {
  const uint base = (address & 0x3FFFF) >> 4 | (SUBTILE_BYTES >> 4) << 16;
  return mov_b64(base + (term_offset + k_step * (k_major ? 32 : 16 * 128)) / 16, 1024 >> 4 | 1u << 30);
}

// Accumulators reach the epilogue through their warp's scratch area, in subtiles of 16 x EPILOGUE_SUBTILE_N
// reals.
#define EPILOGUE_SCRATCH_PITCH 256
#define EPILOGUE_SCRATCH_BYTES (16 * EPILOGUE_SCRATCH_PITCH)
#define EPILOGUE_SUBTILE_N MIN(WARP_N, EPILOGUE_SCRATCH_PITCH / REAL_BYTES)

// The swizzle avoids bank conflicts in both the writes and the reads.
INLINE local real* get_scratch_address(local uchar* scratch, uint row, uint col) {
  const uint byte = col * REAL_BYTES, swizzle = (row % 2 * 4 | (row & 2)) ^ byte / 128;
  return (local real*)(scratch + row * EPILOGUE_SCRATCH_PITCH + (byte ^ swizzle * 16));
}
#if 0
)CL" "#endif\n"
#endif
