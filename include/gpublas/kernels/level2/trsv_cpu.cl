#ifdef __cplusplus
R"CL(#if 1
#line 4 "level2/trsv_cpu.cl"
#endif
// A triangular solve on a CPU. One thread substitutes, on a copy of x in the workspace that has the precision
// of the accumulators.
//
// Defines: AXPYS (1 if the outer index is the column) and DOTS (1 if it is the row).

#define OUTER_UNROLL 8

// The unknowns that are solved together, in solution order. Only those in `valid_range` exist.
typedef struct {
  int2 valid_range, index_range;  // index_range is their range of indices in x
  int index[OUTER_UNROLL];
  global const output_storage_t* inner_vectors[OUTER_UNROLL];
  scalar unknowns[OUTER_UNROLL];
} unknown_block;

// Processes the packet at inner index i. AXPYS subtracts the terms of the block's unknowns from `x_copy`, and
// DOTS subtracts the terms of `x_copy` from `dots`.
INLINE void eliminate_packet(const level2_args args, const vector a, const unknown_block* block, long i,
                             int2 valid_lanes, long prefetch_bytes, global scalar* x_copy,
                             packet dots[OUTER_UNROLL]) {
  const bool can_read_full =
      is_full_packet(valid_lanes) || can_read_full_packet(args, a, block->index_range.y - 1, i);
  const packet before = *(global packet*)(x_copy + i);
  packet after = before;
  UNROLL
  for (int l = 0; l < OUTER_UNROLL; ++l) {
    global const output_storage_t* source = block->inner_vectors[l] + i * COMPONENT_COUNT;
    if (abs(prefetch_bytes) <= 16384)
      prefetch_at_offset(source, prefetch_bytes);  // the hardware prefetches longer inner vectors
    const packet elements = conjugate_packet_if(
        can_read_full ? read_full_packet(source) : read_elements(source, COMPONENT_COUNT, valid_lanes),
        a.conjugate);
    if (AXPYS) after -= multiply_packets(broadcast_packet(block->unknowns[l]), elements);
    const packet product = DOTS ? multiply_packets(before, elements) : 0;
    if (DOTS) dots[l] -= is_full_packet(valid_lanes) ? product : select_lanes(product, valid_lanes, 0);
  }
  if (AXPYS)
    *(global packet*)(x_copy + i) =
        is_full_packet(valid_lanes) ? after : select_lanes(after, valid_lanes, before);
}

// Processes the inner indices that all inner vectors of `block` store. Packets start at multiples of
// PACKET_SIZE, so each load of `x_copy` matches an earlier store.
INLINE void eliminate_common_range(const level2_args args, const vector a, unknown_block* block,
                                   int2 common_range, global scalar* x_copy) {
  const long next_block_bytes = (block->inner_vectors[OUTER_UNROLL - 1] - block->inner_vectors[0]) *
                                (long)sizeof(output_storage_t) / (OUTER_UNROLL - 1) * OUTER_UNROLL;
  packet dots[OUTER_UNROLL];  // negated, and starting from -0, so a zero has the same sign as in plain
                              // substitution
  UNROLL
  for (int l = 0; l < OUTER_UNROLL; ++l) dots[l] = -(packet)0;
  for (long i = common_range.x / PACKET_SIZE * PACKET_SIZE; i < common_range.y; i += PACKET_SIZE) {
    for (; i >= common_range.x && i + PACKET_SIZE <= common_range.y; i += PACKET_SIZE)
      eliminate_packet(args, a, block, i, FULL_PACKET, next_block_bytes, x_copy, dots);
    if (i < common_range.y)
      eliminate_packet(args, a, block, i, get_valid_lanes(i, common_range.x, common_range.y),
                       next_block_bytes, x_copy, dots);
  }
  UNROLL
  for (int l = 0; l < OUTER_UNROLL && DOTS; ++l) block->unknowns[l] += sum_lanes(dots[l]);
}

INLINE scalar load_matrix_element(const vector a, global const output_storage_t* inner_vector, int i) {
  return conjugate_if(read_element(inner_vector + (long)i * COMPONENT_COUNT), a.conjugate);
}

