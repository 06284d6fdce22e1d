#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/epilogue.cl"
#endif
// The epilogue of every mainloop: alpha, beta, bias, activation, and the store of the elements that C holds.
// It processes packets of PACKET_SIZE elements along a row, in batches of rows so that their loads overlap.
//
// Defines: PACKET_BATCH (the maximum rows in a batch), FUSED_EPILOGUE (1: bias and activation), RELU and GELU
// (values of gemm_args::activation), C_TRIANGLE, STRUCTURED_OPERAND.

// The destination of one work tile's accumulators. Rows and columns are relative to the tile's origin.
typedef struct {
  global output_storage_t* c;
  long ld;                          // in units of output_storage_t
  int row_end, col_begin, col_end;  // the bounds of C, with the ends limited to the tile
  scalar alpha, beta;
  global scalar* partial;  // non-null for one split of a split-K tile
  int partial_pitch;
  global const output_storage_t* bias;
  long bias_stride;
  int bias_per_row, activation;
  int diagonal;  // the index of C's diagonal through the tile's origin
  int lower_bandwidth, upper_bandwidth;
  bool hermitian;
#if STRUCTURED_OPERAND
  const gemm_args* args;
  global const input_storage_t *a, *b;
  work_tile work;
  bool recompute_nan;
#endif
} epilogue_params;

INLINE global scalar* get_partial_tile(const gemm_args args, global uchar* workspace, int split_k_tile_index,
                                       int split_index) {
  return (global scalar*)(workspace + args.partials_offset) +
         ((long)split_k_tile_index * args.split_count + split_index) * args.partial_row_count *
             args.partial_pitch;
}

// `args_address` is the kernel's own argument, which outlives the copy in `args`.
INLINE void init_epilogue_params(epilogue_params* params, const gemm_args args, const gemm_args* args_address,
                                 const work_tile work, scalar alpha, scalar beta, const gemm_inputs inputs,
                                 global output_storage_t* c, global const output_storage_t* bias,
                                 global const long* table) {
  params->c =
      c + get_entry_offset(args.c, table, work.entry) + get_element_offset(args.c, true, work.row, work.col);
  params->ld = args.c.ld * COMPONENT_COUNT;
  params->row_end = min(args.tile_m, work.m - work.row);
  params->col_begin = -work.col;
  params->col_end = min(args.tile_n, work.n - work.col);
  params->alpha = alpha;
  params->beta = beta;
  params->partial = work.split_k_tile_index < 0
                        ? 0
                        : get_partial_tile(args, inputs.workspace, work.split_k_tile_index, work.split_index);
  params->partial_pitch = args.partial_pitch;
  params->bias = args.bias_offset < 0
                     ? 0
                     : bias + args.bias_offset + (args.bias_per_row ? work.row : work.col) * args.bias_stride;
  params->bias_stride = args.bias_stride;
  params->bias_per_row = args.bias_per_row;
  params->activation = args.activation;
  params->diagonal = get_diagonal_index(args.c, work.row, work.col);
  params->lower_bandwidth = args.c.lower_bandwidth;
  params->upper_bandwidth = args.c.upper_bandwidth;
  params->hermitian = args.c.structure == HERMITIAN;
#if STRUCTURED_OPERAND
  params->args = args_address;
  params->a = inputs.a;
  params->b = inputs.b;
  params->work = work;
  params->recompute_nan = true;
#endif
}
// For use where GEMM_PARAMETERS are in scope.
#define DECLARE_EPILOGUE_PARAMS(params, work)                                      \
  epilogue_params params;                                                          \
  init_epilogue_params(&params, args, &args, work, COEFFICIENT(alpha, work.entry), \
                       COEFFICIENT(beta, work.entry), GET_ENTRY_INPUTS(work.entry), c, bias, table)

#if STRUCTURED_OPERAND
// Computes the accumulator at (row, col) without its structurally zero terms, and stops at the first NaN. It
// sums slice `slice` of `slice_count` slices of k, which are interleaved every SCALARS_PER_16_BYTES terms.
INLINE scalar recompute_accumulator(const epilogue_params* params, int row, int col, int slice,
                                    int slice_count) {
  const bool is_a = STRUCTURED_OPERAND == OPERAND_A;
  const matrix_args structured = is_a ? params->args->a : params->args->b,
                    dense = is_a ? params->args->b : params->args->a;
  const int2 coord = (int2)(params->work.row + row, params->work.col + col), rows = is_a ? coord : coord.yx;
  const int2 k_range =
      structured.structure == TRIANGULAR ? get_stored_k_range(structured, rows.x, 1) : (int2)(0, INT_MAX);
  scalar sum = 0;
  NO_UNROLL
  for (int k_index = max(k_range.x, params->work.k_begin);
       k_index < min(k_range.y, params->work.k_end) && !isnan(get_max_component(sum)); ++k_index) {
    if (k_index / SCALARS_PER_16_BYTES % slice_count != slice) continue;
    const scalar x = conjugate_if(widen_element(load_structured_element(
                                      structured, is_a ? params->a : params->b, rows.x, k_index, true)),
                                  structured.conjugate);
    const scalar y =
        conjugate_if(widen_element(load_element_if(
                         true, (is_a ? params->b : params->a) + get_storage_offset(dense, rows.y, k_index))),
                     dense.conjugate);
    const bool is_real = get_diagonal_index(structured, rows.x, k_index) == 0 &&
                         (structured.unit || structured.structure == HERMITIAN);
    sum = is_real ? sum + multiply(x, y) : multiply_add(x, y, sum);
  }
  return sum;
}

