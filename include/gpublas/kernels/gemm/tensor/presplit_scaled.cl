#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/presplit_scaled.cl"
#endif
// The two kernels that prepare the operands of fp16x3. gemm_measure_rows finds each row's largest exponent
// and counts its nonzeros. gemm_presplit scales and splits the rows, counts their tiny values, and rejects
// the subtile rows that the guard cannot or would not accept. Follows terms_fp16x3.cl and
// presplit_blocks.cl.
//
// Defines: MIN_NONZERO_COUNT.

// A row with more tiny values is rejected. Its sums would probably fail the guard, after a wasted product.
INLINE uint get_max_tiny_count(const mainloop_args args) {
  return min((uint)args.k * COMPONENT_COUNT / 128 + 1, ROW_TINY_COUNT_MASK / 2);
}

// Chunk c of a row consists of the blocks of k whose index is c modulo this.
INLINE int get_chunk_count(const mainloop_args args) { return min(get_k_block_count(args), MAX_CHUNK_COUNT); }

// A fragment of load_subtile() has reals of several rows. These give their number, the one that holds real
// `i`, and the position of each in the subtile.
#define MAX_FRAGMENT_ROW_COUNT 16
INLINE int get_fragment_row_count(bool is_b) {
  return IS_K_MAJOR(is_b) ? REALS_PER_THREAD / get_vector_width(is_b) : get_vector_width(is_b);
}
INLINE int get_fragment_row(bool is_b, int i) {
  return IS_K_MAJOR(is_b) ? i / get_vector_width(is_b) : i % get_vector_width(is_b);
}
INLINE uint get_row_in_subtile(bool is_b, uint thread, int fragment_row) {
  const uint width = get_vector_width(is_b), inner_thread_count = 64 / width;
  return IS_K_MAJOR(is_b) ? thread / inner_thread_count + fragment_row * 2 * width
                          : thread % inner_thread_count * width + fragment_row;
}

// A summary of part of a row has the largest biased exponent in its high byte, and the saturated count of
// nonzeros in its low byte. The exponent ignores NaN, which propagates through the terms.
INLINE ushort make_summary(uint exponent, uint nonzero_count) {
  return exponent << 8 | min(nonzero_count, 255u);
}
INLINE ushort merge_summaries(uint x, uint y) { return make_summary(max(x, y) >> 8, x % 256 + y % 256); }

// In local memory, each row has the summaries of up to 32 work-items. The padding avoids bank conflicts.
#define SUMMARY_PITCH 34

