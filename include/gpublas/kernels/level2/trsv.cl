#ifdef __cplusplus
R"CL(#if 1
#line 4 "level2/trsv.cl"
#endif
// A triangular solve on a GPU, by substitution in blocks of BLOCK_SIZE unknowns.
// Defines: GROUP_SIZE, BLOCK_SIZE, PTX and AXPYS (1 if the outer index is the column).
//
// Unknowns are numbered in the order in which they are solved, so the matrix is always lower triangular.
//
// With PTX, each work-group claims the next block from an atomic counter, subtracts the terms of earlier
// blocks as they are released, and solves its own. So it waits only for work-groups that are already running.
// A store-release needs a fence, so the unknowns of a block also reach the work-group of the next block
// sooner, by tagged stores.
//
// Without PTX one work-group solves all blocks, unless scratch.solved_block is set. Then the first work-group
// solves that block, and each other work-group subtracts the terms of the preceding block from the right-hand
// side of a later block, in the scratch vector.
#define THREADS_PER_ROW (GROUP_SIZE / BLOCK_SIZE)
#define ELEMENTS_PER_THREAD (BLOCK_SIZE / THREADS_PER_ROW)
#define PITCH (BLOCK_SIZE + SCALARS_PER_16_BYTES)
// The unknowns that are solved between two barriers, redundantly by every work-item.
#define STEP_SIZE (SCALARS_PER_16_BYTES > 1 ? 8 : 4)

INLINE int get_x_index(const level2_args args, int unknown) {
  return args.first_output + (args.is_backward ? args.output_count - 1 - unknown : unknown);
}
INLINE int get_bandwidth(const level2_args args) {
  return max(max(args.lower_bandwidth, args.upper_bandwidth), 0);
}
INLINE bool is_stored(const level2_args args, int row, int col) {
  return col < row && row - col <= get_bandwidth(args) && row < args.output_count;
}

// For an element that is not stored, this loads the first diagonal element, so the loads need no branches.
INLINE scalar load_matrix_element(const level2_args args, const vector a, int row, int col) {
  const bool stored = is_stored(args, row, col);
  const int outer = get_x_index(args, !stored ? 0
                                      : AXPYS ? col
                                              : row),
            inner = get_x_index(args, !stored ? 0
                                      : AXPYS ? row
                                              : col);
  return conjugate_if(read_element(get_inner_vector(args, a, outer) + (long)inner * COMPONENT_COUNT),
                      a.conjugate);
}

// The fast path, which also multiplies structural zeros. Returns whether all results are finite.
INLINE bool substitute_with_reciprocals(scalar x[STEP_SIZE], const scalar triangle[STEP_SIZE][STEP_SIZE],
                                        const scalar reciprocals[STEP_SIZE], bool divides) {
  scalar non_finite_flag = 0;
  UNROLL
  for (int j = 0; j < STEP_SIZE; ++j) {
    if (divides) x[j] = divide_by_reciprocal(x[j], triangle[j][j], reciprocals[j]);
    non_finite_flag += x[j] * 0;
    UNROLL
    for (int i = j + 1; i < STEP_SIZE; ++i) x[i] = multiply_add(-triangle[i][j], x[j], x[i]);
  }
  return is_zero(non_finite_flag);
}

INLINE bool has_negative_zero(const scalar x[STEP_SIZE]) {
  bool found = false;
  UNROLL
  for (int e = 0; e < STEP_SIZE * COMPONENT_COUNT; ++e)
    found |= ((const real*)x)[e] == 0 && signbit(((const real*)x)[e]);
  return found;
}

// Solves STEP_SIZE unknowns. If the fast path is not valid, it solves them again with divisions.
INLINE void substitute_step(scalar x[STEP_SIZE], const scalar triangle[STEP_SIZE][STEP_SIZE],
                            const scalar reciprocals[STEP_SIZE], local const scalar* residuals,
                            local const scalar* step_triangle, int bandwidth, bool is_unit) {
  read_local(x, residuals, STEP_SIZE);
  // Products with the structural zeros of a narrow band could turn a right-hand side of -0 into +0.
  const bool preserves_sign = bandwidth >= STEP_SIZE - 1 || !has_negative_zero(x);
  const bool is_finite = is_unit ? substitute_with_reciprocals(x, triangle, reciprocals, false)
                                 : substitute_with_reciprocals(x, triangle, reciprocals, true);
  if (is_finite && preserves_sign) return;
  scalar quotients[STEP_SIZE];
  NO_UNROLL
  for (int i = 0; i < STEP_SIZE; ++i) {
    scalar sum = residuals[i];
    for (int j = max(i - bandwidth, 0); j < i; ++j)
      sum = multiply_add(-step_triangle[i * PITCH + j], quotients[j], sum);
    quotients[i] = divide(sum, step_triangle[i * PITCH + i]);
  }
  UNROLL
  for (int i = 0; i < STEP_SIZE; ++i) x[i] = quotients[i];
}

