#ifdef __cplusplus
R"CL(#if 1
#line 4 "nvidia/ptx_convert.cl"
#endif
// PTX conversions between two floats and a packed pair of 16-bit values, for sm_80 and later. With PTX set,
// common/types.cl takes its 16-bit WIDEN and NARROW macros from here.
//
// Defines: INLINE.
INLINE uint pack_f16(float low, float high) {
  uint pair;
  __asm__("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  return pair;
}
INLINE uint pack_bf16(float low, float high) {
  uint pair;
  __asm__("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  return pair;
}
INLINE float2 unpack_f16(uint pair) {
  float low, high;
  __asm__("{ .reg .b16 l, h; mov.b32 {l, h}, %2; cvt.f32.f16 %0, l; cvt.f32.f16 %1, h; }"
          : "=f"(low), "=f"(high)
          : "r"(pair));
  return (float2)(low, high);
}
INLINE float2 unpack_bf16(uint pair) { return (float2)(as_float(pair << 16), as_float(pair & 0xFFFF0000u)); }

#define WIDEN_PAIRS(unpack, n, reals, bits)                             \
  do {                                                                  \
    if (n == 1) *(float*)&(reals) = unpack(*(const ushort*)&(bits)).x;  \
    _Pragma("unroll") for (int pair = 0; pair < n / 2; ++pair) {        \
      ((float2*)&(reals))[pair] = unpack(((const uint*)&(bits))[pair]); \
    }                                                                   \
  } while (0)
#define NARROW_PAIRS(pack, n, bits, reals)                                   \
  do {                                                                       \
    const float* values = (const float*)&(reals);                            \
    if (n == 1) *(ushort*)&(bits) = (ushort)pack(values[0], 0);              \
    _Pragma("unroll") for (int pair = 0; pair < n / 2; ++pair) {             \
      ((uint*)&(bits))[pair] = pack(values[2 * pair], values[2 * pair + 1]); \
    }                                                                        \
  } while (0)
#define WIDEN_f16(n, reals, bits) WIDEN_PAIRS(unpack_f16, n, reals, bits)
#define WIDEN_bf16(n, reals, bits) WIDEN_PAIRS(unpack_bf16, n, reals, bits)
#define NARROW_f16(n, bits, reals) NARROW_PAIRS(pack_f16, n, bits, reals)
#define NARROW_bf16(n, bits, reals) NARROW_PAIRS(pack_bf16, n, bits, reals)
#if 0
)CL" "#endif\n"
#endif
