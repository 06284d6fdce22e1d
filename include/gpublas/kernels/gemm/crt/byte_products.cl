#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/crt/byte_products.cl"
#endif
// The two jobs of the kernel `gemm`, apart from the multiplication. With crt.multiplies_samples, it
// multiplies the sampled magnitudes of every tile, and flags the tiles that the guard rejects. Otherwise it
// multiplies the planes of the accepted tiles, and stores the residues of the sums. Follows state.cl.
//
// Defines: MODULI; MODULUS_RECIPROCALS, which has ceil(2^(32 + s) / p) for each modulus p in (2^s, 2^(s +
// 1)].

// A sum of this many blocks of products, and one residue, is below 2^31.
#define MAX_BLOCKS_PER_SUM 256

constant uint moduli[MODULUS_COUNT] = {MODULI}, modulus_reciprocals[MODULUS_COUNT] = {MODULUS_RECIPROCALS};

// One tile of one product of byte matrices.
typedef struct {
  work_tile work;
  uint position, plane;
  int first_block, end_block;  // among the blocks of a row block
  // Block i of A multiplies block i ^ b_block_mask of B. For the imaginary parts of complex samples, this
  // pairs each component with the other.
  int b_block_mask;
} byte_product;

INLINE uint get_listed_tile_count(const crt_args crt, const gemm_args args, global uchar* workspace) {
  return crt.multiplies_samples ? get_work_tile_count(args) : get_scheduled_tile_count(args, workspace);
}

INLINE uint get_planes_per_tile(const crt_args crt) {
  return crt.multiplies_samples ? PLANES_PER_MODULUS : PLANE_COUNT;
}

// `index` enumerates the `tile_count` tiles of each plane in turn, so that concurrent tiles share operands.
INLINE byte_product get_byte_product(const crt_args crt, const gemm_args args, global uchar* workspace,
                                     uint tile_count, uint index) {
  byte_product product;
  product.plane = index / tile_count;
  product.position = index - product.plane * tile_count;
  product.work =
      get_work_tile(args, crt.multiplies_samples ? product.position
                                                 : get_scheduled_index(args, workspace, product.position));
  const int plane_start = product.plane * get_plane_block_count(args);
  product.first_block = crt.multiplies_samples ? 0 : plane_start + product.work.k_begin / TILE_K;
  product.end_block = crt.multiplies_samples ? crt.sample_block_count * PLANES_PER_MODULUS
                                             : plane_start + (product.work.k_end - 1) / TILE_K + 1;
  product.b_block_mask = crt.multiplies_samples ? product.plane : 0;
  return product;
}

// `sums` are those of work-item `thread`, here and below.
INLINE void check_magnitude_sums(const uint sums[4 * FRAGMENT_COUNT], const crt_args crt,
                                 const gemm_args args, global uchar* workspace, const work_tile work,
                                 uint thread) {
  const int2 origin = get_fragment_origin(thread, 0);
  global const row_state *rows = get_row_states(crt, workspace, get_first_row_block(crt, args, work, false)) +
                                 origin.y,
                         *cols = get_row_states(crt, workspace, get_first_row_block(crt, args, work, true)) +
                                 origin.x;
  bool is_accepted = true;
  UNROLL
  for (int i = 0; i < 4 * FRAGMENT_COUNT; ++i) {
    const int2 offset = get_fragment_origin(0, i / 4) + (int2)(i % 2, i / 2 % 2 * 8);
    // A row of zeros and a rejected column give NaN, which rejects.
    is_accepted &= (float)sums[i] >= rows[offset.y].threshold + cols[offset.x].threshold;
  }
  if (!is_accepted)
    get_flags(crt, workspace)[get_rejection_flag_index(crt, args, work.entry, work.row, work.col)] = 1;
}

// Unless `is_first_sum`, the stored residues of the earlier blocks are added first.
INLINE void store_sum_residues(uint sums[4 * FRAGMENT_COUNT], const crt_args crt, global uchar* workspace,
                               const byte_product product, bool is_first_sum, uint thread) {
  global uint4* vectors =
      (global uint4*)get_product_plane(crt, workspace, product.position, product.plane) + thread;
  if (!is_first_sum) {
    UNROLL
    for (int i = 0; i < 4 * FRAGMENT_COUNT; ++i)
      sums[i] += ((global const uint*)(vectors + i / 16 * CRT_GROUP_SIZE))[i / 4 % 4] >> i % 4 * 8 & 255;
  }
  const uint modulus = moduli[product.plane / PLANES_PER_MODULUS],
             reciprocal = modulus_reciprocals[product.plane / PLANES_PER_MODULUS],
             shift = modulus > 128 ? 7 : 6;
  UNROLL
  for (int vector = 0; vector < FRAGMENT_COUNT / 4; ++vector) {
    uint words[4] = {0, 0, 0, 0};
    UNROLL
    for (int i = 0; i < 16; ++i) {
      const uint sum = sums[16 * vector + i];
      words[i / 4] += (sum - (mul_hi(sum, reciprocal) >> shift) * modulus) << i % 4 * 8;
    }
    vectors[vector * CRT_GROUP_SIZE] = (uint4)(words[0], words[1], words[2], words[3]);
  }
}

// Takes the sums of up to MAX_BLOCKS_PER_SUM blocks of `product`, from `first_block` on. A sample has no
// more.
INLINE void consume_sums(uint sums[4 * FRAGMENT_COUNT], const crt_args crt, const gemm_args args,
                         global uchar* workspace, const byte_product product, int first_block, uint thread) {
  if (crt.multiplies_samples) {
    check_magnitude_sums(sums, crt, args, workspace, product.work, thread);
  } else {
    store_sum_residues(sums, crt, workspace, product, first_block == product.first_block, thread);
  }
}
#if 0
)CL" "#endif\n"
#endif
