#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/crt/residues.cl"
#endif
// The kernel that scales the operands, rounds them to integers, and stores their planes. With r a square root
// of -1 modulo p, the two planes of x + i y are x + r y and x - r y. Each maps sums and products of Gaussian
// integers to those of residues. Follows slices.cl, and nvidia/ptx_bytes.cl or common/bytes.cl.
//
// Defines: MODULI. RESIDUE_WEIGHTS has three words for each modulus p and component. With f = 1 for the real
// component and r for the imaginary one, their first eight bytes are f 256^j mod p, and the last word is
// -f 2^56 mod p.

// This bias makes every scaled value positive.
#define INTEGER_BIAS (1L << 56)

// A number below 2^20 that is congruent to the weighted value whose biased bytes are in `integer`.
INLINE uint sum_weighted_bytes(uint2 integer, const uint weights[3]) {
  return dp4a(integer.y, weights[1], dp4a(integer.x, weights[0], weights[2]));
}

// x mod `modulus`, for an x below 2^24.
INLINE uint reduce_small(uint x, uint modulus) { return x - mul_hi(x, UINT_MAX / modulus + 1) * modulus; }

// Each part is one block of k.
KERNEL(CRT_GROUP_SIZE) void crt_store_residues(CRT_PARAMETERS) {
  const slice_coord coord = get_slice_coord(crt, args, get_group_id(0), get_plane_block_count(args));
  if (get_flags(crt, workspace)[coord.row_block] == 0 || is_block_unused(args, coord, coord.part)) return;
  scalar values[SLICE_SIZE];
  LOAD_SLICE(values, coord, coord.part, 1);
  const double scale = get_power_of_two(get_row_state(crt, workspace, coord)->scale_exponent);
  const scalar scales = conjugate_if((scalar)scale, coord.is_b ? args.b.conjugate : args.a.conjugate);
  uint2 integers[SLICE_SIZE][COMPONENT_COUNT];
  UNROLL
  for (int i = 0; i < SLICE_SIZE; ++i) {
    UNROLL
    for (int component = 0; component < COMPONENT_COUNT; ++component)
      integers[i][component] =
          as_uint2(convert_long_rte(get_component(values[i] * scales, component)) + INTEGER_BIAS);
  }

  const uint moduli[MODULUS_COUNT] = {MODULI}, weights[MODULUS_COUNT][COMPONENT_COUNT][3] = {RESIDUE_WEIGHTS};
  global uchar* destination =
      get_slice_address(crt, args, workspace, coord) + (long)coord.part * PLANE_BLOCK_BYTES;
  const long plane_bytes = (long)get_plane_block_count(args) * PLANE_BLOCK_BYTES;
  UNROLL
  for (int index = 0; index < MODULUS_COUNT; ++index) {
    const uint modulus = moduli[index];
    uint words[COMPONENT_COUNT][4] = {{0}};
    UNROLL
    for (int i = 0; i < SLICE_SIZE; ++i) {
      const uint real_sum = sum_weighted_bytes(integers[i][0], weights[index][0]);
#if COMPONENT_COUNT == 2
      const uint imaginary_sum = sum_weighted_bytes(integers[i][1], weights[index][1]);
      words[0][i / 4] += reduce_small(real_sum + imaginary_sum, modulus) << i % 4 * 8;
      words[1][i / 4] += reduce_small(real_sum + (modulus << 14) - imaginary_sum, modulus) << i % 4 * 8;
#else
      words[0][i / 4] += reduce_small(real_sum, modulus) << i % 4 * 8;
#endif
    }
    UNROLL
    for (int plane = 0; plane < COMPONENT_COUNT; ++plane, destination += plane_bytes)
      *(global uint4*)destination =
          (uint4)(words[plane][0], words[plane][1], words[plane][2], words[plane][3]);
  }
}
#if 0
)CL" "#endif\n"
#endif