// Mainloops also multiply the structural zeros in diagonal tiles. The only possible effect is a NaN, so every
// NaN in `packets` is recomputed. The parameters are those of apply_epilogue().
INLINE void recompute_nan_packets(const epilogue_params* params, int row, int col, int row_step,
                                  int packet_count, packet packets[PACKET_BATCH]) {
  packet total = 0;
  UNROLL
  for (int i = 0; i < PACKET_BATCH; ++i)
    if (i < packet_count) total += packets[i];
  if (!params->recompute_nan || !has_nan(sum_lanes(total))) return;
  NO_UNROLL
  for (int index = 0; index < packet_count * PACKET_SIZE; ++index) {
    const int element_row = row + index / PACKET_SIZE * row_step, element_col = col + index % PACKET_SIZE;
    const int2 lane = (int2)(index % PACKET_SIZE, index % PACKET_SIZE + 1);
    // A variable index would move `packets` from registers to the stack.
    packet selected = 0;
    UNROLL
    for (int i = 0; i < PACKET_BATCH; ++i)
      selected = select_lanes(packets[i], i == index / PACKET_SIZE ? lane : (int2)0, selected);
    if (element_row >= params->row_end || element_col >= params->col_end || !has_nan(sum_lanes(selected)))
      continue;
    const packet recomputed = broadcast_packet(recompute_accumulator(params, element_row, element_col, 0, 1));
    UNROLL
    for (int i = 0; i < PACKET_BATCH; ++i)
      packets[i] = select_lanes(recomputed, i == index / PACKET_SIZE ? lane : (int2)0, packets[i]);
  }
}
#endif

// The range of lanes of the packet at (row, col) that C stores.
INLINE int2 get_stored_lanes(const epilogue_params params, int row, int col) {
  int2 valid_lanes = (int2)(params.col_begin - col, params.col_end - col);
  const int diagonal = params.diagonal + row - col;
  if (C_TRIANGLE && params.lower_bandwidth == 0) valid_lanes.x = max(valid_lanes.x, diagonal);
  if (C_TRIANGLE && params.upper_bandwidth == 0) valid_lanes.y = min(valid_lanes.y, diagonal + 1);
  return valid_lanes;
}

// Clears the imaginary part where the packet x at (row, col) crosses the diagonal of a Hermitian C.
INLINE packet make_diagonal_real(const epilogue_params params, int row, int col, packet x) {
  return C_TRIANGLE && params.hermitian ? clear_imaginary_lane(x, params.diagonal + row - col) : x;
}

#if FUSED_EPILOGUE
INLINE real load_bias(const epilogue_params params, int index) {
  return widen_output(params.bias[index * params.bias_stride]);
}

INLINE packet load_col_bias(const epilogue_params params, int col) {
  packet x = 0;
  if (params.bias && !params.bias_per_row) {
    UNROLL
    for (int lane = 0; lane < PACKET_SIZE; ++lane)
      ((real*)&x)[lane] = load_bias(params, clamp(col + lane, params.col_begin, params.col_end - 1));
  }
  return x;
}

// Both activations propagate NaN.
INLINE packet apply_activation(int activation, packet x) {
  if (activation == RELU) return x < (real)0 ? (packet)0 : x;
  if (activation != GELU) return x;
  x = x < (real)-64 ? (packet)-64 : x;  // avoids -Inf * 0
  return (real)0.5f * x * erfc(-x * sqrt((real)0.5f));
}
#endif

#define FOR_EACH_VALID_PACKET(i)                      \
  _Pragma("unroll") for (int i = 0; i < PACKET_BATCH; \
                         ++i) if (i < packet_count && i * row_step < remaining_rows)

