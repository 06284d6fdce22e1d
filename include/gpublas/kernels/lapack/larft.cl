#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/larft.cl"
#endif
// The triangular factor of a block reflector I - V T V^H, from tau and the Gram matrix G = V^H V. Each
// work-group finds one column x of T^H by forward substitution: x[i] = -conj(tau[i]) sum(G[i, k] x[k], k <
// i). detail/lapack/qr_kernels.hpp mirrors the struct. Defines: those of common/vector_access.cl; GROUP_SIZE;
// MAX_ORDER; ARGS_BYTES.
typedef struct {
  vector_args tau;
  long gram_offset, factor_offset, ld;  // G and T^H are column-major, in one buffer
  long order;
} larft_args;

typedef char arguments_match_the_host[sizeof(larft_args) == ARGS_BYTES ? 1 : -1];

// Every work-item finds this many unknowns itself between two barriers.
#define STEP_WIDTH 8

KERNEL(GROUP_SIZE)
void larft(const larft_args args, global output_storage_t* tau_data, global scalar* scratch,
           global const long* table) {
  local scalar sums[MAX_ORDER];
  const int col = get_group_id(0), thread = get_local_id(0), order = args.order;
  const vector tau = VECTOR(tau, 0);
  global scalar* x = scratch + args.factor_offset + col * args.ld;
  for (int i = thread; i < order; i += GROUP_SIZE) {
    sums[i] = make_scalar(i == col ? -1 : 0);
    if (i < col) x[i] = 0;
  }
  NO_UNROLL
  for (int first = col; first < order; first += STEP_WIDTH) {
    barrier(CLK_LOCAL_MEM_FENCE);
    global const scalar* gram = scratch + args.gram_offset + first * args.ld;
    scalar unknowns[STEP_WIDTH];
    UNROLL
    for (int j = 0; j < STEP_WIDTH; ++j) {
      const int row = min(first + j, order - 1);  // the last step repeats its last row, and discards it
      scalar sum = sums[row];
      UNROLL
      for (int k = 0; k < j; ++k)
        sum = multiply_add(gram[min(k, row - first) * args.ld + row], unknowns[k], sum);
      unknowns[j] = multiply_add(-conjugate_if(load_element(tau, row), true), sum, -(scalar)0);
    }
    UNROLL
    for (int j = 0; j < STEP_WIDTH; ++j)
      if (thread == 0 && first + j < order) x[first + j] = unknowns[j];
    for (int i = first + STEP_WIDTH + thread; i < order; i += GROUP_SIZE) {
      scalar sum = sums[i];
      UNROLL
      for (int k = 0; k < STEP_WIDTH; ++k) sum = multiply_add(gram[k * args.ld + i], unknowns[k], sum);
      sums[i] = sum;
    }
  }
}
#if 0
)CL" "#endif\n"
#endif
