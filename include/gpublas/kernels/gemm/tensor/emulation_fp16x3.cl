#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/emulation_fp16x3.cl"
#endif
// FP32 emulation by three half-precision products, in a warp's accumulators. See interfaces.cl. Follows
// guard_state.cl and terms_fp16x3.cl.
//
// Defines: MMA_TYPE is f16, METADATA_BYTES is 0, SWAP_AB is 0, and ACCUMULATOR_COUNT is at most 64.

#define STAGES_PER_INNER_SUM 16

// One word for each row and column of a warp's region. A lane has the rows of its own accumulators, and every
// 32nd column.
#define LANE_ROW_COUNT (2 * MMA_BLOCKS_M)
#define LANE_COL_COUNT (WARP_N / 32)
typedef struct {
  uint rows[LANE_ROW_COUNT], cols[LANE_COL_COUNT];
} region_words;

// An accumulator's index, from those of its row and column among the lane's.
INLINE int get_accumulator_index(int lane_row, int lane_col) {
  return (lane_row / 2 * MMA_BLOCKS_N + lane_col / 2) * 4 + lane_row % 2 * 2 + lane_col % 2;
}

// The word for column `lane_col` of this lane's accumulators. All lanes call this.
INLINE uint get_col_word(const region_words* words, int lane_col) {
  return shfl_sync_idx(words->cols[lane_col / 8],
                       lane_col / 2 % 4 * 8 + get_lane_id() % 4 * 2 + lane_col % 2);
}

INLINE void load_region_words(region_words* words, const mainloop_args args, global uchar* workspace,
                              const work_tile work, int2 warp_origin) {
  UNROLL
  for (int i = 0; i < LANE_ROW_COUNT; ++i) {
    const uint row = work.row + warp_origin.y + 8 * i + get_lane_id() / 4;
    words->rows[i] = get_subtile_row_state(args, workspace, false, work.entry, row / 64)->rows[row % 64];
  }
  UNROLL
  for (int i = 0; i < LANE_COL_COUNT; ++i) {
    const uint col = work.col * COMPONENT_COUNT + warp_origin.x + 32 * i + get_lane_id();
    words->cols[i] = get_subtile_row_state(args, workspace, true, work.entry, col / 64)->rows[col % 64];
  }
}

// Bit i is set if the magnitude of accumulator i is below its threshold.
INLINE ulong find_small_accumulators(const real accumulators[ACCUMULATOR_COUNT], const region_words* words) {
  region_words thresholds;
  UNROLL
  for (int i = 0; i < LANE_COL_COUNT; ++i) thresholds.cols[i] = as_uint(get_row_threshold(words->cols[i]));
  uint masks[2] = {0, 0};
  UNROLL
  for (int col = 0; col < 2 * MMA_BLOCKS_N; ++col) {
    const float col_threshold = as_float(get_col_word(&thresholds, col));
    UNROLL
    for (int row = 0; row < LANE_ROW_COUNT; ++row) {
      const int i = get_accumulator_index(row, col);
      if (fabs(accumulators[i]) < get_row_threshold(words->rows[row]) + col_threshold)
        masks[i / 32] |= 1u << i % 32;
    }
  }
  return mov_b64(masks[0], masks[1]);
}

INLINE bool may_region_overflow(const mainloop_args args, const region_words* words) {
  uint max_row_word = 0, max_col_word = 0;
  UNROLL
  for (int i = 0; i < LANE_ROW_COUNT; ++i) max_row_word = max(max_row_word, words->rows[i]);
  UNROLL
  for (int i = 0; i < LANE_COL_COUNT; ++i) max_col_word = max(max_col_word, words->cols[i]);
  return may_overflow(args, redux_sync_max(max_row_word), redux_sync_max(max_col_word));
}

INLINE void unscale_accumulators(real accumulators[ACCUMULATOR_COUNT], const region_words* words) {
  region_words factors;
  UNROLL
  for (int i = 0; i < LANE_ROW_COUNT; ++i) factors.rows[i] = get_inverse_scale_bits(words->rows[i]);
  UNROLL
  for (int i = 0; i < LANE_COL_COUNT; ++i) factors.cols[i] = get_inverse_scale_bits(words->cols[i]);
  UNROLL
  for (int col = 0; col < 2 * MMA_BLOCKS_N; ++col) {
    const uint col_factor = get_col_word(&factors, col);
    UNROLL
    for (int row = 0; row < LANE_ROW_COUNT; ++row) {
      real* accumulator = accumulators + get_accumulator_index(row, col);
      *accumulator = unscale_sum(*accumulator, factors.rows[row], col_factor);
    }
  }
}

// Tensor cores truncate when they accumulate, so the sum over the stages uses ordinary additions. The
// checkpoints end once every accumulator of the warp has reached its threshold. From then on the sum has two
// levels, since terms of one sign would each add a rounding error of the whole sum.
INLINE bool accumulate_work_tile(real accumulators[ACCUMULATOR_COUNT], pipeline_state* pipeline,
                                 const mainloop_args args, const work_tile work, const gemm_inputs inputs,
                                 int2 warp_origin) {
  region_words words;
  load_region_words(&words, args, inputs.workspace, work, warp_origin);
  real stage_product[ACCUMULATOR_COUNT], inner_sums[ACCUMULATOR_COUNT];
  ulong unproven_mask = ULONG_MAX;
  bool is_proven = false;
  clear_accumulators(accumulators);
  clear_accumulators(inner_sums);
  NO_UNROLL
  for (int k_index = work.k_begin; k_index < work.k_end;) {
    const int inner_k_end = min(k_index + STAGES_PER_INNER_SUM * TILE_K, work.k_end);
    NO_UNROLL
    do {
      consumer_wait(pipeline);
      start_stage_product(stage_product, get_stage_memory(pipeline), warp_origin, args, inputs.a, 0);
      wait_for_stage_product(stage_product);
      consumer_release(get_empty_barrier(pipeline));
      UNROLL
      for (int i = 0; i < ACCUMULATOR_COUNT; ++i) inner_sums[i] += stage_product[i];
      if (!is_proven && is_checkpoint(work, k_index)) {
        unproven_mask &= find_small_accumulators(inner_sums, &words);
        is_proven = redux_sync_max(unproven_mask != 0) == 0;
      }
      advance_pipeline(pipeline);
    } while ((k_index += TILE_K) < inner_k_end);
    if (!is_proven) continue;
    UNROLL
    for (int i = 0; i < ACCUMULATOR_COUNT; ++i) accumulators[i] += inner_sums[i];
    clear_accumulators(inner_sums);
  }
  unscale_accumulators(accumulators, &words);
  return is_proven && !may_region_overflow(args, &words);
}
#if 0
)CL" "#endif\n"
#endif
