#ifdef __cplusplus
R"CL(#if 1
#line 4 "nvidia/ptx_bytes.cl"
#endif
// PTX dot products and permutations of unsigned bytes. common/bytes.cl has the same functions in OpenCL C.
//
// Defines: INLINE.

// `sum` plus the dot product of the four bytes of x and of y.
INLINE uint dp4a(uint x, uint y, uint sum) {
  __asm__("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(x), "r"(y));
  return sum;
}

// `sum` plus the dot product of two 16-bit `halves` and the two low or high `bytes`.
INLINE uint dp2a(uint halves, uint bytes, bool takes_high_bytes, uint sum) {
  if (takes_high_bytes) {
    __asm__("dp2a.hi.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(halves), "r"(bytes));
  } else {
    __asm__("dp2a.lo.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(halves), "r"(bytes));
  }
  return sum;
}

// Hexadecimal digit i of `selector` is the index of the result's byte i among the eight bytes of (low, high).
INLINE uint prmt(uint low, uint high, uint selector) {
  uint result;
  __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(selector));
  return result;
}
#if 0
)CL" "#endif\n"
#endif