// Applies the epilogue to packets[i] and stores it at (row + i * row_step, col), for i < packet_count. For
// one split of a split-K tile it stores the unscaled partial sums in the workspace instead.
INLINE void apply_epilogue(const epilogue_params params, int row, int col, int row_step, int packet_count,
                           packet packets[PACKET_BATCH]) {
  const int remaining_rows = params.row_end - row;
  const int2 first_row_lanes = get_stored_lanes(params, row, col),
             last_row_lanes = get_stored_lanes(params, row + (packet_count - 1) * row_step, col);
  if (remaining_rows <= 0 || last_row_lanes.y <= 0 || (C_TRIANGLE && first_row_lanes.x >= PACKET_SIZE))
    return;
#if STRUCTURED_OPERAND
  recompute_nan_packets(&params, row, col, row_step, packet_count, packets);
#endif
  if (params.partial) {
    global scalar* partial = params.partial + row * params.partial_pitch + col;
    FOR_EACH_VALID_PACKET(i) {
      *(global packet*)(partial + i * row_step * params.partial_pitch) = packets[i];
    }
    return;
  }
  global output_storage_t* c = params.c + row * params.ld + col * COMPONENT_COUNT;
  const long stride = row_step * params.ld;
  // Adding -0 preserves every value of beta C, including the sign of a zero.
  const packet zero_product = is_zero(params.beta) ? (packet)0 : -(packet)0;
  UNROLL
  for (int i = 0; i < PACKET_BATCH; ++i) packets[i] = scale_packet(params.alpha, packets[i]);
  if (is_zero(params.alpha)) {
    UNROLL
    for (int i = 0; i < PACKET_BATCH; ++i) packets[i] = zero_product;
  }
  const bool are_packets_full = is_full_packet(first_row_lanes) && is_full_packet(last_row_lanes);
  if (!is_zero(params.beta)) {
    packet old_c[PACKET_BATCH];
    if (!C_TRIANGLE || are_packets_full) {
      // Rows beyond row_end read the first row again, which keeps these loads free of branches.
      UNROLL
      for (int i = 0; i < PACKET_BATCH; ++i)
        old_c[i] = read_packet(i < packet_count && i * row_step < remaining_rows ? c + i * stride : c,
                               C_TRIANGLE ? (int2)(0, PACKET_SIZE) : first_row_lanes);
    } else {
      UNROLL
      for (int i = 0; i < PACKET_BATCH; ++i)
        old_c[i] = read_elements(c + i * stride, COMPONENT_COUNT,
                                 i < packet_count && i * row_step < remaining_rows
                                     ? get_stored_lanes(params, row + i * row_step, col)
                                     : (int2)0);
    }
    UNROLL
    for (int i = 0; i < PACKET_BATCH; ++i)
      packets[i] += scale_packet(params.beta, make_diagonal_real(params, row + i * row_step, col, old_c[i]));
  }
#if FUSED_EPILOGUE
  const packet col_bias = load_col_bias(params, col);
  FOR_EACH_VALID_PACKET(i) {
    packets[i] =
        apply_activation(params.activation, packets[i] + (params.bias && params.bias_per_row
                                                              ? (packet)load_bias(params, row + i * row_step)
                                                              : col_bias));
  }
#endif
  UNROLL
  for (int i = 0; i < PACKET_BATCH; ++i)
    packets[i] = make_diagonal_real(params, row + i * row_step, col, packets[i]);
  // The common case takes one test for the whole batch.
  if (packet_count == PACKET_BATCH && (packet_count - 1) * row_step < remaining_rows && are_packets_full) {
    UNROLL
    for (int i = 0; i < PACKET_BATCH; ++i) write_packet(c + i * stride, (int2)(0, PACKET_SIZE), packets[i]);
  } else {
    FOR_EACH_VALID_PACKET(i) {
      write_packet(c + i * stride, get_stored_lanes(params, row + i * row_step, col), packets[i]);
    }
  }
}

// The in-kernel split-K reduction. `thread_count` work-items sum the height x width region at (first_row,
// first_col) of a tile's partials, in order of split index, and apply the epilogue.
INLINE void reduce_split_k_partials(const gemm_args args, epilogue_params params,
                                    global const scalar* first_partial, int first_row, int first_col,
                                    int height, int width, int thread, int thread_count) {
  const int threads_per_row = MIN((width & -width) / PACKET_SIZE, thread_count),
            row_step = thread_count / threads_per_row;
  params.partial = 0;
#if STRUCTURED_OPERAND
  params.recompute_nan = false;  // each split has already recomputed its own
#endif
  params.row_end = min(params.row_end, first_row + height);
  for (int col = first_col + thread % threads_per_row * PACKET_SIZE;
       col < min(first_col + width, params.col_end); col += threads_per_row * PACKET_SIZE)
    for (int row = first_row + thread / threads_per_row; row < params.row_end;
         row += row_step * PACKET_BATCH) {
      packet sums[PACKET_BATCH] = {0};
      global const scalar* partial = first_partial + col;
#pragma unroll 2
      for (int split = 0; split < args.split_count;
           ++split, partial += args.partial_row_count * args.partial_pitch) {
        UNROLL
        for (int i = 0; i < PACKET_BATCH; ++i)
          sums[i] += *(global const packet*)(partial + min(row + i * row_step, params.row_end - 1) *
                                                           args.partial_pitch);
      }
      apply_epilogue(params, row, col, row_step, PACKET_BATCH, sums);
    }
}
#if 0
)CL" "#endif\n"
#endif
