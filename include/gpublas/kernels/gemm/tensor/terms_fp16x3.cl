#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/terms_fp16x3.cl"
#endif
// The scalar arithmetic of fp16x3: its terms, their products, the guard's thresholds and the scaling. See
// interfaces.cl, and docs/accuracy.md for the proof of the bound.
//
// Each row is scaled by a power of two, so that its largest magnitude is in [2^14, 2^15), and each value is
// split into a high and a low half. The product of the low halves is dropped. The split has a small relative
// error, except for tiny values, whose absolute error adds up to 2^-10 each to a scaled sum. A region is
// rejected unless each of its sums is, at some checkpoint along k, large enough to absorb that.
//
// Defines: TILE_K.
#define SPLIT_TERM_COUNT 2
#define PRODUCT_COUNT 3

#define SCALED_EXPONENT (127u + 14)  // biased, of a scaled row's largest magnitude
// Rows of smaller magnitude are scaled as if they had this biased exponent, so that all factors are normal.
#define MIN_ROW_EXPONENT 15u
#define TINY_LIMIT 0x1p-2f  // a nonzero scaled value of smaller magnitude is tiny
#define THRESHOLD_PER_TINY_VALUE 0x1p11f
#define STAGES_PER_CHECKPOINT 4

// A row's word in subtile_row_state::rows has the row's biased exponent in the position of a float's, and the
// count of its tiny values below that. It is 0 for a row of zeros.
#define ROW_EXPONENT_SHIFT 23
#define ROW_TINY_COUNT_MASK ((1u << ROW_EXPONENT_SHIFT) - 1)

struct value_statistics {
  uint unused;
};

INLINE void split_pair(uint terms[], float low, float high, value_statistics* statistics) {
  terms[0] = pack_f16(low, high);
  const float2 rounded = unpack_f16(terms[0]);
  terms[1] = pack_f16(low - rounded.x, high - rounded.y);
}

// The smallest products come first, since tensor cores truncate when they accumulate.
INLINE int get_a_term(int product) { return product == 0; }
INLINE int get_b_term(int product) { return product == 1; }

INLINE bool uses_pipeline(const mainloop_args args, global uchar* workspace, const work_tile work) {
  return true;
}

// Whether the sums are compared with their thresholds after the stage at `k_index`.
INLINE bool is_checkpoint(const work_tile work, int k_index) {
  return (uint)k_index / TILE_K % STAGES_PER_CHECKPOINT == 1 || work.k_end - k_index <= TILE_K;
}

// A row's part of the threshold of its sums. Those of a row of zeros are exact, whatever the other operand.
INLINE float get_row_threshold(uint word) {
  return word == 0 ? -INFINITY : (float)(word & ROW_TINY_COUNT_MASK) * THRESHOLD_PER_TINY_VALUE;
}

// Whether some order of summation might overflow in a region, which must then give what IEEE arithmetic
// gives. With the bits below the exponent set, a word is an upper bound on the magnitudes in its row.
INLINE bool may_overflow(const mainloop_args args, uint max_row_word, uint max_col_word) {
  return as_float(max_row_word | ROW_TINY_COUNT_MASK) * as_float(max_col_word | ROW_TINY_COUNT_MASK) *
             (float)(args.k * COMPONENT_COUNT) >=
         0x1p127f;
}

// The bits of the inverse of a row's scale.
INLINE uint get_inverse_scale_bits(uint word) {
  return max(word & ~ROW_TINY_COUNT_MASK, MIN_ROW_EXPONENT << ROW_EXPONENT_SHIFT) -
         ((SCALED_EXPONENT - 127) << ROW_EXPONENT_SHIFT);
}

// The inverse of a sum's scale may be outside the range of float, so it is applied in two factors that are
// both at most 1 or both at least 1. The first product then overflows or underflows only if the second does.
INLINE float unscale_sum(float sum, uint row_inverse_scale_bits, uint col_inverse_scale_bits) {
  const uint exponent_sum = row_inverse_scale_bits + col_inverse_scale_bits,
             first_factor = exponent_sum / 2 & ~ROW_TINY_COUNT_MASK;
  return sum * as_float(first_factor) * as_float(exponent_sum - first_factor);
}
#if 0
)CL" "#endif\n"
#endif
