#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/gels.cl"
#endif
// The steps of gels before and after its solve. As in LAPACK, A and B are scaled if their largest elements
// are close to overflow or underflow, here by powers of two. detail/lapack/qr_kernels.hpp mirrors the struct.
// Defines: those of common/matrix_access.cl and common/vector_access.cl; GROUP_SIZE, a power of two;
// ARGS_BYTES.
typedef struct {
  matrix_args factor, b;  // `factor` is A or its adjoint, whichever is tall
  long maxima_offset;     // of the partial maxima in `scratch`: one for A and one for B from each group
  long info_offset;
  int maxima_count;  // the groups of gels_measure
  int equation_count, unknown_count, padding;
} gels_args;

typedef char arguments_match_the_host[sizeof(gels_args) == ARGS_BYTES ? 1 : -1];

#define GELS_KERNEL(name)                                                                 \
  KERNEL(GROUP_SIZE)                                                                      \
  void name(const gels_args args, global output_storage_t* a, global output_storage_t* b, \
            global real* scratch, global long* info)

typedef SIZED(REAL, 2) real_pair;  // for A and for B

// The elements of a matrix that one work-item visits. Each group has a contiguous range of them.
typedef struct {
  long remaining_count;
  int outer, inner, inner_size;
  int outer_step, inner_step;
} element_iterator;

INLINE element_iterator make_iterator(const matrix_args x) {
  const long count = (long)x.rows * x.k_extent, range_size = count / get_num_groups(0) + 1,
             first = get_group_id(0) * range_size + get_local_id(0);
  const int inner_size = max(x.k_major ? x.k_extent : x.rows, 1);
  const element_iterator iterator = {min(count, (long)(get_group_id(0) + 1) * range_size) - first,
                                     first / inner_size,
                                     first % inner_size,
                                     inner_size,
                                     GROUP_SIZE / inner_size,
                                     GROUP_SIZE % inner_size};
  return iterator;
}

INLINE void advance_iterator(element_iterator* iterator) {
  iterator->remaining_count -= GROUP_SIZE;
  iterator->outer += iterator->outer_step;
  iterator->inner += iterator->inner_step;
  if (iterator->inner >= iterator->inner_size) iterator->inner -= iterator->inner_size, ++iterator->outer;
}

#define FOR_EACH_ELEMENT(iterator, x)                                              \
  for (element_iterator iterator = make_iterator(x); iterator.remaining_count > 0; \
       advance_iterator(&iterator))
#define ROW(iterator, x) (x.k_major ? iterator.outer : iterator.inner)
#define COL(iterator, x) (x.k_major ? iterator.inner : iterator.outer)
#define OFFSET(iterator, x) ((x.offset + iterator.outer * x.ld + iterator.inner) * COMPONENT_COUNT)

// The largest component in this work-item's elements of the first `row_count` rows. NaN counts as infinite.
INLINE real find_max_component(const matrix_args x, global const output_storage_t* data, int row_count) {
  real maximum = 0;
  FOR_EACH_ELEMENT(iterator, x) {
    const scalar value = ROW(iterator, x) < row_count ? read_element(data + OFFSET(iterator, x)) : 0;
    const real magnitude = has_nan(value) ? INFINITY : get_max_component(value);
    maximum = MAX(magnitude, maximum);
  }
  return maximum;
}

INLINE real_pair load_maxima(const gels_args args, global const real* scratch) {
  real_pair maxima = 0;
  for (int i = 0; i < args.maxima_count; ++i) maxima = fmax(maxima, vload2(i, scratch + args.maxima_offset));
  return maxima;
}

// The factor that moves `maximum` at least a significand's width away from both ends of the normal range.
INLINE real choose_scale(real maximum, bool is_inverse) {
#if REAL_BYTES == 8
  if (maximum > 0x1p960) return is_inverse ? 0x1p64 : 0x1p-64;
  if (maximum < 0x1p-960) return is_inverse ? 0x1p-114 : 0x1p114;
#else
  if (maximum > 0x1p100f) return is_inverse ? 0x1p32f : 0x1p-32f;
  if (maximum < 0x1p-100f) return is_inverse ? 0x1p-50f : 0x1p50f;
#endif
  return 1;
}

// Multiplies the first `row_count` rows by `top_scale` and the others by `bottom_scale`, only on and above
// the diagonal if `is_upper`. A scale of 0 does not read the element.
INLINE void scale_rows(const matrix_args x, global output_storage_t* data, int row_count, real top_scale,
                       real bottom_scale, bool is_upper) {
  if (top_scale == 1 && (bottom_scale == 1 || row_count == x.rows)) return;
  FOR_EACH_ELEMENT(iterator, x) {
    global output_storage_t* address = data + OFFSET(iterator, x);
    const real scale = ROW(iterator, x) < row_count ? top_scale : bottom_scale;
    if (!is_upper || ROW(iterator, x) <= COL(iterator, x))
      write_element(address, scale == 0 ? 0 : scale * read_element(address));
  }
}

GELS_KERNEL(gels_measure) {
  local real_pair maxima[GROUP_SIZE];
  const int thread = get_local_id(0);
  maxima[thread] = (real_pair)(find_max_component(args.factor, a, args.factor.rows),
                               find_max_component(args.b, b, args.equation_count));
  for (int distance = GROUP_SIZE / 2; distance > 0; distance /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (thread < distance) maxima[thread] = fmax(maxima[thread], maxima[thread + distance]);
  }
  if (thread == 0) vstore2(maxima[0], get_group_id(0), scratch + args.maxima_offset);
}

// Also clears the rows of B below the right-hand sides.
GELS_KERNEL(gels_scale) {
  const real_pair maxima = load_maxima(args, scratch);
  scale_rows(args.factor, a, args.factor.rows, choose_scale(maxima.x, false), 1, false);
  scale_rows(args.b, b, args.equation_count, choose_scale(maxima.y, false), 0, false);
}

// For one work-group.
GELS_KERNEL(gels_find_zero_pivot) {
  local int first_zeros[GROUP_SIZE];
  const int thread = get_local_id(0), order = args.factor.k_extent;
  int first_zero = order;
  for (int i = thread; i < order; i += GROUP_SIZE)
    if (is_zero(read_element(a + (args.factor.offset + i * (args.factor.ld + 1)) * COMPONENT_COUNT)))
      first_zero = min(first_zero, i);
  first_zeros[thread] = first_zero;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (thread == 0) {
    for (int i = 1; i < GROUP_SIZE; ++i) first_zero = min(first_zero, first_zeros[i]);
    info[args.info_offset] = first_zero == order || load_maxima(args, scratch).x == 0 ? 0 : first_zero + 1;
  }
}

// Undoes the scaling of R, the solution and the residual, or clears B if A is zero.
GELS_KERNEL(gels_unscale) {
  const real_pair maxima = load_maxima(args, scratch);
  const real b_scale = maxima.x == 0 ? 0 : choose_scale(maxima.y, true);
  scale_rows(args.factor, a, args.factor.rows, choose_scale(maxima.x, true), 1, true);
  scale_rows(args.b, b, args.unknown_count, b_scale * choose_scale(maxima.x, false), b_scale, false);
}
#if 0
)CL" "#endif\n"
#endif
