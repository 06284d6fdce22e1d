#ifdef __cplusplus
R"CL(#if 1
#line 4 "tests/term_product.cl"
#endif
// The kernel `gemm` of fp16x3 and of its fallback in standard OpenCL C, for a CPU. It reads the presplit
// terms, and calls the library's guard. One work-item takes the place of each consumer warp in turn. Follows
// single_lane.cl.
//
// Defines: IS_FALLBACK. PACKET_SIZE is 1.
typedef float region[WARP_M][WARP_N];

// Sets terms[t][k index][row] for `row_count` rows of one operand, from `first_row` of the tile on. Returns
// the largest term.
INLINE float read_terms(float terms[SPLIT_TERM_COUNT][64][WARP_N], const mainloop_args args,
                        global uchar* workspace, const work_tile work, bool is_b, int first_row,
                        int row_count, int k_block) {
  global const uchar* block = get_presplit_block(args, workspace, is_b, work.entry,
                                                 is_b ? work.col / TILE_N : work.row / TILE_M, k_block);
  const bool k_major = IS_K_MAJOR(is_b);
  float8 maxima = 0;
  for (int term = 0; term < SPLIT_TERM_COUNT; ++term)
    for (int row = first_row; row < first_row + row_count; row += k_major ? 1 : 8)
      for (int k_index = 0; k_index < 64; k_index += k_major ? 8 : 1) {
        const uint offset =
            k_major ? get_swizzled_offset(row % 64, 2 * k_index) : get_swizzled_offset(k_index, row % 64 * 2);
        const uint4 bits =
            *(global const uint4*)(block + term * TERM_BYTES(is_b) + row / 64 * SUBTILE_BYTES + offset);
        float8 values;
        WIDEN(MMA_TYPE, 8, values, bits);
        maxima = fmax(maxima, fabs(values));
        float* first = &terms[term][k_index][row - first_row];
        for (int i = 0; i < 8; ++i) first[k_major ? i * WARP_N : i] = ((float*)&values)[i];
      }
  const float4 four_maxima = fmax(maxima.lo, maxima.hi);
  return fmax(fmax(four_maxima.x, four_maxima.y), fmax(four_maxima.z, four_maxima.w));
}

// Sets `product` to the sum of the products of terms in one stage. Returns the largest terms of A and B.
INLINE float2 multiply_stage(region product, const mainloop_args args, global uchar* workspace,
                             const work_tile work, int2 origin, int k_index) {
  float a[SPLIT_TERM_COUNT][64][WARP_N], b[SPLIT_TERM_COUNT][64][WARP_N] __attribute__((aligned(64)));
  const float2 max_terms =
      (float2)(read_terms(a, args, workspace, work, false, origin.y, WARP_M, k_index / TILE_K),
               read_terms(b, args, workspace, work, true, origin.x, WARP_N, k_index / TILE_K));
  for (int row = 0; row < WARP_M; ++row)
    for (int col = 0; col < WARP_N; col += 16) {
      float16 sums = 0;
      for (int term_pair = 0; term_pair < PRODUCT_COUNT; ++term_pair) {
        const int a_term = get_a_term(term_pair), b_term = get_b_term(term_pair);
        for (int i = 0; i < 64; ++i) sums += a[a_term][i][row] * *(float16*)&b[b_term][i][col];
      }
      vstore16(sums, 0, &product[row][col]);
    }
  return max_terms;
}

#define FOR_EACH_ELEMENT(row, col)       \
  for (int row = 0; row < WARP_M; ++row) \
    for (int col = 0; col < WARP_N; ++col)

#if IS_FALLBACK
INLINE float load_real(const mainloop_args args, const gemm_inputs inputs, bool is_b, uint row,
                       uint k_index) {
  const uint outer = IS_K_MAJOR(is_b) ? row : k_index, inner = IS_K_MAJOR(is_b) ? k_index : row;
  const operand source = OPERAND_INITIALIZER(args, inputs, is_b);
  return as_float(gather_real_bits(&source, is_b, outer, inner) ^ get_sign_mask(args, is_b, outer, inner));
}

