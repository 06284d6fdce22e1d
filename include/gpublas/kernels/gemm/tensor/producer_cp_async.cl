#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/producer_cp_async.cl"
#endif
// The producer that copies operands unchanged with cp.async. See interfaces.cl. Follows block_copy.cl.
//
// Defines: A_ACCESS_MODE, which is PLAIN, or for doubles may be CONCATENATED. It applies to both operands.
#define FULL_BARRIER_ARRIVALS WARP_GROUP_SIZE
#define WRITES_GENERIC_PROXY 1

// copy_block() for a CONCATENATED operand. It copies element by element if the block contains concat_k_index,
// or if the block's matrix has the other orientation.
INLINE void copy_concatenated_block(uint block, const mainloop_args args, const gemm_inputs inputs, bool is_b,
                                    int row, int k_index, uint thread) {
  const operand source = OPERAND_INITIALIZER(args, inputs, is_b);
  const bool k_major = IS_K_MAJOR(is_b), in_second_matrix = k_index >= source.own.concat_k_index;
  if (in_second_matrix ? source.other.k_major == k_major : k_index + TILE_K <= source.own.concat_k_index) {
    matrix_args submatrix = source.own;
    submatrix.ld = in_second_matrix ? source.other.ld : source.own.ld, submatrix.rows -= row,
    submatrix.k_extent -= k_index;
    copy_block(block, submatrix, get_concatenated_address(&source, k_major, row, k_index), is_b, 0, 0,
               thread);
    return;
  }
  const uint inner_extent = BLOCK_INNER_BYTES(is_b) / IN_BYTES, inner = thread % inner_extent;
#pragma unroll 4
  for (uint first_outer = 0; first_outer < BLOCK_OUTER_EXTENT(is_b);
       first_outer += WARP_GROUP_SIZE / inner_extent) {
    const uint outer = first_outer + thread / inner_extent,
               destination = block + get_block_offset(is_b, outer, inner * IN_BYTES);
    const int element_row = row + (k_major ? outer : inner), element_k = k_index + (k_major ? inner : outer);
    const uint valid_bytes = element_row < source.own.rows && element_k < source.own.k_extent ? IN_BYTES : 0;
    if (IN_BYTES == 16)
      cp_async_16(destination, get_concatenated_address(&source, k_major, element_row, element_k),
                  valid_bytes);
    if (IN_BYTES == 8)
      cp_async_8(destination, get_concatenated_address(&source, k_major, element_row, element_k),
                 valid_bytes);
  }
}

INLINE void load_work_tile(pipeline_state* pipeline, const mainloop_args args, const work_tile work,
                           const gemm_inputs inputs, global uint* counters, uint thread) {
  NO_UNROLL
  for (int k_index = work.k_begin; k_index < work.k_end; k_index += TILE_K, advance_pipeline(pipeline)) {
    producer_acquire(pipeline);
    const uint stage = get_local_address(get_stage_memory(pipeline));
    if (A_ACCESS_MODE == CONCATENATED) {
      copy_concatenated_block(stage, args, inputs, false, work.row, k_index, thread);
      copy_concatenated_block(stage + A_BLOCK_BYTES, args, inputs, true, work.col, k_index, thread);
    } else {
      copy_block(stage, args.a, inputs.a, false, work.row, k_index, thread);
      copy_block(stage + A_BLOCK_BYTES, args.b, inputs.b, true, work.col, k_index, thread);
    }
    cp_async_mbarrier_arrive(get_full_barrier(pipeline));
  }
}
#if 0
)CL" "#endif\n"
#endif
