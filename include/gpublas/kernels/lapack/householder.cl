#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/householder.cl"
#endif
// The arguments of the QR panel kernels, and the construction of one Householder reflector, as in LAPACK's
// larfg. detail/lapack/qr_kernels.hpp mirrors the struct.
// Defines: those of common/matrix_access.cl and common/vector_access.cl; ARGS_BYTES.
typedef struct {
  matrix_args a;  // its entries are those of a batch, or the row blocks of one tall panel
  vector_args tau;
  // For TSQR, a column-major stack of squares of order a.k_extent: the square above entry 0, and then one for
  // each entry. The offset is -1 if there is no stack.
  long stack_offset, stack_ld;
  int last_entry_rows;  // the other rows of the last entry count as zeros
  int is_pipelined;     // each block of columns has a work-group of its own
} qr_panel_args;

typedef char arguments_match_the_host[sizeof(qr_panel_args) == ARGS_BYTES ? 1 : -1];

#define QR_PANEL_PARAMETERS                                                                \
  const qr_panel_args args, global output_storage_t *a, global output_storage_t *tau_data, \
      global output_storage_t *stack, global const long *table, global uint *counters

// A column whose sum of squares is outside [MIN_SQUARED_NORM, MAX_SQUARED_NORM] is scaled once and summed
// again. The sum then neither overflows nor loses accuracy to underflow.
#if REAL_BYTES == 8
#define MIN_NORMAL 0x1p-1022
#define MIN_SQUARED_NORM 0x1p-800
#define MAX_SQUARED_NORM 0x1p1000
#define UPWARD_SCALE 0x1p700
#define DOWNWARD_SCALE 0x1p-700
#else
#define MIN_NORMAL 0x1p-126f
#define MIN_SQUARED_NORM 0x1p-80f
#define MAX_SQUARED_NORM 0x1p121f
#define UPWARD_SCALE 0x1p100f
#define DOWNWARD_SCALE 0x1p-100f
#endif

INLINE real get_squared_magnitude(scalar x) {
  return get_real_part(multiply_add(conjugate_if(x, true), x, -(scalar)0));
}

// Keeps the sum of squares of a vector that `has_nonzero` elements from underflowing to zero.
INLINE real clamp_sum_of_squares(real sum, bool has_nonzero) {
  return has_nonzero && sum < MIN_NORMAL ? MIN_NORMAL : sum;
}

// In these functions `alpha` is the diagonal element of a column, and `squares` is the clamped sum of squares
// of the elements below it.
INLINE bool is_identity_reflector(scalar alpha, real squares) {
  return squares == 0 && is_zero(alpha - make_scalar(get_real_part(alpha)));
}

// The power of two by which the column must be scaled. It is 1 for most columns.
INLINE real choose_column_scale(scalar alpha, real squares) {
  const real squared_norm = squares + get_squared_magnitude(alpha);
  if (is_identity_reflector(alpha, squares)) return 1;
  return squared_norm < MIN_SQUARED_NORM   ? UPWARD_SCALE
         : squared_norm > MAX_SQUARED_NORM ? DOWNWARD_SCALE
                                           : 1;
}

// (I - tau v v^H)^H maps the column to (beta, 0, ...). v is 1, and then `factor` times the scaled column.
typedef struct {
  scalar tau, factor;
  real beta;
} reflector;

// `alpha` and `squares` are those of the column multiplied by `scale`.
INLINE reflector make_reflector(scalar alpha, real squares, real scale) {
  reflector result = {0, 0, get_real_part(alpha)};
  if (!is_identity_reflector(alpha, squares)) {
    const real squared_norm = squares + get_squared_magnitude(alpha);
    real norm = sqrt(squared_norm);
    // OpenCL allows a float square root an error of 3 ulp.
    if (REAL_BYTES == 4) norm += fma(-norm, norm, squared_norm) / (2 * norm);
    result.beta = -copysign(norm, get_real_part(alpha));
    result.tau = divide(make_scalar(result.beta) - alpha, make_scalar(result.beta));
    result.factor = invert_in_range(alpha - make_scalar(result.beta));
  }
  result.beta *= scale == 1 ? 1 : scale > 1 ? DOWNWARD_SCALE : UPWARD_SCALE;
  return result;
}
#if 0
)CL" "#endif\n"
#endif