// Each of the first BLOCK_SIZE work-items passes the residual of its row as `value`, and receives its
// unknown. `row_count` is BLOCK_SIZE, or 0 to return `value` unchanged.
INLINE scalar solve_block(local const scalar* block, local const scalar* diagonal_reciprocals,
                          local scalar* residuals, scalar value, int row_count, int bandwidth, bool is_unit) {
  const int row = get_local_id(0);
  NO_UNROLL
  for (int first = 0; first < row_count; first += STEP_SIZE) {
    const bool is_active = row >= first && row < BLOCK_SIZE;
    scalar triangle[STEP_SIZE][STEP_SIZE], reciprocals[STEP_SIZE], row_elements[STEP_SIZE], x[STEP_SIZE];
    if (is_active) {
      residuals[row] = value;
      UNROLL
      for (int i = 0; i < STEP_SIZE; ++i)
        read_local(triangle[i], block + (first + i) * PITCH + first, STEP_SIZE);
      read_local(reciprocals, diagonal_reciprocals + first, STEP_SIZE);
      read_local(row_elements, block + row * PITCH + first, STEP_SIZE);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_active) {
      substitute_step(x, triangle, reciprocals, residuals + first, block + first * PITCH + first, bandwidth,
                      is_unit);
      UNROLL
      for (int j = 0; j < STEP_SIZE; ++j) {
        if (row == first + j) value = x[j];
        if (row >= first + STEP_SIZE && row - first - j <= bandwidth)
          value = multiply_add(-row_elements[j], x[j], value);
      }
    }
  }
  return value;
}

// Loads an unknown for the block that starts at `first_row`. Once a later unknown has overwritten it in the
// scratch vector, only its rounded value in x remains.
INLINE scalar load_solved_unknown(const level2_args args, const trsv_scratch_args scratch,
                                  global scalar* workspace, const vector x, int unknown, int first_row) {
  const int i = get_x_index(args, unknown);
  return FLOAT_UNKNOWNS && first_row - unknown <= scratch.capacity
             ? *get_scratch_element(scratch, workspace, i)
             : load_element(x, i);
}

// counters[0] is the next block to claim. These two are in separate cache lines.
#define SOLVED_BLOCK_COUNT (counters + 32)
#define TAGGED_UNKNOWNS ((global ulong*)(counters + 64))
#define BLOCK_WORD_COUNT (BLOCK_SIZE * (int)sizeof(scalar) / 4)

