#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/widened_product.cl"
#endif
// The last scheme for floats: it widens them to doubles, whose products are exact and cannot overflow, and
// multiplies those on the tensor cores. It runs in the launch of bf16x6. Each consumer warp group loads its
// own blocks, through its warps' epilogue scratch areas. Follows nvidia/ptx_mma_f64.cl.
//
// Defines: WARP_COUNT_M is a multiple of 4, so that a warp group's regions have the same columns;
// CONSUMER_REGISTERS.
#define WIDENED_TILE_K 8
// Without the producers' registers, more than 16 doubles would make the common path spill. A warp then takes
// a quarter of its columns in each pass.
#define WIDENED_PASS_COUNT (CONSUMER_REGISTERS == 0 && ACCUMULATOR_COUNT > 32 ? 4 : 1)
#define WIDENED_SUM_COUNT (ACCUMULATOR_COUNT / WIDENED_PASS_COUNT)
#define WIDENED_ROW_COUNT(is_b) ((is_b) ? WARP_N / WIDENED_PASS_COUNT : 4 * WARP_M)
#define WIDENED_LOAD_COUNT(is_b) (WIDENED_ROW_COUNT(is_b) * WIDENED_TILE_K / WARP_GROUP_SIZE)
// Loops have this constant bound, so that they are unrolled before their function is inlined.
#define FOR_EACH_WIDENED_LOAD(i, is_b)                                                            \
  _Pragma("unroll") for (int i = 0; i < MAX(WIDENED_LOAD_COUNT(false), WIDENED_LOAD_COUNT(true)); \
                         ++i) if (i < WIDENED_LOAD_COUNT(is_b))
// A buffer has the rows of A and then those of B, each of WIDENED_TILE_K floats.
#define WIDENED_BUFFER_FLOATS ((WIDENED_ROW_COUNT(false) + WIDENED_ROW_COUNT(true)) * WIDENED_TILE_K)

typedef char widened_buffers_fit[WARP_COUNT_M % 4 == 0 && (WIDENED_PASS_COUNT == 1 || MMA_BLOCKS_M == 1) &&
                                         2 * WIDENED_BUFFER_FLOATS * 4 <= 4 * EPILOGUE_SCRATCH_BYTES
                                     ? 1
                                     : -1];

// The (k index, row) in a block of this work-item's first load. The others follow every 16 rows. A warp loads
// whole sectors in either orientation.
INLINE int2 get_widened_load_coord(bool is_b, uint thread) {
  thread %= WARP_GROUP_SIZE;
  return IS_K_MAJOR(is_b) ? (int2)(thread % 8, thread / 8)
                          : (int2)(thread / 8 % 8, thread % 8 + thread / 64 * 8);
}

// get_real_offset() for `coord`, which is (k index, row).
INLINE long get_widened_offset(const mainloop_args args, bool is_b, int2 coord) {
  const int2 stored = IS_K_MAJOR(is_b) ? coord : coord.yx;
  return get_real_offset(is_b, is_b ? args.b.ld : args.a.ld, stored.y, stored.x);
}

// Where one work-item loads an operand from.
typedef struct {
  int row;                      // of the block, in reals
  int unchecked_k_end;          // blocks that end at or before this need no bounds checks
  global const float* address;  // of the first load of the next such block
} widened_cursor;

// `k_range` is in reals.
INLINE widened_cursor make_widened_cursor(const mainloop_args args, const gemm_inputs inputs, bool is_b,
                                          int row, int2 k_range, uint thread) {
  const bool has_all_rows =
      row + WIDENED_ROW_COUNT(is_b) <= (is_b ? args.b.rows : args.a.rows) * EXPANSION(is_b);
  const widened_cursor cursor = {
      row, ACCESS_MODE(is_b) == PLAIN && has_all_rows ? k_range.y : 0,
      (is_b ? inputs.b : inputs.a) +
          get_widened_offset(args, is_b, (int2)(k_range.x, row) + get_widened_load_coord(is_b, thread))};
  return cursor;
}

// Loads this work-item's reals of the next block, which is at `k_index`. Those from `k_end` on are zero.
INLINE void load_widened_block(float values[], widened_cursor* cursor, const mainloop_args args,
                               const gemm_inputs inputs, bool is_b, int k_index, int k_end, uint thread) {
  if (k_index + WIDENED_TILE_K <= cursor->unchecked_k_end) {
    FOR_EACH_WIDENED_LOAD(i, is_b) {
      values[i] = cursor->address[i * get_widened_offset(args, is_b, (int2)(0, 16))];
    }
    // A k-major block uses a quarter of each cache line, and the first use would wait for memory.
    const int lane_k = get_widened_load_coord(is_b, thread).x;
    if (IS_K_MAJOR(is_b) && k_index % 32 == 0 && lane_k < WIDENED_LOAD_COUNT(is_b))
      prefetch_to_l2(cursor->address + get_widened_offset(args, is_b, (int2)(64, 16 * lane_k)));
    cursor->address += get_widened_offset(args, is_b, (int2)(WIDENED_TILE_K, 0));
    return;
  }
  const operand source = OPERAND_INITIALIZER(args, inputs, is_b);
  FOR_EACH_WIDENED_LOAD(i, is_b) {
    const int2 coord = (int2)(k_index, cursor->row + 16 * i) + get_widened_load_coord(is_b, thread),
               stored = IS_K_MAJOR(is_b) ? coord : coord.yx;
    values[i] = coord.x < k_end ? as_float(gather_real_bits(&source, is_b, stored.y, stored.x)) : 0;
  }
}

