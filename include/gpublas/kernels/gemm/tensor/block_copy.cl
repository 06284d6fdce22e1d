#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/block_copy.cl"
#endif
// Copies a block of a PLAIN operand to a pipeline stage with cp.async, without conversion.
//
// Defines: A_ALIGNED, B_ALIGNED.

// One warp group copies the block at (row, k_index) of `matrix` to the local address `block`, 16 bytes at a
// time. Elements outside the operand become zero. Misaligned doubles are copied one at a time. Misaligned
// floats keep their offset within 16 bytes, so each outer index extends into its padding.
INLINE void copy_block(uint block, const matrix_args matrix, global const input_storage_t* data, bool is_b,
                       int row, int k_index, uint thread) {
  const bool k_major = IS_K_MAJOR(is_b), aligned = IS_ALIGNED(is_b), shifted = !aligned && REAL_BYTES == 4;
  const uint copy_bytes = aligned || shifted ? 16 : 8,
             inner_thread_count = BLOCK_INNER_BYTES(is_b) / copy_bytes,
             outer_step = WARP_GROUP_SIZE / inner_thread_count;
  const uint first_outer = thread / inner_thread_count, inner_byte = thread % inner_thread_count * copy_bytes;
  const int outer_extent = k_major ? matrix.rows - row : matrix.k_extent - k_index,
            inner_bytes = min(k_major ? matrix.k_extent - k_index : matrix.rows - row, 1024) * IN_BYTES;
  global const uchar* origin =
      (global const uchar*)(data + get_element_offset(matrix, k_major, row, k_index));
  const long pitch = matrix.ld * IN_BYTES;

  // The misalignment has a period that divides outer_step.
  const int shift = shifted ? get_byte_misalignment(origin, matrix.ld, first_outer) : 0;
  const uint valid_bytes = clamp(inner_bytes + shift - (int)inner_byte, 0, (int)copy_bytes);
  global const uchar* source = origin + first_outer * pitch + inner_byte - shift;
  UNROLL
  for (uint outer = 0; outer < BLOCK_OUTER_EXTENT(is_b); outer += outer_step, source += outer_step * pitch) {
    // The swizzle has a period of eight outer indices, so most of each address is a constant.
    const uint destination = block + get_block_offset(is_b, first_outer + outer % 8, inner_byte) +
                             get_block_offset(is_b, outer / 8 * 8, 0);
    if (copy_bytes == 16)
      cp_async_16(destination, source, (int)outer < outer_extent - (int)first_outer ? valid_bytes : 0);
    if (copy_bytes == 8)
      cp_async_8(destination, source, (int)outer < outer_extent - (int)first_outer ? valid_bytes : 0);
  }
  if (shifted && thread < BLOCK_OUTER_EXTENT(is_b)) {
    const int tail_bytes = get_byte_misalignment(origin, matrix.ld, thread);
    cp_async_16(block + get_block_offset(is_b, thread, BLOCK_INNER_BYTES(is_b)),
                origin + thread * pitch + BLOCK_INNER_BYTES(is_b) - tail_bytes,
                (int)thread < outer_extent
                    ? clamp(inner_bytes + tail_bytes - BLOCK_INNER_BYTES(is_b), 0, tail_bytes)
                    : 0);
  }
}
#if 0
)CL" "#endif\n"
#endif
