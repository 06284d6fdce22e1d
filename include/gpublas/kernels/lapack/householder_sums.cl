#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/householder_sums.cl"
#endif
// Sums of up to BLOCK_WIDTH scalars over a work-group, in a fixed order.
// Defines: GROUP_SIZE and BLOCK_WIDTH, powers of two; PTX, 1 if nvidia/ptx_warp.cl precedes this file.
typedef struct {
  local scalar* memory;  // SUM_MEMORY_SIZE scalars
  int phase;
} sum_state;

#if PTX && GROUP_SIZE >= 32
#define WARP_COUNT (GROUP_SIZE / 32)
#define SUM_MEMORY_SIZE (2 * WARP_COUNT * BLOCK_WIDTH)

// Replaces each of `count` values, a constant power of two, with its sum. Every work-item must call it.
INLINE void sum_over_group(sum_state* state, scalar* values, int count) {
  const uint lane = get_local_id(0) % 32, warp = get_local_id(0) / 32;
  // Each of the first levels halves the values of a lane, until it holds only number lane % count.
  UNROLL
  for (int level = 0; level < 5; ++level) {
    const int distance = count / 2 >> level;
    UNROLL
    for (int i = 0; i < BLOCK_WIDTH / 2; ++i)
      if (i < distance) {
        const scalar low = values[i], high = values[i + distance];
        values[i] =
            (lane & distance ? high : low) + shuffle_scalar(lane & distance ? low : high, lane ^ distance);
      }
    if (distance == 0) values[0] += shuffle_scalar(values[0], lane ^ 1 << level);
  }
  scalar total = values[0];
  if (WARP_COUNT > 1) {
    // Consecutive calls use different halves of the memory, which saves a barrier.
    local scalar* partial_sums = state->memory + state->phase * WARP_COUNT * BLOCK_WIDTH + lane % count;
    state->phase ^= 1;
    if (lane < (uint)count) partial_sums[warp * BLOCK_WIDTH] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    scalar pair_sums[2] = {partial_sums[0], partial_sums[BLOCK_WIDTH]};
    UNROLL
    for (int i = 2; i < WARP_COUNT; ++i) pair_sums[i % 2] += partial_sums[i * BLOCK_WIDTH];
    total = pair_sums[0] + pair_sums[1];
  }
  UNROLL
  for (int i = 0; i < count; ++i) values[i] = shuffle_scalar(total, i);
}
#else
#define PARTIAL_SUM_COUNT MIN(GROUP_SIZE, 16)
#define SUM_MEMORY_SIZE (BLOCK_WIDTH * (GROUP_SIZE + 1))

INLINE scalar sum_local_terms(local const scalar* terms, int count, int stride) {
  scalar sum = terms[0];
  for (int i = 1; i < count; ++i) sum += terms[i * stride];
  return sum;
}

INLINE void sum_over_group(sum_state* state, scalar* values, int count) {
  const int thread = get_local_id(0);
  local scalar *terms = state->memory, *totals = terms + BLOCK_WIDTH * GROUP_SIZE;
  UNROLL
  for (int i = 0; i < count; ++i) terms[i * GROUP_SIZE + thread] = values[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = thread; i < count * PARTIAL_SUM_COUNT; i += GROUP_SIZE) {
    local scalar* first = terms + i / PARTIAL_SUM_COUNT * GROUP_SIZE + i % PARTIAL_SUM_COUNT;
    *first = sum_local_terms(first, GROUP_SIZE / PARTIAL_SUM_COUNT, PARTIAL_SUM_COUNT);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = thread; i < count; i += GROUP_SIZE)
    totals[i] = sum_local_terms(terms + i * GROUP_SIZE, PARTIAL_SUM_COUNT, 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLL
  for (int i = 0; i < count; ++i) values[i] = totals[i];
}
#endif
#if 0
)CL" "#endif\n"
#endif