// The signs of a complex expansion depend only on the parities of the coordinates.
INLINE void store_widened_block(local float* block, const float values[], const mainloop_args args, bool is_b,
                                uint thread) {
  const int2 coord = get_widened_load_coord(is_b, thread);
  const uint sign_mask = EXPANSION(is_b) == 1 ? 0 : get_expansion_sign(args, coord.y, coord.x);
  block += coord.y * WIDENED_TILE_K + coord.x;
  FOR_EACH_WIDENED_LOAD(i, is_b) {
    block[16 * i * WIDENED_TILE_K] = as_float(as_uint(values[i]) ^ sign_mask);
  }
}

// A lane takes two adjacent values of k, which the instruction treats as 4 apart in both operands.
INLINE void multiply_widened_blocks(double sums[WIDENED_SUM_COUNT], local const float* buffer, uint thread) {
  const uint lane_row = thread % 32 / 4, warp_row = thread / 32 % 4 * WARP_M;
  // A lane's two rows of an expanded A are adjacent: see mma_wgmma_split_a.cl.
  const uint second_row = EXPANSION(false) == 2 ? 1 : 8;
  local const float2 *a_pairs = (local const float2*)buffer + (warp_row + lane_row * EXPANSION(false)) * 4 +
                                thread % 4,
                     *b_pairs = (local const float2*)buffer + WIDENED_ROW_COUNT(false) * 4 + thread % 32;
  double a[MMA_BLOCKS_M][4];
  UNROLL
  for (int i = 0; i < 2 * MMA_BLOCKS_M; ++i) {
    const float2 pair = a_pairs[(i / 2 * 16 + i % 2 * second_row) * 4];
    a[i / 2][i % 2] = pair.x, a[i / 2][i % 2 + 2] = pair.y;
  }
  UNROLL
  for (int j = 0; j < MMA_BLOCKS_N / WIDENED_PASS_COUNT; ++j) {
    const float2 pair = b_pairs[32 * j];
    const double b[2] = {pair.x, pair.y};
    UNROLL
    for (int i = 0; i < MMA_BLOCKS_M; ++i) mma_sync_m16n8k8(sums + (i * MMA_BLOCKS_N + j) * 4, a[i], b);
  }
}

// Adds the product of `work` to `sums`, for the columns of one pass from warp_origin.x on.
INLINE void accumulate_widened_pass(double sums[WIDENED_SUM_COUNT], local uchar* memory,
                                    const mainloop_args args, const work_tile work, const gemm_inputs inputs,
                                    int2 warp_origin) {
  const uint thread = read_thread_index();
  local float* buffers = (local float*)(memory + EPILOGUE_SCRATCH_OFFSET +
                                        thread / WARP_GROUP_SIZE * 4 * EPILOGUE_SCRATCH_BYTES);
  const int2 k_range = (int2)(work.k_begin, work.k_end) * COMPONENT_COUNT;
  widened_cursor a_cursor = make_widened_cursor(
                     args, inputs, false,
                     work.row * EXPANSION(false) + warp_origin.y / (4 * WARP_M) * (4 * WARP_M), k_range,
                     thread),
                 b_cursor = make_widened_cursor(args, inputs, true,
                                                work.col * EXPANSION(true) + warp_origin.x, k_range, thread);
  float a[WIDENED_LOAD_COUNT(false)] = {0}, b[WIDENED_LOAD_COUNT(true)] = {0};
  bar_sync_warp_group(thread);
  // Each iteration multiplies the blocks that the previous one loaded. The first multiplies zeros.
  NO_UNROLL
  for (int k_index = k_range.x; k_index - WIDENED_TILE_K < k_range.y; k_index += WIDENED_TILE_K) {
    local float* buffer = buffers + (uint)k_index / WIDENED_TILE_K % 2 * WIDENED_BUFFER_FLOATS;
    store_widened_block(buffer, a, args, false, thread);
    store_widened_block(buffer + WIDENED_ROW_COUNT(false) * WIDENED_TILE_K, b, args, true, thread);
    bar_sync_warp_group(thread);
    load_widened_block(a, &a_cursor, args, inputs, false, k_index, k_range.y, thread);
    load_widened_block(b, &b_cursor, args, inputs, true, k_index, k_range.y, thread);
    multiply_widened_blocks(sums, buffer, thread);
  }
  bar_sync_warp_group(thread);
}

// Sets `accumulators` to the product of `work`, without the pipeline. All warps of a warp group call this.
INLINE void compute_widened_product(real accumulators[ACCUMULATOR_COUNT], local uchar* memory,
                                    const mainloop_args args, const work_tile work, const gemm_inputs inputs,
                                    int2 warp_origin) {
  clear_accumulators(accumulators);
  NO_UNROLL
  for (int pass = 0; pass < WIDENED_PASS_COUNT; ++pass, warp_origin.x += WIDENED_ROW_COUNT(true)) {
    double sums[WIDENED_SUM_COUNT] = {0};
    accumulate_widened_pass(sums, memory, args, work, inputs, warp_origin);
    // Shifting the earlier passes down keeps every index constant.
    const int earlier_count = ACCUMULATOR_COUNT - WIDENED_SUM_COUNT;
    UNROLL
    for (int i = 0; i < earlier_count; ++i) accumulators[i] = accumulators[i + WIDENED_SUM_COUNT];
    UNROLL
    for (int i = 0; i < WIDENED_SUM_COUNT; ++i) accumulators[earlier_count + i] = (float)sums[i];
  }
}
#if 0
)CL" "#endif\n"
#endif
