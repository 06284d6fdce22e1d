#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/arguments.cl"
#endif
// The arguments of every GEMM kernel. All kernels compute C(i, j) from the sum over k_index of
// A(i, k_index) B(j, k_index), with C contiguous along j.
//
// Defines: ARGS_BYTES, the size of the host's copy of gemm_args in detail/gemm/arguments.hpp.
typedef struct {
  matrix_args a, b, c;
  image_args image;
  coefficient_args alpha, beta;
  long bias_offset, bias_stride;  // bias_offset is negative if there is no bias
  // Byte offsets into the workspace. A realigned B is at presplit_b_offset too.
  long presplit_a_offset, presplit_b_offset, scratch_offset, partials_offset;
  long tile_list_offset;  // negative if the launch computes every work tile
  int m, n, k;
  int tile_m, tile_n, tile_count_m, tile_count_n;
  // The tiles per batch entry if only those that intersect C's triangle are enumerated, and otherwise 0.
  int triangle_tile_count;
  int block_m, block_k;  // the CPU's cache blocks; a triangular input's k range is aligned to block_k too
  // A data-parallel tile is one work tile. The split-K tiles follow, each split_count work tiles along k.
  int data_parallel_tile_count, split_k_tile_count, split_count, k_per_split;
  int partial_row_count, partial_pitch;  // the layout of one split's partial sums
  // The work-items of gemm_split_k_reduce per packet of C; 0 if the last split to finish does the reduction.
  int reduce_lane_count;
  int bias_per_row, activation;
} gemm_args;

typedef char gemm_args_size_matches_host[sizeof(gemm_args) == ARGS_BYTES ? 1 : -1];

#define GEMM_PARAMETERS                                                                         \
  const gemm_args args, global const input_storage_t *a, global const input_storage_t *b,       \
      global output_storage_t *c, global const output_storage_t *bias, global uchar *workspace, \
      global uint *counters, COEFFICIENT_PARAMETERS

// The inputs of one batch entry.
typedef struct {
  global const input_storage_t *a, *b;
  global uchar* workspace;
  image_args image;
} gemm_inputs;

INLINE gemm_inputs get_entry_inputs(const gemm_args args, global const input_storage_t* a,
                                    global const input_storage_t* b, global const long* table,
                                    global uchar* workspace, int entry) {
  const gemm_inputs inputs = {a + get_entry_offset(args.a, table, entry),
                              b + get_entry_offset(args.b, table, entry), workspace, args.image};
  return inputs;
}
// For use where GEMM_PARAMETERS are in scope.
#define GET_ENTRY_INPUTS(entry) get_entry_inputs(args, a, b, table, workspace, entry)

// The initializer of the `operand` for A or B. It is a macro because NVIDIA's compiler may leave a copy on
// the stack of a large struct that a function returns.
#define OPERAND_INITIALIZER(args, inputs, is_b)                                                            \
  {is_b ? args.b : args.a, is_b ? args.a : args.b, is_b ? inputs.b : inputs.a, is_b ? inputs.a : inputs.b, \
   inputs.image}
#if 0
)CL" "#endif\n"
#endif
