#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/operands.cl"
#endif
// The operands as the tensor-core mainloop sees them: real matrices, with A and B optionally swapped.
//
// A complex product is a real one with twice the k and n. A row of A reads re, im, re, im along k, and each
// element of B is expanded to the block [re im; -im re], so that a row of accumulators reads re, im, re, im
// too. With SWAP_AB, A and B are exchanged everywhere but in the epilogue, in the defines too, so the
// mainloop's A is the expanded operand.
//
// An operand's inner index runs along its contiguous dimension, and its outer index along the other.
//
// Defines: SWAP_AB, TILE_M, TILE_N, TILE_K, and A_K_MAJOR, A_ACCESS_MODE, A_ALIGNED and the same for B.
#define EXPANSION(is_b) ((is_b) != SWAP_AB ? COMPONENT_COUNT : 1)
#define REAL_TILE_M (TILE_M * EXPANSION(false))
#define REAL_TILE_N (TILE_N * EXPANSION(true))
#define REAL_TILE_K (TILE_K * COMPONENT_COUNT)
#define IS_K_MAJOR(is_b) ((is_b) ? B_K_MAJOR : A_K_MAJOR)
#define IS_ALIGNED(is_b) ((is_b) ? B_ALIGNED : A_ALIGNED)
#define ACCESS_MODE(is_b) ((is_b) ? B_ACCESS_MODE : A_ACCESS_MODE)
#define TILE_ROWS(is_b) ((is_b) ? TILE_N : TILE_M)

// The part of gemm_args that producers and consumers use, after the swap. Its initializer is a macro for the
// same reason as OPERAND_INITIALIZER.
typedef struct {
  matrix_args a, b;
  long presplit_a_offset, presplit_b_offset, scratch_offset;
  int k, tile_count_m, tile_count_n;
} mainloop_args;

#if SWAP_AB
#define MAINLOOP_ARGS_INITIALIZER(args) \
  {args.b,                              \
   args.a,                              \
   args.presplit_b_offset,              \
   args.presplit_a_offset,              \
   args.scratch_offset,                 \
   args.k,                              \
   args.tile_count_n,                   \
   args.tile_count_m}
#else
#define MAINLOOP_ARGS_INITIALIZER(args) \
  {args.a,                              \
   args.b,                              \
   args.presplit_a_offset,              \
   args.presplit_b_offset,              \
   args.scratch_offset,                 \
   args.k,                              \
   args.tile_count_m,                   \
   args.tile_count_n}
#endif

// These convert between the epilogue's view and the mainloop's. Without SWAP_AB they return their argument.
INLINE work_tile swap_work_tile(const work_tile work) {
  work_tile swapped = work;
  if (SWAP_AB) swapped.m = work.n, swapped.n = work.m, swapped.row = work.col, swapped.col = work.row;
  return swapped;
}
INLINE gemm_inputs swap_inputs(const gemm_inputs inputs) {
  gemm_inputs swapped = inputs;
  if (SWAP_AB) swapped.a = inputs.b, swapped.b = inputs.a;
  return swapped;
}
INLINE int2 swap_coord(int2 coord) { return SWAP_AB ? coord.yx : coord; }

INLINE int get_k_block_count(const mainloop_args args) { return (args.k - 1) / TILE_K + 1; }

// The mask to XOR into the real at (row, k_index) of the expanded operand, which carries both operands'
// conjugations.
INLINE uint get_expansion_sign(const mainloop_args args, uint row, uint k_index) {
  const uint conjugate_expanded = SWAP_AB ? args.a.conjugate : args.b.conjugate,
             conjugate_other = SWAP_AB ? args.b.conjugate : args.a.conjugate;
  return COMPONENT_COUNT == 1
             ? 0
             : ((k_index & ~row) ^ (conjugate_expanded & (k_index ^ row)) ^ (conjugate_other & k_index))
                   << 31;
}

// The same for the real at (outer, inner) of either operand.
INLINE uint get_sign_mask(const mainloop_args args, bool is_b, uint outer, uint inner) {
  return EXPANSION(is_b) == 1 ? 0
         : IS_K_MAJOR(is_b)   ? get_expansion_sign(args, outer, inner)
                              : get_expansion_sign(args, inner, outer);
}

// The (row, k index, component) of the element that holds the real at (row, k_index).
INLINE uint3 get_element_coord(bool is_b, uint row, uint k_index) {
  return (uint3)(row / EXPANSION(is_b), k_index / COMPONENT_COUNT,
                 (EXPANSION(is_b) == 2 ? row ^ k_index : k_index) % COMPONENT_COUNT);
}

// The same for the real at (outer, inner).
INLINE uint3 get_stored_element_coord(bool is_b, uint outer, uint inner) {
  return IS_K_MAJOR(is_b) ? get_element_coord(is_b, outer, inner) : get_element_coord(is_b, inner, outer);
}

// The offset of the real at (outer, inner) in a PLAIN operand, in units of input_storage_t.
INLINE long get_real_offset(bool is_b, long ld, uint outer, uint inner) {
  if (COMPONENT_COUNT == 1) return outer * ld + inner;
  if (EXPANSION(is_b) == 2) return outer / 2 * 2 * ld + (inner ^ outer % 2);
  return IS_K_MAJOR(is_b) ? outer * 2 * ld + inner : outer / 2 * 2 * ld + 2 * (long)inner + outer % 2;
}

#if REAL_BYTES == 4
// The bits of the real at (outer, inner) of an operand in any access mode, without get_sign_mask() applied.
INLINE uint gather_real_bits(const operand* source, bool is_b, uint outer, uint inner) {
  const uint3 coord = get_stored_element_coord(is_b, outer, inner);
  const element value = load_operand_element(ACCESS_MODE(is_b), source, IS_K_MAJOR(is_b), coord.x, coord.y);
#if COMPONENT_COUNT == 2
  return as_uint(coord.z == 0 ? value.x : value.y);
#elif IN_BYTES == 4
  return as_uint(value);
#else
  return value;
#endif
}
#endif
#if 0
)CL" "#endif\n"
#endif
