#ifdef __cplusplus
R"CL(#if 1
#line 4 "level2/trsv_args.cl"
#endif
// The arguments of the kernels that solve for one vector x. detail/level2/trsv.hpp declares the same struct.
// Defines: GROUP_SIZE and IN_BYTES.
//
// With a 16-bit x the right-hand side is alpha x, and each unknown is also stored as a float in a scratch
// vector, from which later unknowns read it. So only final results are written to x.
#define FLOAT_UNKNOWNS (IN_BYTES == 2)

typedef struct {
  long offset;       // of the scratch vector in `workspace`, in scalars
  int capacity;      // its length; element i of x has the index i % capacity
  int holds_rhs;     // it already holds the right-hand side, scaled by alpha
  int solved_block;  // the only block that this launch solves, or -1 for all: see trsv.cl
  int padding;
} trsv_scratch_args;

#define TRSV_KERNEL                                                                                   \
  KERNEL(GROUP_SIZE)                                                                                  \
  void trsv(const level2_args args, const trsv_scratch_args scratch, global output_storage_t* a_data, \
            global output_storage_t* x_data, global scalar* workspace, global uint* counters,         \
            COEFFICIENT_PARAMETERS)

INLINE global scalar* get_scratch_element(const trsv_scratch_args scratch, global scalar* workspace, int i) {
  return workspace + scratch.offset + (i < scratch.capacity ? i : i % scratch.capacity);
}

// Element i of the right-hand side.
INLINE scalar load_rhs(const trsv_scratch_args scratch, global scalar* workspace, const vector x,
                       scalar alpha, int i) {
  if (!FLOAT_UNKNOWNS) return load_element(x, i);
  return scratch.holds_rhs ? *get_scratch_element(scratch, workspace, i)
                           : multiply(alpha, load_element(x, i));
}

// If alpha is zero, x becomes zero for any values of the matrix and x.
INLINE void store_solution(const vector x, scalar alpha, int i, scalar unknown) {
  store_element(x, i, FLOAT_UNKNOWNS && is_zero(alpha) ? 0 : unknown);
}
#if 0
)CL" "#endif\n"
#endif