// Processes all inner indices outside block->index_range.
INLINE void eliminate_off_diagonal(const level2_args args, const vector a, unknown_block* block,
                                   global scalar* x_copy) {
  const bool is_after_diagonal = args.upper_bandwidth < 0;  // the stored inner indices exceed the outer index
  const int2 first = get_inner_range(args, block->index_range.x),
             last = get_inner_range(args, block->index_range.y - 1);
  if (last.x < first.y) eliminate_common_range(args, a, block, (int2)(last.x, first.y), x_copy);
  if (is_after_diagonal ? first.y == last.y : first.x == last.x) return;
  // The outermost diagonals of a band, which only some of the inner vectors store.
  UNROLL
  for (int l = 0; l < OUTER_UNROLL; ++l) {
    const int2 range = get_inner_range(args, block->index[l]);
    const int end = l < block->valid_range.x || l >= block->valid_range.y ? 0
                    : is_after_diagonal                                   ? range.y
                                                                          : min(last.x, block->index_range.x);
    NO_VECTORIZE
    for (int i = is_after_diagonal ? max(first.y, block->index_range.y) : range.x; i < end; ++i) {
      const scalar element = load_matrix_element(a, block->inner_vectors[l], i);
      if (AXPYS) x_copy[i] = multiply_add(-block->unknowns[l], element, x_copy[i]);
      if (DOTS) block->unknowns[l] = multiply_add(-x_copy[i], element, block->unknowns[l]);
    }
  }
}

// Unlike a division, the reciprocal does not depend on x, so it is off the critical path.
INLINE scalar compute_quotient(scalar x, scalar diagonal) {
  const scalar estimate = divide_by_reciprocal(x, diagonal, compute_safe_reciprocal(diagonal));
  if (__builtin_expect(is_zero(estimate * 0), 1)) return estimate;
  return divide(x, diagonal);
}

INLINE void substitute_block(const level2_args args, const vector a, unknown_block* block) {
  UNROLL
  for (int row = 0; row < OUTER_UNROLL; ++row) {
    if (row < block->valid_range.x || row >= block->valid_range.y) continue;
    scalar sum = block->unknowns[row];
    const int first = max(block->valid_range.x, row - max(args.lower_bandwidth, args.upper_bandwidth));
    UNROLL
    for (int col = 0; col < row; ++col)
      if (col >= first)
        sum = multiply_add(
            -block->unknowns[col],
            load_matrix_element(a, block->inner_vectors[AXPYS ? col : row], block->index[AXPYS ? row : col]),
            sum);
    block->unknowns[row] =
        args.diagonal == UNIT_DIAGONAL
            ? sum
            : compute_quotient(sum, load_matrix_element(a, block->inner_vectors[row], block->index[row]));
  }
}

TRSV_KERNEL {
  const vector a = MATRIX(0), x = VECTOR(x, 0);
  const scalar alpha = FLOAT_UNKNOWNS ? COEFFICIENT(alpha, 0) : 0;
  global scalar* x_copy = workspace + scratch.offset;
  for (int i = 0; i < args.outer_size; ++i) x_copy[i] = load_rhs(scratch, workspace, x, alpha, i);
  // The partial block has the shortest inner vectors, which store nothing outside its index_range.
  for (long solved_count = DOTS ? -(-args.outer_size & (OUTER_UNROLL - 1)) : 0;
       solved_count < args.outer_size; solved_count += OUTER_UNROLL) {
    unknown_block block;
    block.valid_range =
        (int2)((int)max(-solved_count, 0L), (int)min(args.outer_size - solved_count, (long)OUTER_UNROLL));
    UNROLL
    for (int l = 0; l < OUTER_UNROLL; ++l) {
      const int unknown = solved_count + clamp(l, block.valid_range.x, block.valid_range.y - 1);
      block.index[l] = args.is_backward ? args.outer_size - 1 - unknown : unknown;
      block.inner_vectors[l] = get_inner_vector(args, a, block.index[l]);
      block.unknowns[l] = x_copy[block.index[l]];
    }
    block.index_range = (int2)(min(block.index[0], block.index[OUTER_UNROLL - 1]),
                               max(block.index[0], block.index[OUTER_UNROLL - 1]) + 1);
    if (DOTS) eliminate_off_diagonal(args, a, &block, x_copy);
    substitute_block(args, a, &block);
    if (AXPYS) eliminate_off_diagonal(args, a, &block, x_copy);
    UNROLL
    for (int l = 0; l < OUTER_UNROLL; ++l) {
      if (l < block.valid_range.x || l >= block.valid_range.y) continue;
      if (DOTS || FLOAT_UNKNOWNS) x_copy[block.index[l]] = block.unknowns[l];
      store_solution(x, alpha, block.index[l], block.unknowns[l]);
    }
  }
}
#if 0
)CL" "#endif\n"
#endif
