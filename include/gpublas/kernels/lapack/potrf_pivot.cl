#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/potrf_pivot.cl"
#endif
// The square root of a pivot on a GPU, and its reciprocal. Each column of a factorization waits for them.
//
// Defines: PTX, 1 if nvidia/ptx_rsqrt.cl precedes this file.
INLINE real compute_inverse_sqrt(real x) {
#if PTX
  const real scale = x < 0x1p-100f ? 0x1p32f : 1,  // for subnormals
      scaled = x * (scale * scale), estimate = rsqrt_approx_ftz(scaled);
  // A double's estimate has an exact square, and takes a third-order correction.
  const real error = REAL_BYTES == 8 ? fma(-scaled, estimate * estimate, 1)
                                     : fma(-scaled * estimate, estimate, 1),
             refined = fma(REAL_BYTES == 8 ? fma(error, (real)0.375f, (real)0.5f) : 0.5f,
                           error * (estimate * scale), estimate * scale);
#else
  // OpenCL allows rsqrt an error of 2 ulp, which one correction removes.
  const real estimate = rsqrt(x), refined = fma(fma(-x * estimate, estimate, 1), estimate / 2, estimate);
#endif
  return x == INFINITY ? 0 : refined;
}

// sqrt(x), from compute_inverse_sqrt(x).
INLINE real compute_sqrt(real x, real inverse_root) {
  const real root = x * inverse_root;
  return x == INFINITY ? x : fma(fma(-root, root, x), inverse_root * 0.5f, root);
}

// Computes `width` elements of one row of L in `x`, for a constant `width` of at most 8. Each work-item
// factors `diagonal_block` itself, which avoids barriers. x[diagonal_index] is on the diagonal. Returns the
// number of leading pivots that are positive.
INLINE int factor_row(scalar* x, int width, local const scalar* diagonal_block, int pitch,
                      int diagonal_index) {
  scalar factor[8][8];
  int positive_count = width;
  UNROLL
  for (int i = 0; i < width; ++i) read_local(factor[i], diagonal_block + i * pitch, width);
  UNROLL
  for (int j = 0; j < width; ++j) {
    const real pivot = get_real_part(factor[j][j]), inverse_root = compute_inverse_sqrt(pivot);
    if (!(pivot > 0)) positive_count = min(positive_count, j);
    x[j] = j != diagonal_index ? x[j] * inverse_root : make_scalar(compute_sqrt(pivot, inverse_root));
    UNROLL
    for (int i = j + 1; i < width; ++i) {
      factor[i][j] *= inverse_root;
      x[i] = multiply_add(-x[j], conjugate_if(factor[i][j], true), x[i]);
      UNROLL
      for (int col = j + 1; col <= i; ++col)
        factor[i][col] = multiply_add(-factor[i][j], conjugate_if(factor[col][j], true), factor[i][col]);
    }
  }
  return positive_count;
}
#if 0
)CL" "#endif\n"
#endif
