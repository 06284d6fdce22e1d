#ifdef __cplusplus
R"CL(#if 1
#line 4 "common/coefficients.cl"
#endif
// Scalars in device memory, and the coefficients alpha and beta. detail/runtime/kernel_arguments.hpp has the
// host's struct. `type` is a gpublas::data_type that converts to or from this program's scalar. Defines:
// those of types.cl.
enum { HALF, BFLOAT16, FLOAT32, FLOAT64, COMPLEX64, COMPLEX128, INT32, INT64 };

INLINE scalar read_scalar(global const uchar* address, int type) {
  real value = 0;
#if REAL_BYTES == 4
  if (type <= BFLOAT16) {
    const ushort stored = *(global const ushort*)address;
    if (type == HALF) WIDEN(f16, 1, value, stored);
    if (type == BFLOAT16) WIDEN(bf16, 1, value, stored);
  }
#endif
  if (type > BFLOAT16) value = *(global const real*)address;
#if COMPONENT_COUNT == 2
  return (scalar)(value, type >= COMPLEX64 ? ((global const real*)address)[1] : 0);
#else
  return value;
#endif
}

INLINE void write_scalar(global uchar* address, int type, scalar x) {
  const real value = get_real_part(x);
#if REAL_BYTES == 4
  if (type <= BFLOAT16) {
    ushort stored = 0;
    if (type == HALF) NARROW(f16, 1, stored, value);
    if (type == BFLOAT16) NARROW(bf16, 1, stored, value);
    *(global ushort*)address = stored;
  }
#endif
  if (type == FLOAT32) *(global float*)address = (float)value;
  if (type > FLOAT32) *(global real*)address = value;
#if COMPONENT_COUNT == 2
  if (type >= COMPLEX64) ((global real*)address)[1] = x.y;
#endif
}

// The value in `bits`, or in the table for each entry of a batch. With a numerator, `bits` is only its sign.
typedef struct {
  ulong bits[2];
  long table;                   // counted in scalars, or -1
  long numerator, denominator;  // byte offsets, or -1
  int type, conjugate;
} coefficient_args;

#define COEFFICIENT_PARAMETERS                                                                          \
  global const long *table, global const uchar *alpha_numerator, global const uchar *alpha_denominator, \
      global const uchar *beta_numerator, global const uchar *beta_denominator
#define COEFFICIENT(name, entry) \
  load_coefficient(args.name, table, name##_numerator, name##_denominator, entry)

INLINE scalar load_coefficient(const coefficient_args coefficient, global const long* table,
                               global const uchar* numerator, global const uchar* denominator, long entry) {
  const ulong2 bits = (ulong2)(coefficient.bits[0], coefficient.bits[1]);
  scalar value = *(const scalar*)&bits;
  if (coefficient.table >= 0) value = ((global const scalar*)table)[coefficient.table + entry];
  if (coefficient.numerator >= 0) {
    value = get_real_part(value) * read_scalar(numerator + coefficient.numerator, coefficient.type);
    if (coefficient.denominator >= 0)
      value = divide(value, read_scalar(denominator + coefficient.denominator, coefficient.type));
  }
  return conjugate_if(value, coefficient.conjugate);
}
#if 0
)CL" "#endif\n"
#endif
