#ifdef __cplusplus
R"CL(#if 1
#line 4 "common/bytes.cl"
#endif
// The functions of nvidia/ptx_bytes.cl, for a program without inline PTX.
//
// Defines: those of types.cl.
INLINE uint dp4a(uint x, uint y, uint sum) {
  return sum + (x & 255) * (y & 255) + (x >> 8 & 255) * (y >> 8 & 255) + (x >> 16 & 255) * (y >> 16 & 255) +
         (x >> 24) * (y >> 24);
}

INLINE uint dp2a(uint halves, uint bytes, bool takes_high_bytes, uint sum) {
  if (takes_high_bytes) bytes >>= 16;
  return sum + (halves & 0xFFFF) * (bytes & 255) + (halves >> 16) * (bytes >> 8 & 255);
}

INLINE uint prmt(uint low, uint high, uint selector) {
  const ulong bytes = (ulong)high << 32 | low;
  uint result = 0;
  UNROLL
  for (int i = 0; i < 4; ++i) result |= ((uint)(bytes >> (selector >> 4 * i & 7) * 8) & 255) << 8 * i;
  return result;
}
#if 0
)CL" "#endif\n"
#endif
