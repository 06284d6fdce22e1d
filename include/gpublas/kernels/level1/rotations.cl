#ifdef __cplusplus
R"CL(#if 1
#line 4 "level1/rotations.cl"
#endif
// rotg and rotmg, which generate plane rotations from device scalars, each in one work-item. Operands 0 to 3
// are the scalars, and operand 4 is rotmg's parameter vector. detail/level1/rotations.hpp mirrors the struct.
// Needs the vector prelude, and no other define.
typedef struct {
  long offsets[5];  // in bytes
  long types[5];
  long parameter_step;  // in bytes
} rotation_args;

typedef char arguments_match_the_host[sizeof(rotation_args) == ARGS_BYTES ? 1 : -1];

#define ROTATION_PARAMETERS                                                                      \
  const rotation_args args, global uchar *buffer0, global uchar *buffer1, global uchar *buffer2, \
      global uchar *buffer3, global uchar *buffer4
#define READ(i) read_scalar(buffer##i + args.offsets[i], args.types[i])
#define WRITE(i, value) write_scalar(buffer##i + args.offsets[i], args.types[i], value)

// Scaling by 2^-exponent brings a finite number near 1, where moduli neither overflow nor lose bits.
INLINE int get_exponent(real magnitude) {
  return isfinite(magnitude) && magnitude > 0 ? ilogb(magnitude) : 0;
}

#if COMPONENT_COUNT == 2
INLINE real get_modulus(scalar x) { return hypot(x.x, x.y); }
INLINE scalar get_phase(scalar x) {
  x = ldexp(x, (int2)-get_exponent(get_max_component(x)));
  return x / get_modulus(x);
}

// (a, b, c, s) -> (r, b, c, s)
KERNEL(1) void rotg(ROTATION_PARAMETERS) {
  const scalar a = READ(0), b = READ(1);
  scalar c = (scalar)(1, 0), s = 0;
  if (!is_zero(b)) {
    // One exponent for each component, or Oclgrind scales only the first.
    const int2 exponent = get_exponent(fmax(get_max_component(a), get_max_component(b)));
    const scalar x = ldexp(a, -exponent), y = ldexp(b, -exponent), phase = is_zero(a) ? c : get_phase(a);
    const real norm = hypot(get_modulus(x), get_modulus(y));
    c.x = get_modulus(x) / norm;
    s = multiply(phase, conjugate_if(y, true)) / norm;
    WRITE(0, ldexp(phase * norm, exponent));
  }
  WRITE(2, c);
  WRITE(3, s);
}

#else
// (a, b, c, s) -> (r, z, c, s), where z encodes the rotation.
KERNEL(1) void rotg(ROTATION_PARAMETERS) {
  const real a = READ(0), b = READ(1);
  real r = a, z = 0, c = 1, s = 0;
  if (b != 0 && a == 0) r = b, z = 1, c = 0, s = 1;
  if (b != 0 && a != 0) {
    const bool is_a_larger = fabs(a) > fabs(b);
    const int exponent = get_exponent(fmax(fabs(a), fabs(b)));
    const real x = ldexp(a, -exponent), y = ldexp(b, -exponent),
               norm = copysign(sqrt(x * x + y * y), is_a_larger ? a : b);
    r = ldexp(norm, exponent), c = divide(x, norm), s = divide(y, norm);
    z = is_a_larger ? s : c != 0 ? divide(1, c) : 1;
  }
  WRITE(0, r);
  WRITE(1, z);
  WRITE(2, c);
  WRITE(3, s);
}

// The power of 4096 to multiply a row of H by, so that its scale factor *d returns to between 2^-24 and 2^24.
INLINE real rescale_into_range(real* d) {
  real factor = 1;
  while (*d != 0 && fabs(*d) <= 0x1p-24f) *d *= 0x1p24f, factor *= 0x1p-12f;
  while (isfinite(*d) && fabs(*d) >= 0x1p24f) *d *= 0x1p-24f, factor *= 0x1p12f;
  return factor;
}

// (d1, d2, x1, y1) -> (d1, d2, x1) and (flag, h11, h21, h12, h22), where the flag selects the elements that
// are written.
KERNEL(1) void rotmg(ROTATION_PARAMETERS) {
  real d1 = READ(0), d2 = READ(1), x = READ(2);
  const real y = READ(3), p1 = d1 * x, p2 = d2 * y, q1 = p1 * x, q2 = p2 * y;
  real flag = 1, h11 = 1, h21 = -1, h12 = 1, h22 = 1, determinant = 0;
  if (!(d1 < 0) && p2 == 0) {
    WRITE(4, -2);
    return;
  }
  if (fabs(q1) > fabs(q2)) {
    flag = 0, h21 = -divide(y, x), h12 = divide(p2, p1);
    determinant = 1 - h12 * h21;
  } else if (!(q2 < 0)) {
    h11 = divide(p1, p2), h22 = divide(x, y);
    determinant = 1 + h11 * h22;
  }
  if (d1 < 0 || determinant <= 0) {
    flag = -1;
    d1 = d2 = x = h11 = h21 = h12 = h22 = 0;
  } else {
    const real new_d1 = flag == 0 ? d1 : d2, new_d2 = flag == 0 ? d2 : d1;
    d1 = divide(new_d1, determinant), d2 = divide(new_d2, determinant), x = (flag == 0 ? x : y) * determinant;
    const real row1_scale = rescale_into_range(&d1), row2_scale = rescale_into_range(&d2);
    if (row1_scale != 1 || row2_scale != 1) flag = -1;
    x *= row1_scale, h11 *= row1_scale, h12 *= row1_scale, h21 *= row2_scale, h22 *= row2_scale;
  }
  WRITE(0, d1);
  WRITE(1, d2);
  WRITE(2, x);
  const real parameters[5] = {flag, h11, h21, h12, h22};
  for (int i = 0; i < 5; ++i)
    if (i == 0 || flag < 0 || (flag > 0) == (i == 1 || i == 4))
      write_scalar(buffer4 + args.offsets[4] + i * args.parameter_step, args.types[4], parameters[i]);
}
#endif
#if 0
)CL" "#endif\n"
#endif
