#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/crt/reconstruction.cl"
#endif
// The kernel that finds each accepted element from its residues by the Chinese remainder theorem, undoes the
// scaling, and applies the epilogue. The arithmetic is exact, on integers in 16-bit limbs, until the
// conversion to double. Follows slices.cl, and nvidia/ptx_bytes.cl or common/bytes.cl.
//
// Defines, with M for the product of the moduli:
//   RANGE_LIMBS              M, from the lowest limb
//   RANGE_RECIPROCAL         2^136 / M
//   RECONSTRUCTION_WEIGHTS   for each component, pair of planes and limb, that limb of both planes' weights.
//   A
//                            component is congruent to the sum of its weighted residues modulo M.
//   GROUPS_PER_TILE
#define LIMB_COUNT 7
#define PLANE_PAIR_COUNT (PLANE_COUNT / 2)

// The number in (-M / 2, M / 2) that is congruent to the one whose limbs, each below 2^30, are `sums`. It is
// exact if a double can represent it.
INLINE double convert_limbs(const uint sums[LIMB_COUNT]) {
  const uint range_limbs[LIMB_COUNT] = {RANGE_LIMBS};
  const uint quotient = (mul_hi(sums[6] + (sums[5] >> 16), (uint)RANGE_RECIPROCAL) + 128) >> 8;
  int limbs[LIMB_COUNT];
  UNROLL
  for (int i = 0; i < LIMB_COUNT; ++i) limbs[i] = sums[i] - quotient * range_limbs[i];
  // The number is high 2^48 + low, with low in [0, 2^48). The intermediate values of `high` may wrap around.
  const long low_sum = limbs[0] + limbs[1] * (1L << 16) + limbs[2] * (1L << 32);
  const long high = (ulong)(low_sum >> 48) + (ulong)(long)limbs[3] + ((ulong)(long)limbs[4] << 16) +
                    ((ulong)(long)limbs[5] << 32) + ((ulong)(long)limbs[6] << 48);
  return (double)high * 0x1p48 + (double)(low_sum & ((1L << 48) - 1));
}

// Element `element` of the fragment whose word in each plane is in `words`.
INLINE scalar reconstruct_element(const uint words[PLANE_COUNT], int element) {
  const uint weights[COMPONENT_COUNT][PLANE_PAIR_COUNT][LIMB_COUNT] = {RECONSTRUCTION_WEIGHTS};
  uint sums[COMPONENT_COUNT][LIMB_COUNT] = {{0}};
  UNROLL
  for (int pair = 0; pair < PLANE_PAIR_COUNT; ++pair) {
    // Two elements' residues in both planes.
    const uint residues = prmt(words[2 * pair], words[2 * pair + 1], element < 2 ? 0x5140 : 0x7362);
    UNROLL
    for (int i = 0; i < COMPONENT_COUNT * LIMB_COUNT; ++i) {
      const int component = i / LIMB_COUNT, limb = i % LIMB_COUNT;
      sums[component][limb] =
          dp2a(weights[component][pair][limb], residues, element % 2, sums[component][limb]);
    }
  }
#if COMPONENT_COUNT == 2
  return (scalar)(convert_limbs(sums[0]), convert_limbs(sums[1]));
#else
  return convert_limbs(sums[0]);
#endif
}

// GROUPS_PER_TILE work-groups for each tile. Those beyond the accepted tiles exit. The work-groups start with
// the last tile, whose last planes are still in the cache.
KERNEL(CRT_GROUP_SIZE) void crt_reconstruct(CRT_PARAMETERS) {
  const uint group = get_num_groups(0) - 1 - get_group_id(0), position = group / GROUPS_PER_TILE;
  if (position >= get_scheduled_tile_count(args, workspace)) return;
  const work_tile work = get_work_tile(args, get_scheduled_index(args, workspace, position));
  DECLARE_EPILOGUE_PARAMS(params, work);
  params.partial = 0;
#if STRUCTURED_OPERAND
  params.recompute_nan = false;  // an accepted tile has only finite inputs
#endif
  global const row_state *rows = get_row_states(crt, workspace, get_first_row_block(crt, args, work, false)),
                         *cols = get_row_states(crt, workspace, get_first_row_block(crt, args, work, true));
  global const uint* first_plane = get_product_plane(crt, workspace, position, 0);
  const uint words_per_group = PRODUCT_PLANE_WORDS / GROUPS_PER_TILE;
  NO_UNROLL
  for (uint first_word = 0; first_word < words_per_group; first_word += CRT_GROUP_SIZE) {
    const uint word = group % GROUPS_PER_TILE * words_per_group + first_word + get_local_id(0);
    const int2 origin =
        get_fragment_origin(word / 4 % CRT_GROUP_SIZE, word / 4 / CRT_GROUP_SIZE * 4 + word % 4);
    if (origin.x >= params.col_end || origin.y >= params.row_end) continue;
    uint words[PLANE_COUNT];
    UNROLL
    for (int plane = 0; plane < PLANE_COUNT; ++plane)
      words[plane] = first_plane[plane * PRODUCT_PLANE_WORDS + word];
    // The first factor neither overflows nor underflows.
    scalar values[2][2];
    UNROLL
    for (int i = 0; i < 4; ++i)
      values[i / 2][i % 2] = reconstruct_element(words, i) *
                             get_power_of_two(-rows[origin.y + i / 2 * 8].scale_exponent) *
                             get_power_of_two(-cols[origin.x + i % 2].scale_exponent);
    UNROLL
    for (int col = 0; col < 2; col += PACKET_SIZE) {
      packet packets[PACKET_BATCH] = {0};
      UNROLL
      for (int row = 0; row < 2; ++row) {
#if PACKET_SIZE == 2
        packets[row] = (packet)(values[row][0], values[row][1]);
#else
        packets[row] = values[row][col];
#endif
      }
      apply_epilogue(params, origin.y, origin.x + col, 8, 2, packets);
    }
  }
}
#if 0
)CL" "#endif\n"
#endif
