#ifdef __cplusplus
R"CL(#if 1
#line 4 "level2/arguments.cl"
#endif
// The arguments of the level 2 kernels, and the addressing and the epilogue that they share.
// Defines: GROUP_SIZE, and DOTS and AXPYS (0 or 1).
//
// An inner vector is a column or a row, whichever is contiguous in memory. The one with outer index j has
// inner index 0 at
//   a.offset + j a.step + stride_increment j (j + 1) / 2
// and stores the inner indices j - upper_bandwidth to j + lower_bandwidth. So dense, band, packed and
// triangular matrices differ only in these values.
//
// A product consists of two operations on inner vector j: DOTS adds its dot product with x to y[j], and AXPYS
// adds its product with x[j] to y. A symmetric matrix needs both. Its diagonal, like a unit diagonal, is a
// separate term.
//
// A range is an int2 that includes .x and excludes .y.
enum { NO_DIAGONAL, UNIT_DIAGONAL, STORED_DIAGONAL, REAL_DIAGONAL };

// detail/level2/arguments.hpp declares the same struct.
typedef struct {
  vector_args a, x, y, copy_target;  // a.step is the leading dimension
  coefficient_args alpha, beta;
  long axpy_partials_offset;  // in bytes, in the workspace
  long extent;                // from a.offset to one past the last stored element
  int stride_increment, inner_size, outer_size, lower_bandwidth, upper_bandwidth;
  int diagonal, conjugate_dots, conjugate_axpys;
  int first_output, output_count;  // the elements of y that this launch computes in each entry
  int entry_count;
  // A tile is one segment of one block. A block has block_size outer indices, and at most segment_count
  // segments of segment_size inner indices, counted from the start of get_block_inner_range().
  int block_size, block_count, segment_size, segment_count;
  // A tile advances in steps of 2^log2_step_size inner indices. Each step may start up to step_overlap
  // indices early, and has its own partial sums.
  int log2_step_size, step_overlap;
  int has_direct_output;  // the sums of a tile are complete, and it writes them to y
  int threads_per_output;
  int chunk_size;       // the adjacent outputs that iterate over the outer indices together
  int has_copy_target;  // the last work-group copies y to copy_target, which is in the buffer of x
  int is_hermitian;     // of a rank update
  int is_backward;      // a solve starts from the last unknown
} level2_args;

typedef char arguments_match_the_host[sizeof(level2_args) == ARGS_BYTES ? 1 : -1];

#define LEVEL2_KERNEL(name)                                                                           \
  KERNEL(GROUP_SIZE)                                                                                  \
  void name(const level2_args args, global output_storage_t* a_data, global output_storage_t* x_data, \
            global output_storage_t* y_data, global uchar* workspace, global uint* counters,          \
            COEFFICIENT_PARAMETERS)

#define MATRIX(entry) make_vector(args.a, args.a.step, a_data, table, entry)

// The address of inner index 0 at outer index j, whether or not that element is stored.
INLINE global output_storage_t* get_inner_vector(const level2_args args, const vector a, int j) {
  return a.first + j * a.step + args.stride_increment * ((long)j * (j + 1) / 2) * COMPONENT_COUNT;
}

// Whether the packet at `address` ends within the matrix. It may end past its own inner vector.
INLINE bool packet_ends_in_matrix(const level2_args args, const vector a,
                                  global const output_storage_t* address) {
  return address + PACKET_REALS <= a.first + args.extent * COMPONENT_COUNT;
}
INLINE bool can_read_full_packet(const level2_args args, const vector a, int outer, int inner) {
  return packet_ends_in_matrix(args, a, get_inner_vector(args, a, outer) + (long)inner * COMPONENT_COUNT);
}

// The stored inner indices at outer index j, and the stored outer indices at inner index i.
INLINE int2 get_inner_range(const level2_args args, int j) {
  return (int2)(j - min(j, args.upper_bandwidth), j + min(args.lower_bandwidth + 1, args.inner_size - j));
}
INLINE int2 get_outer_range(const level2_args args, int i) {
  return (int2)(i - min(i, args.lower_bandwidth), i + min(args.upper_bandwidth + 1, args.outer_size - i));
}

INLINE int2 get_block_outer_range(const level2_args args, int block) {
  const int first = block * args.block_size;
  return (int2)(first, first + min(args.block_size, args.outer_size - first));
}

// The inner indices that the segments of `block` cover. They start on a multiple of 32, which preserves any
// alignment.
INLINE int2 get_block_inner_range(const level2_args args, int block) {
  const int2 outer_range = get_block_outer_range(args, block);
  return (int2)(get_inner_range(args, outer_range.x).x & -32,
                get_inner_range(args, outer_range.y - 1).y + args.step_overlap);
}

// The partial sums of the tiles. Those of dots are indexed by the outer index, and those of axpys by the
// inner index.
INLINE global scalar* get_dot_partials(const level2_args args, global uchar* workspace, int entry,
                                       int segment) {
  return (global scalar*)workspace + ((long)entry * args.segment_count + segment) * args.outer_size;
}
INLINE global scalar* get_axpy_partials(const level2_args args, global uchar* workspace, int entry, int block,
                                        int inner) {
  const long covered_size = (long)args.segment_count * args.segment_size,
             partials_per_block = covered_size + (covered_size >> args.log2_step_size) * args.step_overlap;
  const int index = inner - get_block_inner_range(args, block).x;
  return (global scalar*)(workspace + args.axpy_partials_offset) +
         ((long)entry * args.block_count + block) * partials_per_block + index +
         (long)((index >> args.log2_step_size) + 1) * args.step_overlap;
}

INLINE scalar load_diagonal(const level2_args args, const vector a, int i) {
  if (args.diagonal == UNIT_DIAGONAL) return make_scalar(1);
  const scalar stored = read_element(get_inner_vector(args, a, i) + (long)i * COMPONENT_COUNT);
  return args.diagonal == REAL_DIAGONAL ? make_scalar(get_real_part(stored))
                                        : conjugate_if(stored, a.conjugate);
}

// alpha sum + beta y[i]. The operand of a coefficient that is zero is ignored.
INLINE scalar scale_output(const vector y, scalar alpha, scalar beta, int i, scalar sum) {
  if (is_zero(beta)) return is_zero(alpha) ? (scalar)0 : multiply(alpha, sum);
  return (is_zero(alpha) ? -(scalar)0 : multiply(alpha, sum)) + multiply(beta, load_element(y, i));
}

// The same for a `sum` that lacks the diagonal term.
INLINE scalar compute_output(const level2_args args, const vector a, const vector x, const vector y,
                             scalar alpha, scalar beta, int i, scalar sum) {
  if (args.diagonal != NO_DIAGONAL) sum += multiply(load_diagonal(args, a, i), load_element(x, i));
  return scale_output(y, alpha, beta, i, sum);
}
#define APPLY_EPILOGUE(entry, i, sum)                                                   \
  store_element(VECTOR(y, entry), i,                                                    \
                compute_output(args, MATRIX(entry), VECTOR(x, entry), VECTOR(y, entry), \
                               COEFFICIENT(alpha, entry), COEFFICIENT(beta, entry), i, sum))

// The factors by which a rank update multiplies x, and for rank 2 also y, to add them to inner vector j.
INLINE scalar get_x_scale(const vector y, scalar alpha, int j) { return multiply(alpha, load_element(y, j)); }
INLINE scalar get_y_scale(const level2_args args, const vector x, scalar alpha, int j) {
  return conjugate_if(multiply(alpha, load_element(x, j)), args.is_hermitian);
}
#if 0
)CL" "#endif\n"
#endif
