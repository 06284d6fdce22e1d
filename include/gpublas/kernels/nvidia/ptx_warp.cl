#ifdef __cplusplus
R"CL(#if 1
#line 4 "nvidia/ptx_warp.cl"
#endif
// Shuffles and reductions within a warp, a relaxed load at device scope, and the L1 prefetch. All 32 lanes of
// a warp must call a shuffle or a reduction together. For sm_80 and later.
//
// Defines: those of common/types.cl.

// The `value` of lane `source_lane` modulo 32.
INLINE uint shuffle_word(uint value, uint source_lane) {
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(value) : "r"(source_lane));
  return value;
}

INLINE uint reduce_warp_max(uint value) {
  __asm__ volatile("redux.sync.max.u32 %0, %0, 0xffffffff;" : "+r"(value));
  return value;
}

#define WORDS_PER_SCALAR (REAL_BYTES / 4 * COMPONENT_COUNT)
typedef union {
  scalar value;
  uint words[WORDS_PER_SCALAR];
} scalar_words;

INLINE scalar shuffle_scalar(scalar value, uint source_lane) {
  scalar_words bits = {value};
  UNROLL
  for (int i = 0; i < WORDS_PER_SCALAR; ++i) bits.words[i] = shuffle_word(bits.words[i], source_lane);
  return bits.value;
}

INLINE ulong load_relaxed(global const ulong* address) {
  ulong value;
  __asm__ volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(address) : "memory");
  return value;
}

INLINE void prefetch_to_l1(global const void* address) {
  __asm__ volatile("prefetch.global.L1 [%0];" ::"l"(address));
}
#if 0
)CL" "#endif\n"
#endif
