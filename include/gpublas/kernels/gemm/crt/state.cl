#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/crt/state.cl"
#endif
// The arguments and the workspace that the kernels of int8_crt share. docs/architecture.md lists the kernels,
// and docs/accuracy.md proves the bound.
//
// A plane is a matrix of bytes: the residues of an operand or of the product for one modulus. A complex
// matrix has two planes for each modulus. A row block is 128 rows of one batch entry of an operand. B's row
// blocks are numbered first, and then A's, unless those of B serve as A's too.
//
// Defines: CRT_ARGS_BYTES, the size of the host's crt_args; MODULUS_COUNT; PLANES_PER_MODULUS; TILE_M is 128,
// TILE_N is 256, and TILE_K is 128; WARP_M and WARP_N, the region of a tile that one warp accumulates.
#define PLANE_COUNT (MODULUS_COUNT * PLANES_PER_MODULUS)
#define ROW_BLOCK_SIZE 128
// A block is 128 bytes of k of each row in a row block, in the swizzle of gemm/tensor/local_layout.cl.
#define PLANE_BLOCK_BYTES (ROW_BLOCK_SIZE * TILE_K)
#define CRT_GROUP_SIZE 256

typedef struct {
  // Byte offsets into the workspace.
  long summaries_offset, row_states_offset, flags_offset, fallback_list_offset;
  long operand_planes_offset, product_planes_offset;
  int a_row_block_count, b_row_block_count;  // over all batch entries; A's is 0 if it shares B's
  int summary_count;                         // for each row
  // The guard samples 8 consecutive values of k out of every 8 sample_stride. A sampled magnitude is a scaled
  // value over 2^magnitude_shift, rounded down to a byte.
  int sample_stride, sample_block_count, magnitude_shift;
  float threshold_factor;  // converts a scaled row's 1-norm to its threshold
  int multiplies_samples;  // selects the job of the kernel `gemm`
  // The members of the fallback's gemm_args that differ.
  int fallback_tile_m, fallback_tile_n, fallback_tile_count_m, fallback_tile_count_n;
  int fallback_triangle_tile_count, fallback_data_parallel_tile_count, fallback_split_k_tile_count,
      fallback_split_count;
} crt_args;

typedef char crt_args_size_matches_host[sizeof(crt_args) == CRT_ARGS_BYTES ? 1 : -1];

// args.tile_list_offset locates the list of accepted tiles.
#define CRT_PARAMETERS const crt_args crt, GEMM_PARAMETERS

typedef struct {
  int scale_exponent;  // the row is multiplied by this power of two, and rounded to integers
  // An element of the product is accepted if its sum of sampled magnitudes reaches the sum of its row's and
  // its column's thresholds. INFINITY rejects the row, and -INFINITY marks a row of zeros.
  float threshold;
} row_state;

INLINE int get_plane_block_count(const gemm_args args) { return (args.k - 1) / TILE_K + 1; }

// In one batch entry.
INLINE int get_row_block_count(const gemm_args args, bool is_b) {
  return is_b ? args.tile_count_n * (TILE_N / ROW_BLOCK_SIZE) : args.tile_count_m;
}

// The first row block that `work` reads of one operand.
INLINE uint get_first_row_block(const crt_args crt, const gemm_args args, const work_tile work, bool is_b) {
  const bool reads_b = is_b || crt.a_row_block_count == 0;
  const int entry = (is_b ? args.b.entry_count : args.a.entry_count) == 1 ? 0 : work.entry;
  return (reads_b ? 0 : crt.b_row_block_count) + entry * get_row_block_count(args, reads_b) +
         (is_b ? work.col : work.row) / ROW_BLOCK_SIZE;
}

INLINE global row_state* get_row_states(const crt_args crt, global uchar* workspace, uint row_block) {
  return (global row_state*)(workspace + crt.row_states_offset) + (size_t)row_block * ROW_BLOCK_SIZE;
}

// A row block's planes are consecutive, and so are a plane's blocks. The sampled magnitudes use the same
// memory earlier: each block of samples has one block for each component.
INLINE global uchar* get_operand_blocks(const crt_args crt, const gemm_args args, global uchar* workspace,
                                        uint row_block) {
  return workspace + crt.operand_planes_offset +
         (long)row_block * PLANE_COUNT * get_plane_block_count(args) * PLANE_BLOCK_BYTES;
}

// The flags start with one for each row block, which is set if an accepted tile reads it.
INLINE global uint* get_flags(const crt_args crt, global uchar* workspace) {
  return (global uint*)(workspace + crt.flags_offset);
}

// One flag for each tile follows, which is set if the guard rejects it.
INLINE uint get_rejection_flag_index(const crt_args crt, const gemm_args args, int entry, int row, int col) {
  return crt.a_row_block_count + crt.b_row_block_count +
         (entry * args.tile_count_m + row / TILE_M) * args.tile_count_n + col / TILE_N;
}

// A tile's product is in the layout of the matrix instructions: see gemm/tensor/interfaces.cl. Each of
// CRT_GROUP_SIZE work-items has FRAGMENT_COUNT fragments of two rows, 8 apart, by two adjacent columns.
#define FRAGMENT_COUNT (WARP_M * WARP_N / 128)

// The (column, row) in the tile of a fragment's first element.
INLINE int2 get_fragment_origin(uint thread, uint fragment) {
  const uint warp = thread / 32, lane = thread % 32, warp_count_m = TILE_M / WARP_M;
  return (int2)(warp / warp_count_m * WARP_N + fragment % (WARP_N / 8) * 8 + lane % 4 * 2,
                warp % warp_count_m * WARP_M + fragment / (WARP_N / 8) * 16 + lane / 4);
}

// One plane of the tile at `position` in the list of accepted tiles. A word holds one fragment's residues.
// Vector i * CRT_GROUP_SIZE + t holds fragments 4 i to 4 i + 3 of work-item t.
#define PRODUCT_PLANE_WORDS (TILE_M * TILE_N / 4)
INLINE global uint* get_product_plane(const crt_args crt, global uchar* workspace, uint position,
                                      uint plane) {
  return (global uint*)(workspace + crt.product_planes_offset) +
         ((size_t)position * PLANE_COUNT + plane) * PRODUCT_PLANE_WORDS;
}
#if 0
)CL" "#endif\n"
#endif