TRSV_KERNEL {
  local uint4 memory[(BLOCK_SIZE * PITCH + 3 * BLOCK_SIZE) / SCALARS_PER_16_BYTES];
  local scalar sums[THREADS_PER_ROW][BLOCK_SIZE];
#if PTX
  local int broadcast_value;
#endif
  local scalar *block = (local scalar*)memory, *diagonal_reciprocals = block + BLOCK_SIZE * PITCH;
  local scalar *residuals = diagonal_reciprocals + BLOCK_SIZE, *solved_unknowns = residuals + BLOCK_SIZE;
  const vector a = MATRIX(0), x = VECTOR(x, 0);
  const int id = get_local_id(0), block_count = (args.output_count + BLOCK_SIZE - 1) / BLOCK_SIZE;
  // Adjacent work-items load adjacent inner indices where possible.
  const int row = AXPYS ? id % BLOCK_SIZE : id / THREADS_PER_ROW,
            slice = AXPYS ? id / BLOCK_SIZE : id % THREADS_PER_ROW;
  const scalar alpha = FLOAT_UNKNOWNS ? COEFFICIENT(alpha, 0) : 0;
  const bool is_single_block = FLOAT_UNKNOWNS && !PTX && scratch.solved_block >= 0;
  const int first_block = is_single_block ? scratch.solved_block + get_group_id(0) : 0;
  for (int block_index = first_block;; ++block_index) {
#if PTX
    if (id == 0) broadcast_value = atomic_increment_wrap(counters, block_count + get_num_groups(0));
    barrier(CLK_LOCAL_MEM_FENCE);
    block_index = broadcast_value;
    int solved_count = 0;
#endif
    if (block_index >= (is_single_block ? first_block + 1 : block_count)) break;
    const int first_unsolved = is_single_block ? scratch.solved_block : block_index;
    const bool is_solving = block_index == first_unsolved;
    const int first_row = block_index * BLOCK_SIZE;
    const bool has_row = id < BLOCK_SIZE && first_row + id < args.output_count;
    scalar elements[ELEMENTS_PER_THREAD];
    UNROLL
    for (int e = 0; e < ELEMENTS_PER_THREAD; ++e)
      elements[e] =
          is_solving ? load_matrix_element(args, a, first_row + row, first_row + slice + e * THREADS_PER_ROW)
                     : 0;
    scalar value = has_row ? load_rhs(scratch, workspace, x, alpha, get_x_index(args, first_row + id)) : 0;
    scalar sum = -(scalar)0;  // of negated terms, so a zero has the same sign as in plain substitution
    UNROLL
    for (int e = 0; e < ELEMENTS_PER_THREAD; ++e) {
      const int col = slice + e * THREADS_PER_ROW;
      if (col != row)
        block[row * PITCH + col] = is_stored(args, first_row + row, first_row + col) ? elements[e] : 0;
    }
    if (id < BLOCK_SIZE) {
      const scalar diagonal =
          has_row ? load_diagonal(args, a, get_x_index(args, first_row + id)) : make_scalar(1);
      block[id * PITCH + id] = diagonal;
      diagonal_reciprocals[id] = compute_safe_reciprocal(diagonal);
    }

    const int first_in_band = max(first_row - max(get_bandwidth(args), 1), 0) / BLOCK_SIZE;
    NO_UNROLL
    for (int source_block = is_single_block ? max(first_in_band, first_unsolved - 1) : first_in_band;
         source_block < first_unsolved; ++source_block) {
      UNROLL
      for (int e = 0; e < ELEMENTS_PER_THREAD; ++e)
        elements[e] = load_matrix_element(args, a, first_row + row,
                                          source_block * BLOCK_SIZE + slice + e * THREADS_PER_ROW);
      barrier(CLK_LOCAL_MEM_FENCE);
#if PTX
      if (source_block + 1 == block_index) {
        for (int word = id; word < BLOCK_WORD_COUNT; word += GROUP_SIZE)
          ((local uint*)solved_unknowns)[word] = poll_tagged(TAGGED_UNKNOWNS + word, block_index);
      } else if (solved_count <= source_block) {
        if (id == 0) broadcast_value = wait_until_greater(SOLVED_BLOCK_COUNT, source_block);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        solved_count = broadcast_value;
      }
#endif
      if (id < BLOCK_SIZE && (!PTX || source_block + 1 < block_index))
        solved_unknowns[id] =
            load_solved_unknown(args, scratch, workspace, x, source_block * BLOCK_SIZE + id, first_row);
      barrier(CLK_LOCAL_MEM_FENCE);
      UNROLL
      for (int e = 0; e < ELEMENTS_PER_THREAD; ++e) {
        const scalar new_sum = multiply_add(-elements[e], solved_unknowns[slice + e * THREADS_PER_ROW], sum);
        sum = is_stored(args, first_row + row, source_block * BLOCK_SIZE + slice + e * THREADS_PER_ROW)
                  ? new_sum
                  : sum;
      }
    }
    sums[slice][row] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (int l = 0; l < THREADS_PER_ROW; ++l) value += sums[l][id % BLOCK_SIZE];
    value = solve_block(block, diagonal_reciprocals, residuals, value, is_solving ? BLOCK_SIZE : 0,
                        get_bandwidth(args), args.diagonal == UNIT_DIAGONAL);

#if PTX
    // The last block resets the counters to zero.
    const bool is_last = block_index + 1 == block_count;
    UNROLL
    for (int word = 0; word < BLOCK_WORD_COUNT / BLOCK_SIZE; ++word)
      if (id < BLOCK_SIZE)
        store_tagged(TAGGED_UNKNOWNS + id * (BLOCK_WORD_COUNT / BLOCK_SIZE) + word,
                     is_last ? 0 : ((const uint*)&value)[word], is_last ? 0 : block_index + 1);
#endif
    if (has_row && FLOAT_UNKNOWNS)
      *get_scratch_element(scratch, workspace, get_x_index(args, first_row + id)) = value;
    if (has_row && is_solving) store_solution(x, alpha, get_x_index(args, first_row + id), value);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#if PTX
    if (id == 0 && block_index > 0) wait_until_greater(SOLVED_BLOCK_COUNT, block_index - 1);
    if (id == 0) store_release(SOLVED_BLOCK_COUNT, is_last ? 0 : block_index + 1);
#endif
  }
}
#if 0
)CL" "#endif\n"
#endif
