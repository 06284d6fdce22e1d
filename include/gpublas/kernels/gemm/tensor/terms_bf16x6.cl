#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/terms_bf16x6.cl"
#endif
// The scalar arithmetic of bf16x6: its terms, their products, and the range in which it is valid. See
// interfaces.cl.
//
// A float times TERM_SCALE is exactly the sum of three normal bfloat16 terms, even if the float is subnormal.
// Of the nine products of two floats' terms, the three smallest are at the level of float's rounding error
// and are dropped. A product that underflows is 2^23 times smaller than the least float once it is scaled
// back.
//
// Defines: none.
#define SPLIT_TERM_COUNT 3
#define PRODUCT_COUNT 6
#define TERM_SCALE 0x1p23f
#define INVERSE_PRODUCT_SCALE 0x1p-46f

// NaN is ignored, since it propagates through the terms.
struct value_statistics {
  float max_magnitude;
};

INLINE void split_pair(uint terms[], float low, float high, value_statistics* statistics) {
  statistics->max_magnitude = fmax(statistics->max_magnitude, fmax(fabs(low), fabs(high)));
  low *= TERM_SCALE;
  high *= TERM_SCALE;
  UNROLL
  for (int term = 0; term < SPLIT_TERM_COUNT; ++term) {
    terms[term] = pack_bf16(low, high);
    const float2 rounded = unpack_bf16(terms[term]);
    low -= rounded.x;
    high -= rounded.y;
  }
}

INLINE uint reduce_statistics(value_statistics statistics) {
  return redux_sync_max(as_uint(statistics.max_magnitude));
}

// One hexadecimal digit per product, from the right. The smallest products come first, since tensor cores
// truncate when they accumulate.
INLINE int get_a_term(int product) { return 0x001102 >> 4 * product & 3; }
INLINE int get_b_term(int product) { return 0x010120 >> 4 * product & 3; }

// Whether a term, or the sum of one stage's products, may overflow, given the largest magnitudes in A and B.
INLINE bool exceeds_term_range(float2 max_magnitudes) {
  return !(fmax(max_magnitudes.x, max_magnitudes.y) < 0x1p103f &&
           max_magnitudes.x * max_magnitudes.y < 0x1p74f);
}

INLINE bool uses_pipeline(const mainloop_args args, global uchar* workspace, const work_tile work) {
  return !exceeds_term_range(get_measured_magnitudes(args, workspace, work));
}
#if 0
)CL" "#endif\n"
#endif
