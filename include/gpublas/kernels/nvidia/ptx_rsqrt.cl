#ifdef __cplusplus
R"CL(#if 1
#line 4 "nvidia/ptx_rsqrt.cl"
#endif
// The hardware's estimates of 1 / sqrt(x), which have no branches. They treat a subnormal x as zero.
//
// Defines: those of types.cl.

// Right to 22 bits for a float, and to 20 for a double, whose lower 32 bits are zero.
INLINE real rsqrt_approx_ftz(real x) {
  real estimate;
#if REAL_BYTES == 8
  __asm__("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(x));
#else
  __asm__("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(x));
#endif
  return estimate;
}
#if 0
)CL" "#endif\n"
#endif