INLINE bool accumulate_region(region sums, const mainloop_args args, const work_tile work,
                              const gemm_inputs inputs, int2 origin) {
  bool is_in_range = uses_pipeline(args, inputs.workspace, work);
  for (int k_index = work.k_begin; k_index < work.k_end && is_in_range; k_index += TILE_K) {
    region product;
    is_in_range = !exceeds_term_range(multiply_stage(product, args, inputs.workspace, work, origin, k_index) /
                                      TERM_SCALE);
    FOR_EACH_ELEMENT(row, col) {
      sums[row][col] = fma(product[row][col], INVERSE_PRODUCT_SCALE, sums[row][col]);
    }
  }
  if (is_in_range) return true;
  double wide_sums[WARP_M][WARP_N] = {{0}};
  for (int k_index = work.k_begin * COMPONENT_COUNT; k_index < work.k_end * COMPONENT_COUNT; ++k_index) {
    double a[WARP_M], b[WARP_N];
    for (int row = 0; row < WARP_M; ++row)
      a[row] = load_real(args, inputs, false, work.row + origin.y + row, k_index);
    for (int col = 0; col < WARP_N; ++col)
      b[col] = load_real(args, inputs, true, work.col * COMPONENT_COUNT + origin.x + col, k_index);
    FOR_EACH_ELEMENT(row, col) { wide_sums[row][col] += a[row] * b[col]; }
  }
  FOR_EACH_ELEMENT(row, col) { sums[row][col] = (float)wide_sums[row][col]; }
  return true;
}
#else
INLINE uint get_row_word(const mainloop_args args, global uchar* workspace, const work_tile work, bool is_b,
                         int row) {
  row += is_b ? work.col * COMPONENT_COUNT : work.row;
  return get_subtile_row_state(args, workspace, is_b, work.entry, row / 64)->rows[row % 64];
}

INLINE bool accumulate_region(region sums, const mainloop_args args, const work_tile work,
                              const gemm_inputs inputs, int2 origin) {
  uint row_words[WARP_M], col_words[WARP_N];
  for (int row = 0; row < WARP_M; ++row)
    row_words[row] = get_row_word(args, inputs.workspace, work, false, origin.y + row);
  for (int col = 0; col < WARP_N; ++col)
    col_words[col] = get_row_word(args, inputs.workspace, work, true, origin.x + col);
  bool is_proven[WARP_M][WARP_N] = {{false}}, is_valid = true;
  for (int k_index = work.k_begin; k_index < work.k_end; k_index += TILE_K) {
    region product;
    multiply_stage(product, args, inputs.workspace, work, origin, k_index);
    FOR_EACH_ELEMENT(row, col) {
      sums[row][col] += product[row][col];
      is_proven[row][col] |=
          is_checkpoint(work, k_index) &&
          !(fabs(sums[row][col]) < get_row_threshold(row_words[row]) + get_row_threshold(col_words[col]));
    }
  }
  FOR_EACH_ELEMENT(row, col) {
    is_valid &= is_proven[row][col] && !may_overflow(args, row_words[row], col_words[col]);
    sums[row][col] = unscale_sum(sums[row][col], get_inverse_scale_bits(row_words[row]),
                                 get_inverse_scale_bits(col_words[col]));
  }
  return is_valid;
}
#endif

KERNEL(1) void gemm(GEMM_PARAMETERS) {
  const mainloop_args loop_args = MAINLOOP_ARGS_INITIALIZER(args);
  if (!has_work(loop_args, workspace)) return;
  for (uint step = 0;; ++step) {
    const uint warp = step % CONSUMER_WARP_COUNT,
               work_index = get_group_id(0) + step / CONSUMER_WARP_COUNT * get_num_groups(0);
    if (work_index >= get_work_tile_count(args)) return;
    const int2 origin = get_warp_origin(warp);
    const work_tile work = get_persistent_work_tile(args, workspace, work_index);
    region sums = {{0}};
    const bool is_valid = is_work_tile_selected(loop_args, workspace, work, work_index) &&
                          accumulate_region(sums, loop_args, work, GET_ENTRY_INPUTS(work.entry), origin);
    if (!claim_region(loop_args, workspace, work, work_index, warp, is_valid)) continue;
    DECLARE_EPILOGUE_PARAMS(params, work);
    FOR_EACH_ELEMENT(row, col) {
      if (col % COMPONENT_COUNT != 0) continue;
      packet packets[PACKET_BATCH] = {0};
      for (int component = 0; component < COMPONENT_COUNT; ++component)
        ((real*)packets)[component] = sums[row][col + component];
      apply_epilogue(params, origin.y + row, (origin.x + col) / COMPONENT_COUNT, 1, 1, packets);
    }
  }
}
#if 0
)CL" "#endif\n"
#endif
