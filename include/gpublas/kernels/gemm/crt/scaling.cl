#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/crt/scaling.cl"
#endif
// The kernels that choose each row's scale and prepare the guard. They use no double arithmetic.
// crt_measure_rows bounds each row's norms. crt_sample_magnitudes turns those into the row's state, and
// stores a sample of its magnitudes as bytes. Follows slices.cl.
//
// Defines: MAX_SQUARED_NORM, half the product of the moduli; MIN_NONZERO_COUNT.

// The sums below are of truncated magnitudes, in float. With this factor they are upper bounds.
#define NORM_MARGIN (1 + 0x1p-6f)
// The biased exponents of a row's largest magnitude for which no sum can overflow, and subnormals round to 0.
#define MIN_ROW_EXPONENT (1023 - 880)
#define MAX_ROW_EXPONENT (1023 + 490)

// Of a part of a row. The identity is all zeros.
typedef struct {
  int exponent;                     // biased, of the largest magnitude
  float magnitude_sum, square_sum;  // in units of 2^(exponent - 1023)
  uint nonzero_count;
} __attribute__((aligned(16))) row_summary;

INLINE int get_high_magnitude_bits(double x) { return as_int2(x).y & INT_MAX; }

// |x| over 2^(exponent - 1023), truncated to 21 bits. The quotient must be below 2^127.
INLINE float get_relative_magnitude(double x, int exponent) {
  return as_float(max(get_high_magnitude_bits(x) - (exponent - 127) * (1 << 20), 0) << 3);
}

INLINE row_summary merge_summaries(const row_summary x, const row_summary y) {
  const int exponent = max(x.exponent, y.exponent);
  const float x_factor = as_float(max(127 + x.exponent - exponent, 0) << 23),
              y_factor = as_float(max(127 + y.exponent - exponent, 0) << 23);
  const row_summary merged = {exponent, x.magnitude_sum * x_factor + y.magnitude_sum * y_factor,
                              x.square_sum * x_factor * x_factor + y.square_sum * y_factor * y_factor,
                              x.nonzero_count + y.nonzero_count};
  return merged;
}

INLINE row_summary summarize_slice(const scalar values[SLICE_SIZE]) {
  int max_bits = (MIN_ROW_EXPONENT - 1) << 20;
  UNROLL
  for (int i = 0; i < SLICE_SIZE * COMPONENT_COUNT; ++i)
    max_bits = max(max_bits, get_high_magnitude_bits(get_component(values[i % SLICE_SIZE], i / SLICE_SIZE)));
  row_summary summary = {max_bits >> 20, 0, 0, 0};
  UNROLL
  for (int i = 0; i < SLICE_SIZE * COMPONENT_COUNT; ++i) {
    const double value = get_component(values[i % SLICE_SIZE], i / SLICE_SIZE);
    const float magnitude = get_relative_magnitude(value, summary.exponent);
    summary.magnitude_sum += magnitude;
    summary.square_sum += magnitude * magnitude;
    summary.nonzero_count += (get_high_magnitude_bits(value) | as_int2(value).x) != 0;
  }
  return summary;
}

INLINE global row_summary* get_summary(const crt_args crt, global uchar* workspace, const slice_coord coord,
                                       int part) {
  return (global row_summary*)(workspace + crt.summaries_offset) +
         ((size_t)coord.row_block * crt.summary_count + part) * ROW_BLOCK_SIZE + coord.row % ROW_BLOCK_SIZE;
}

// The parts are crt.summary_count interleaved sets of blocks. The work-groups run in the reverse order of
// crt_store_residues', which then finds its first inputs in the cache. This kernel also clears the flags.
KERNEL(CRT_GROUP_SIZE) void crt_measure_rows(CRT_PARAMETERS) {
  local row_summary summaries[SLICES_PER_ROW][GROUP_ROWS + 1];
  const uint flag_count = get_rejection_flag_index(crt, args, args.c.entry_count, 0, 0);
  for (size_t i = get_group_id(0) * CRT_GROUP_SIZE + get_local_id(0); i < flag_count;
       i += get_num_groups(0) * CRT_GROUP_SIZE)
    get_flags(crt, workspace)[i] = 0;

  const slice_coord coord =
      get_slice_coord(crt, args, get_num_groups(0) - 1 - get_group_id(0), crt.summary_count);
  row_summary summary = {0, 0, 0, 0};
  NO_UNROLL
  for (int k_block = coord.part; k_block < get_plane_block_count(args); k_block += crt.summary_count) {
    if (is_block_unused(args, coord, k_block)) continue;
    scalar values[SLICE_SIZE];
    LOAD_SLICE(values, coord, k_block, 1);
    summary = merge_summaries(summary, summarize_slice(values));
  }
  summaries[coord.slice][coord.row % GROUP_ROWS] = summary;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (coord.slice != 0) return;
  NO_UNROLL
  for (int slice = 1; slice < SLICES_PER_ROW; ++slice)
    summary = merge_summaries(summary, summaries[slice][coord.row % GROUP_ROWS]);
  *get_summary(crt, workspace, coord, coord.part) = summary;
}

// The scale is the largest that keeps the row's squared 2-norm below MAX_SQUARED_NORM, so that every sum of
// products is within the range of the moduli.
INLINE row_state make_row_state(const crt_args crt, const row_summary summary) {
  row_state state = {0, summary.nonzero_count == 0 ? -INFINITY : INFINITY};
  if (summary.nonzero_count < MIN_NONZERO_COUNT || summary.exponent < MIN_ROW_EXPONENT ||
      summary.exponent > MAX_ROW_EXPONENT)
    return state;
  const int relative_exponent =
      ((as_int(MAX_SQUARED_NORM / (summary.square_sum * NORM_MARGIN)) >> 23) - 127) / 2;
  state.scale_exponent = relative_exponent - (summary.exponent - 1023);
  state.threshold =
      summary.magnitude_sum * NORM_MARGIN * as_float((127 + relative_exponent) << 23) * crt.threshold_factor;
  return state;
}

// Each part is one block of the sample.
KERNEL(CRT_GROUP_SIZE) void crt_sample_magnitudes(CRT_PARAMETERS) {
  const slice_coord coord = get_slice_coord(crt, args, get_group_id(0), crt.sample_block_count);
  scalar values[SLICE_SIZE];
  LOAD_SLICE(values, coord, coord.part, crt.sample_stride);
  row_summary summary = {0, 0, 0, 0};
#pragma unroll 4
  for (int part = 0; part < crt.summary_count; ++part)
    summary = merge_summaries(summary, *get_summary(crt, workspace, coord, part));
  const row_state state = make_row_state(crt, summary);
  if (coord.part == 0 && coord.slice == 0) *get_row_state(crt, workspace, coord) = state;

  // The bytes of a rejected row do not matter.
  const int byte_exponent =
      isfinite(state.threshold) ? 1023 + crt.magnitude_shift - state.scale_exponent : 2047;
  global uchar* destination = get_slice_address(crt, args, workspace, coord);
  UNROLL
  for (int component = 0; component < COMPONENT_COUNT; ++component) {
    uint words[4] = {0, 0, 0, 0};
    UNROLL
    for (int i = 0; i < SLICE_SIZE; ++i) {
      const float magnitude = get_relative_magnitude(get_component(values[i], component), byte_exponent);
      words[i / 4] += min((uint)magnitude, 255u) << i % 4 * 8;
    }
    *(global uint4*)(destination + (coord.part * COMPONENT_COUNT + component) * PLANE_BLOCK_BYTES) =
        (uint4)(words[0], words[1], words[2], words[3]);
  }
}
#if 0
)CL" "#endif\n"
#endif