// Summarizes chunk `index` of the operand, in the order of get_subtile_coord(), whose k_block is the chunk.
INLINE void measure_chunk(const gemm_args args, global const input_storage_t* a,
                          global const input_storage_t* b, global const long* table, global uchar* workspace,
                          bool is_b, uint index, local ushort* summaries) {
  const mainloop_args loop_args = MAINLOOP_ARGS_INITIALIZER(args);
  const uint thread = get_local_id(0), chunk_count = get_chunk_count(loop_args);
  const subtile_coord coord = get_subtile_coord(loop_args, is_b, index, chunk_count);
  DECLARE_PRESPLIT_SOURCE(source, loop_args, is_b, coord.entry);
  float maxima[MAX_FRAGMENT_ROW_COUNT] = {0};
  uint nonzero_counts[MAX_FRAGMENT_ROW_COUNT] = {0};
  NO_UNROLL
  for (int k_block = coord.k_block; k_block < get_k_block_count(loop_args); k_block += chunk_count) {
    uint fragment[REALS_PER_THREAD];
    load_subtile(fragment, source, is_b, coord.subtile_row * 64, k_block * 64, thread);
    UNROLL
    for (int i = 0; i < REALS_PER_THREAD; ++i) {
      const uint magnitude_bits = fragment[i] << 1, row = get_fragment_row(is_b, i);
      maxima[row] = fmax(maxima[row], fabs(as_float(fragment[i])));
      nonzero_counts[row] += min(magnitude_bits, 1u);
    }
  }
  const uint inner_thread_count = 64 / get_vector_width(is_b),
             threads_per_row = IS_K_MAJOR(is_b) ? inner_thread_count : WARP_GROUP_SIZE / inner_thread_count,
             thread_in_row = IS_K_MAJOR(is_b) ? thread % inner_thread_count : thread / inner_thread_count;
  UNROLL
  for (int row = 0; row < get_fragment_row_count(is_b); ++row)
    summaries[get_row_in_subtile(is_b, thread, row) * SUMMARY_PITCH + thread_in_row] =
        make_summary(as_uint(maxima[row]) >> 23, nonzero_counts[row]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (thread >= 64) return;
  ushort summary = 0;
  UNROLL
  for (uint i = 0; i < threads_per_row; ++i)
    summary = merge_summaries(summary, summaries[thread * SUMMARY_PITCH + i]);
  global subtile_row_state* state =
      get_subtile_row_state(loop_args, workspace, is_b, coord.entry, coord.subtile_row);
  state->chunk_summaries[coord.k_block][thread] = summary;
  if (coord.k_block == 0) reset_subtile_row_state(state, thread);
}

// One work-group for each chunk of each subtile row of B, and of A unless the presplit is shared. They run in
// the reverse order of gemm_presplit's, which then finds its first inputs in the cache.
KERNEL(WARP_GROUP_SIZE) void gemm_measure_rows(GEMM_PARAMETERS) {
  local ushort summaries[64 * SUMMARY_PITCH];
  const mainloop_args loop_args = MAINLOOP_ARGS_INITIALIZER(args);
  const uint index = get_num_groups(0) - 1 - get_group_id(0),
             b_group_count = get_batch_subtile_row_count(loop_args, true) * get_chunk_count(loop_args);
  if (index == 0 && get_local_id(0) == 0) *get_any_rejection_flag(loop_args, workspace) = 0;
  if (index < b_group_count) {
    measure_chunk(args, a, b, table, workspace, true, index, summaries);
  } else {
    measure_chunk(args, a, b, table, workspace, false, index - b_group_count, summaries);
  }
}

// Returns the factor that scales row `row` of `state`. With `is_first_block`, also records its exponent.
INLINE float find_row_scale(const mainloop_args args, global subtile_row_state* state, uint row,
                            bool is_first_block) {
  uint max_summary = 0, nonzero_count = 0;
  UNROLL
  for (int chunk = 0; chunk < MAX_CHUNK_COUNT; ++chunk) {
    // Chunks beyond the last are uninitialized. Loading them too keeps the loads free of branches.
    const uint stored = state->chunk_summaries[chunk][row],
               summary = chunk < get_chunk_count(args) ? stored : 0;
    max_summary = max(max_summary, summary);
    nonzero_count += summary % 256;
  }
  const uint exponent = max(max_summary >> 8, MIN_ROW_EXPONENT);
  if (is_first_block && nonzero_count > 0) {
    atomic_add(&state->rows[row], exponent << ROW_EXPONENT_SHIFT);
    atomic_max(&state->max_exponent, max_summary >> 8);
    if (exponent == 255 || nonzero_count < MIN_NONZERO_COUNT) state->is_rejected = 1;
  }
  return as_float((127 + SCALED_EXPONENT - exponent) << 23);
}

INLINE void presplit_scaled_subtile(const gemm_args args, global const input_storage_t* a,
                                    global const input_storage_t* b, global const long* table,
                                    global uchar* workspace, bool is_b, uint index, local float* scales,
                                    local uint* tiny_counts) {
  const mainloop_args loop_args = MAINLOOP_ARGS_INITIALIZER(args);
  const uint thread = get_local_id(0);
  const subtile_coord coord = get_subtile_coord(loop_args, is_b, index, get_k_block_count(loop_args));
  if (coord.k_block > 0 && is_subtile_unused(loop_args, is_b, coord)) return;
  DECLARE_PRESPLIT_SOURCE(source, loop_args, is_b, coord.entry);
  uint fragment[REALS_PER_THREAD];
  load_subtile(fragment, source, is_b, coord.subtile_row * 64, coord.k_block * 64, thread);
  global subtile_row_state* state =
      get_subtile_row_state(loop_args, workspace, is_b, coord.entry, coord.subtile_row);
  if (thread < 64) {
    scales[thread] = find_row_scale(loop_args, state, thread, coord.k_block == 0);
    tiny_counts[thread] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLL
  for (int fragment_row = 0; fragment_row < get_fragment_row_count(is_b); ++fragment_row) {
    const uint row = get_row_in_subtile(is_b, thread, fragment_row);
    const float scale = scales[row];
    uint tiny_count = 0;
    UNROLL
    for (int i = 0; i < REALS_PER_THREAD; ++i) {
      if (get_fragment_row(is_b, i) != fragment_row) continue;
      const float value = as_float(fragment[i]), scaled = value * scale;
      tiny_count += (value != 0) & (fabs(scaled) < TINY_LIMIT);
      fragment[i] = as_uint(scaled);
    }
    if (tiny_count > 0) atomic_add(&tiny_counts[row], tiny_count);
  }
  store_presplit_subtile(loop_args, workspace, is_b, coord, fragment);
  barrier(CLK_LOCAL_MEM_FENCE);
  // Some addition exceeds the limit if and only if the total does, so the order of the groups has no effect.
  if (thread < 64 && tiny_counts[thread] > 0 &&
      (atomic_add(&state->rows[thread], tiny_counts[thread]) & ROW_TINY_COUNT_MASK) + tiny_counts[thread] >
          get_max_tiny_count(loop_args))
    state->is_rejected = 1;
}

// One work-group for each subtile of B, then one for each subtile of A unless the presplit is shared.
KERNEL(WARP_GROUP_SIZE) void gemm_presplit(GEMM_PARAMETERS) {
  local float scales[64];
  local uint tiny_counts[64];
  const mainloop_args loop_args = MAINLOOP_ARGS_INITIALIZER(args);
  const uint index = get_group_id(0),
             b_group_count = get_batch_subtile_row_count(loop_args, true) * get_k_block_count(loop_args);
  if (index < b_group_count) {
    presplit_scaled_subtile(args, a, b, table, workspace, true, index, scales, tiny_counts);
  } else {
    presplit_scaled_subtile(args, a, b, table, workspace, false, index - b_group_count, scales, tiny_counts);
  }
}
#if 0
)CL" "#endif\n"
#endif
