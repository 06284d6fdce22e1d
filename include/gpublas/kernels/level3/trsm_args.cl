#ifdef __cplusplus
R"CL(#if 1
#line 4 "level3/trsm_args.cl"
#endif
// The arguments of the kernels that solve A X = alpha X for a triangular diagonal block A. `x` describes the
// transpose of X: its rows are the right-hand sides, and its k index runs over the unknowns.
// detail/level3/substitution.hpp mirrors the struct.
//
// Defines: GROUP_SIZE, ARGS_BYTES.
typedef struct {
  matrix_args a, x;
  coefficient_args alpha;
  int applies_alpha;  // 0 if X is scaled already; a zero alpha always clears X
  int panel_count;    // panels of right-hand sides in each entry
} trsm_args;

typedef char arguments_match_the_host[sizeof(trsm_args) == ARGS_BYTES ? 1 : -1];

#define TRSM_KERNEL                                                                            \
  KERNEL(GROUP_SIZE)                                                                           \
  void trsm(const trsm_args args, global const input_storage_t* a, global output_storage_t* x, \
            global uchar* workspace, global uint* counters, COEFFICIENT_PARAMETERS)

INLINE bool is_back_substitution(const trsm_args args) { return args.a.lower_bandwidth == 0; }
#if 0
)CL" "#endif\n"
#endif
