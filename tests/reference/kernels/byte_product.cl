#ifdef __cplusplus
R"CL(#if 1
#line 4 "tests/byte_product.cl"
#endif
// The kernel of gemm/crt/byte_products.cl in standard OpenCL C. Each work-item computes the sums that it
// would get from the matrix instructions.
//
// Defines: none.

// The dot product of row `a_row` of a block of A and row `b_row` of a block of B.
INLINE uint multiply_block_rows(global const uchar* a_block, int a_row, global const uchar* b_block,
                                int b_row) {
  uint16 sums = 0;
  for (int slice = 0; slice < TILE_K / 16; ++slice)
    sums += convert_uint16(vload16(slice ^ a_row % 8, a_block + a_row * TILE_K)) *
            convert_uint16(vload16(slice ^ b_row % 8, b_block + b_row * TILE_K));
  const uint4 four_sums = (sums.lo + sums.hi).lo + (sums.lo + sums.hi).hi;
  return four_sums.x + four_sums.y + four_sums.z + four_sums.w;
}

KERNEL(CRT_GROUP_SIZE) void gemm(CRT_PARAMETERS) {
  const uint thread = get_local_id(0), tile_count = get_listed_tile_count(crt, args, workspace);
  for (uint index = get_group_id(0); index < tile_count * get_planes_per_tile(crt);
       index += get_num_groups(0)) {
    const byte_product product = get_byte_product(crt, args, workspace, tile_count, index);
    const uint a_row_block = get_first_row_block(crt, args, product.work, false),
               b_row_block = get_first_row_block(crt, args, product.work, true);
    for (int first_block = product.first_block; first_block < product.end_block;
         first_block += MAX_BLOCKS_PER_SUM) {
      uint sums[4 * FRAGMENT_COUNT];
      NO_UNROLL
      for (int i = 0; i < 4 * FRAGMENT_COUNT; ++i) {
        const int2 coord = get_fragment_origin(thread, i / 4) + (int2)(i % 2, i / 2 % 2 * 8);
        global const uchar *a_blocks = get_operand_blocks(crt, args, workspace, a_row_block),
                           *b_blocks = get_operand_blocks(crt, args, workspace,
                                                          b_row_block + coord.x / ROW_BLOCK_SIZE);
        sums[i] = 0;
        // The rows beyond the operands are zeros.
        if (product.work.row + coord.y >= args.m || product.work.col + coord.x >= args.n) continue;
        for (long block = first_block; block < min(first_block + MAX_BLOCKS_PER_SUM, product.end_block);
             ++block)
          sums[i] += multiply_block_rows(a_blocks + block * PLANE_BLOCK_BYTES, coord.y,
                                         b_blocks + (block ^ product.b_block_mask) * PLANE_BLOCK_BYTES,
                                         coord.x % ROW_BLOCK_SIZE);
      }
      consume_sums(sums, crt, args, workspace, product, first_block, thread);
    }
  }
}
#if 0
)CL" "#endif\n"
#endif
