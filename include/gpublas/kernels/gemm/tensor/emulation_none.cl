#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/emulation_none.cl"
#endif
// No emulation: the tensor cores multiply the inputs in their own format. See interfaces.cl.
//
// Defines: none.
#define SPLIT_TERM_COUNT 1
#define PRODUCT_COUNT 1

struct value_statistics {
  uint unused;
};

// Only 16-bit inputs pass through this, each zero-extended to the bits of a float.
INLINE void split_pair(uint terms[], float low, float high, value_statistics* statistics) {
  terms[0] = as_uint(low) + as_uint(high) * 0x10000;
}

INLINE int get_a_term(int product) { return 0; }
INLINE int get_b_term(int product) { return 0; }

INLINE bool uses_pipeline(const mainloop_args args, global uchar* workspace, const work_tile work) {
  return true;
}

INLINE bool accumulate_work_tile(accumulator_t accumulators[ACCUMULATOR_COUNT], pipeline_state* pipeline,
                                 const mainloop_args args, const work_tile work, const gemm_inputs inputs,
                                 int2 warp_origin) {
  mma_work_tile(accumulators, pipeline, args, work, warp_origin);
  return true;
}
#if 0
)CL" "#endif\n"
#endif
