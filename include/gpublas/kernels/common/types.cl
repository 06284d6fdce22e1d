#ifdef __cplusplus
R"CL(#if 1
#line 4 "common/types.cl"
#endif
// The arithmetic types `real` and `scalar`, and conversion to and from the storage formats f16, bf16, f32 and
// f64. Defines: REAL, float or double, and its REAL_BYTES; COMPONENT_COUNT, 2 for complex numbers and
// otherwise 1; IN_FORMAT and OUT_FORMAT; PTX, 1 if nvidia/ptx_convert.cl precedes this file.
#if REAL_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
// For a CPU's short loops, which gain nothing from vectorization.
#define NO_VECTORIZE _Pragma("clang loop vectorize(disable) unroll(disable)")
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

// SIZED(float, 4) is float4, and SIZED(float, 1) is float.
#define SIZED(name, n) JOIN(name, JOIN(SUFFIX_, n))
#define SUFFIX_1
#define SUFFIX_2 2
#define SUFFIX_4 4
#define SUFFIX_8 8
#define SUFFIX_16 16

#define STORAGE_f16 ushort
#define STORAGE_bf16 ushort
#define STORAGE_f32 float
#define STORAGE_f64 double

typedef REAL real;
typedef SIZED(REAL, COMPONENT_COUNT) scalar;
#define SCALARS_PER_16_BYTES (16 / (REAL_BYTES * COMPONENT_COUNT))
// Memory is addressed in real components. A complex element has two.
typedef JOIN(STORAGE_, IN_FORMAT) input_storage_t;
typedef JOIN(STORAGE_, OUT_FORMAT) output_storage_t;

// Convert n components, held as raw bits, to and from a vector of n reals. Both are variables.
#define WIDEN(format, n, reals, bits) JOIN(WIDEN_, format)(n, reals, bits)
#define NARROW(format, n, bits, reals) JOIN(NARROW_, format)(n, bits, reals)

#define WIDEN_f32(n, reals, bits) reals = SIZED(JOIN(convert_, REAL), n)(SIZED(as_float, n)(bits))
#define WIDEN_f64(n, reals, bits) reals = SIZED(as_double, n)(bits)
#define NARROW_f32(n, bits, reals) *(SIZED(float, n)*)&(bits) = SIZED(convert_float, n)(reals)
#define NARROW_f64(n, bits, reals) *(SIZED(double, n)*)&(bits) = reals

#if !PTX  // otherwise nvidia/ptx_convert.cl defines these
// A double becomes a float by rounding to odd, so that the second rounding to 16 bits is correct.
#if REAL_BYTES == 8
#define AS_FLOATS(n, reals)                                                                     \
  SIZED(as_float, n)                                                                            \
  (SIZED(as_uint, n)(JOIN(SIZED(convert_float, n), _rtz)(reals)) |                              \
   (SIZED(convert_uint,                                                                         \
          n)(SIZED(convert_double, n)(JOIN(SIZED(convert_float, n), _rtz)(reals)) != (reals)) & \
    1u))
#else
#define AS_FLOATS(n, reals) (reals)
#endif
#define WIDEN_f16(n, reals, bits) \
  reals = SIZED(JOIN(convert_, REAL), n)(SIZED(vload_half, n)(0, (const half*)&(bits)))
#define WIDEN_bf16(n, reals, bits) \
  WIDEN_f32(n, reals, SIZED(convert_uint, n)(SIZED(as_ushort, n)(bits)) << 16)
#define NARROW_f16(n, bits, reals) SIZED(vstore_half, n)(AS_FLOATS(n, reals), 0, (half*)&(bits))
#define NARROW_bf16(n, bits, reals)                                                                        \
  do {                                                                                                     \
    const SIZED(uint, n) exact = SIZED(as_uint, n)(AS_FLOATS(n, reals));                                   \
    const SIZED(uint, n) nearest_even = exact + 0x7FFFu + (exact >> 16 & 1u);                              \
    const SIZED(uint, n) rounded = (exact & 0x7FFFFFFFu) > 0x7F800000u ? exact | 0x400000u : nearest_even; \
    *(SIZED(ushort, n)*)&(bits) = SIZED(convert_ushort, n)(rounded >> 16);                                 \
  } while (0)
#endif

INLINE real widen_input(input_storage_t stored) {
  real value;
  WIDEN(IN_FORMAT, 1, value, stored);
  return value;
}

#if COMPONENT_COUNT == 2
INLINE real get_real_part(scalar x) { return x.x; }
INLINE real get_max_component(scalar x) { return fmax(fabs(x.x), fabs(x.y)); }
INLINE scalar make_scalar(real x) { return (scalar)(x, 0); }
INLINE bool is_zero(scalar x) { return x.x == 0 && x.y == 0; }
INLINE bool has_nan(scalar x) { return isnan(x.x) || isnan(x.y); }
INLINE scalar conjugate_if(scalar x, bool conjugate) { return (scalar)(x.x, conjugate ? -x.y : x.y); }
INLINE scalar multiply_add(scalar a, scalar b, scalar sum) {
  return (scalar)(-a.y * b.y + (a.x * b.x + sum.x), a.y * b.x + (a.x * b.y + sum.y));
}
// A real factor must not turn the other component of an Inf into NaN.
INLINE scalar multiply(scalar factor, scalar x) {
  return factor.y == 0 ? factor.x * x : multiply_add(factor, x, -(scalar)0);
}
#else
INLINE real get_real_part(scalar x) { return x; }
INLINE real get_max_component(scalar x) { return fabs(x); }
INLINE scalar make_scalar(real x) { return x; }
INLINE bool is_zero(scalar x) { return x == 0; }
INLINE bool has_nan(scalar x) { return isnan(x); }
INLINE scalar conjugate_if(scalar x, bool conjugate) { return x; }
INLINE scalar multiply_add(scalar a, scalar b, scalar sum) { return a * b + sum; }
INLINE scalar multiply(scalar factor, scalar x) { return factor * x; }
#endif
#if 0
)CL" "#endif\n"
#endif
