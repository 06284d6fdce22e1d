// The C routines, apart from the factorizations.
#include <gpublas/extras.hpp>
#include <gpublas/level1.hpp>
#include <gpublas/level2.hpp>
#include <gpublas/level3.hpp>

#include "adapters.hpp"

using namespace gpublas::c_api;

// Level 1.

#define DEFINE_VECTOR_COPY(routine)                                                            \
  gpublas_status gpublas_##routine(const gpublas_queue* q, gpublas_vector x, gpublas_vector y, \
                                   gpublas_event** done) {                                     \
    return CALL(routine, ARG(x), ARG(y));                                                      \
  }
DEFINE_VECTOR_COPY(copy)
DEFINE_VECTOR_COPY(swap)

gpublas_status gpublas_fill(const gpublas_queue* q, gpublas_coefficient value, gpublas_vector x,
                            gpublas_event** done) {
  return CALL(fill, ARG(value), ARG(x));
}

gpublas_status gpublas_scal(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_vector x,
                            gpublas_event** done) {
  return CALL(scal, ARG(alpha), ARG(x));
}

gpublas_status gpublas_axpy(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_vector x,
                            gpublas_vector y, gpublas_event** done) {
  return CALL(axpy, ARG(alpha), ARG(x), ARG(y));
}

gpublas_status gpublas_axpby(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_vector x,
                             gpublas_coefficient beta, gpublas_vector y, gpublas_event** done) {
  return CALL(axpby, ARG(alpha), ARG(x), ARG(beta), ARG(y));
}

gpublas_status gpublas_hadamard(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_vector x,
                                gpublas_vector y, gpublas_coefficient beta, gpublas_vector z,
                                gpublas_event** done) {
  return CALL(hadamard, ARG(alpha), ARG(x), ARG(y), ARG(beta), ARG(z));
}

gpublas_status gpublas_rot(const gpublas_queue* q, gpublas_vector x, gpublas_vector y, gpublas_coefficient c,
                           gpublas_coefficient s, gpublas_event** done) {
  return CALL(rot, ARG(x), ARG(y), ARG(c), ARG(s));
}

gpublas_status gpublas_rotm(const gpublas_queue* q, gpublas_vector x, gpublas_vector y, gpublas_vector param,
                            gpublas_event** done) {
  return CALL(rotm, ARG(x), ARG(y), ARG(param));
}

gpublas_status gpublas_rotg(const gpublas_queue* q, gpublas_memory a, gpublas_memory b, gpublas_memory c,
                            gpublas_memory s, gpublas_event** done) {
  return CALL(rotg, ARG(a), ARG(b), SECOND(c), ARG(s));
}

gpublas_status gpublas_rotmg(const gpublas_queue* q, gpublas_memory d1, gpublas_memory d2, gpublas_memory x1,
                             gpublas_memory y1, gpublas_vector param, gpublas_event** done) {
  return CALL(rotmg, ARG(d1), ARG(d2), ARG(x1), ARG(y1), ARG(param));
}

// Reductions.

#define DEFINE_DOT(routine)                                                                    \
  gpublas_status gpublas_##routine(const gpublas_queue* q, gpublas_vector x, gpublas_vector y, \
                                   gpublas_memory result, gpublas_event** done) {              \
    return CALL_WITH_RESULT(routine, SECOND(result), ARG(x), ARG(y));                          \
  }
DEFINE_DOT(dot)
DEFINE_DOT(dotu)
DEFINE_DOT(dotc)
DEFINE_DOT(dsdot)

gpublas_status gpublas_sdsdot(const gpublas_queue* q, float start, gpublas_vector x, gpublas_vector y,
                              gpublas_memory result, gpublas_event** done) {
  return CALL_WITH_RESULT(sdsdot, SECOND(result), ARG(start), ARG(x), ARG(y));
}

#define DEFINE_REDUCTION(routine)                                                                   \
  gpublas_status gpublas_##routine(const gpublas_queue* q, gpublas_vector x, gpublas_memory result, \
                                   gpublas_event** done) {                                          \
    return CALL_WITH_RESULT(routine, SECOND(result), ARG(x));                                       \
  }
DEFINE_REDUCTION(nrm2)
DEFINE_REDUCTION(asum)
DEFINE_REDUCTION(sum)

#define DEFINE_SEARCH(routine)                                                                      \
  gpublas_status gpublas_##routine(const gpublas_queue* q, gpublas_vector x, gpublas_memory result, \
                                   gpublas_event** done) {                                          \
    return CALL_WITH_RESULT(routine, INDICES(result), ARG(x));                                      \
  }
DEFINE_SEARCH(iamax)
DEFINE_SEARCH(iamin)
DEFINE_SEARCH(imax)
DEFINE_SEARCH(imin)

// Level 2.

#define DEFINE_MATRIX_VECTOR_PRODUCT(routine)                                                           \
  gpublas_status gpublas_##routine(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a, \
                                   gpublas_vector x, gpublas_coefficient beta, gpublas_vector y,        \
                                   gpublas_event** done) {                                              \
    return CALL(routine, ARG(alpha), ARG(a), ARG(x), ARG(beta), ARG(y));                                \
  }
DEFINE_MATRIX_VECTOR_PRODUCT(gemv)
DEFINE_MATRIX_VECTOR_PRODUCT(gbmv)
DEFINE_MATRIX_VECTOR_PRODUCT(symv)
DEFINE_MATRIX_VECTOR_PRODUCT(sbmv)
DEFINE_MATRIX_VECTOR_PRODUCT(spmv)
DEFINE_MATRIX_VECTOR_PRODUCT(hemv)
DEFINE_MATRIX_VECTOR_PRODUCT(hbmv)
DEFINE_MATRIX_VECTOR_PRODUCT(hpmv)

#define DEFINE_TRIANGULAR_VECTOR_ROUTINE(routine)                                              \
  gpublas_status gpublas_##routine(const gpublas_queue* q, gpublas_matrix a, gpublas_vector x, \
                                   gpublas_event** done) {                                     \
    return CALL(routine, ARG(a), ARG(x));                                                      \
  }
DEFINE_TRIANGULAR_VECTOR_ROUTINE(trmv)
DEFINE_TRIANGULAR_VECTOR_ROUTINE(tbmv)
DEFINE_TRIANGULAR_VECTOR_ROUTINE(tpmv)
DEFINE_TRIANGULAR_VECTOR_ROUTINE(trsv)
DEFINE_TRIANGULAR_VECTOR_ROUTINE(tbsv)
DEFINE_TRIANGULAR_VECTOR_ROUTINE(tpsv)

#define DEFINE_TWO_VECTOR_UPDATE(routine)                                                               \
  gpublas_status gpublas_##routine(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_vector x, \
                                   gpublas_vector y, gpublas_matrix a, gpublas_event** done) {          \
    return CALL(routine, ARG(alpha), ARG(x), ARG(y), ARG(a));                                           \
  }
DEFINE_TWO_VECTOR_UPDATE(ger)
DEFINE_TWO_VECTOR_UPDATE(geru)
DEFINE_TWO_VECTOR_UPDATE(gerc)
DEFINE_TWO_VECTOR_UPDATE(syr2)
DEFINE_TWO_VECTOR_UPDATE(spr2)
DEFINE_TWO_VECTOR_UPDATE(her2)
DEFINE_TWO_VECTOR_UPDATE(hpr2)

#define DEFINE_ONE_VECTOR_UPDATE(routine)                                                               \
  gpublas_status gpublas_##routine(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_vector x, \
                                   gpublas_matrix a, gpublas_event** done) {                            \
    return CALL(routine, ARG(alpha), ARG(x), ARG(a));                                                   \
  }
DEFINE_ONE_VECTOR_UPDATE(syr)
DEFINE_ONE_VECTOR_UPDATE(spr)
DEFINE_ONE_VECTOR_UPDATE(her)
DEFINE_ONE_VECTOR_UPDATE(hpr)

// Level 3.

#define DEFINE_PRODUCT(routine)                                                                         \
  gpublas_status gpublas_##routine(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a, \
                                   gpublas_matrix b, gpublas_coefficient beta, gpublas_matrix c,        \
                                   gpublas_event** done) {                                              \
    return CALL(routine, ARG(alpha), ARG(a), ARG(b), ARG(beta), SECOND(c));                             \
  }
DEFINE_PRODUCT(gemm)
DEFINE_PRODUCT(gemmt)

#define DEFINE_RANK_2K_UPDATE(routine)                                                                  \
  gpublas_status gpublas_##routine(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a, \
                                   gpublas_matrix b, gpublas_coefficient beta, gpublas_matrix c,        \
                                   gpublas_event** done) {                                              \
    return CALL(routine, ARG(alpha), ARG(a), ARG(b), ARG(beta), ARG(c));                                \
  }
DEFINE_RANK_2K_UPDATE(syr2k)
DEFINE_RANK_2K_UPDATE(her2k)

gpublas_status gpublas_gemm_fused(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a,
                                  gpublas_matrix b, gpublas_coefficient beta, gpublas_matrix c,
                                  gpublas_epilogue epilogue, gpublas_event** done) {
  const gpublas_activation activation = epilogue.activation;
  if (epilogue.bias == nullptr)
    return CALL(gemm, ARG(alpha), ARG(a), ARG(b), ARG(beta), SECOND(c), ARG(activation));
  const bias_vector bias{*epilogue.bias, epilogue.is_bias_per_row};
  return CALL(gemm, ARG(alpha), ARG(a), ARG(b), ARG(beta), SECOND(c), SECOND(bias), ARG(activation));
}

#define DEFINE_SYMMETRIC_PRODUCT(routine)                                                                  \
  gpublas_status gpublas_##routine(const gpublas_queue* q, gpublas_side a_side, gpublas_coefficient alpha, \
                                   gpublas_matrix a, gpublas_matrix b, gpublas_coefficient beta,           \
                                   gpublas_matrix c, gpublas_event** done) {                               \
    return CALL(routine, ARG(a_side), ARG(alpha), ARG(a), ARG(b), ARG(beta), ARG(c));                      \
  }
DEFINE_SYMMETRIC_PRODUCT(symm)
DEFINE_SYMMETRIC_PRODUCT(hemm)

#define DEFINE_RANK_K_UPDATE(routine)                                                                   \
  gpublas_status gpublas_##routine(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a, \
                                   gpublas_coefficient beta, gpublas_matrix c, gpublas_event** done) {  \
    return CALL(routine, ARG(alpha), ARG(a), ARG(beta), ARG(c));                                        \
  }
DEFINE_RANK_K_UPDATE(syrk)
DEFINE_RANK_K_UPDATE(herk)

#define DEFINE_TRIANGULAR_MATRIX_ROUTINE(routine)                                                          \
  gpublas_status gpublas_##routine(const gpublas_queue* q, gpublas_side a_side, gpublas_coefficient alpha, \
                                   gpublas_matrix a, gpublas_matrix b, gpublas_event** done) {             \
    return CALL(routine, ARG(a_side), ARG(alpha), ARG(a), ARG(b));                                         \
  }
DEFINE_TRIANGULAR_MATRIX_ROUTINE(trmm)
DEFINE_TRIANGULAR_MATRIX_ROUTINE(trsm)

// Copies and convolution.

gpublas_status gpublas_omatcopy(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a,
                                gpublas_matrix b, gpublas_event** done) {
  return CALL(omatcopy, ARG(alpha), ARG(a), ARG(b));
}

gpublas_status gpublas_geam(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a,
                            gpublas_coefficient beta, gpublas_matrix b, gpublas_matrix c,
                            gpublas_event** done) {
  return CALL(geam, ARG(alpha), ARG(a), ARG(beta), ARG(b), ARG(c));
}

#define DEFINE_CONVERSION(routine)                                                             \
  gpublas_status gpublas_##routine(const gpublas_queue* q, gpublas_matrix a, gpublas_matrix b, \
                                   gpublas_event** done) {                                     \
    return CALL(routine, ARG(a), SECOND(b));                                                   \
  }
DEFINE_CONVERSION(convert)
DEFINE_CONVERSION(pad)

gpublas_status gpublas_im2col(const gpublas_queue* q, gpublas_window window, gpublas_matrix image,
                              gpublas_matrix columns, gpublas_event** done) {
  return CALL(im2col, ARG(window), ARG(image), ARG(columns));
}

gpublas_status gpublas_col2im(const gpublas_queue* q, gpublas_window window, gpublas_matrix columns,
                              gpublas_coefficient beta, gpublas_matrix image, gpublas_event** done) {
  return CALL(col2im, ARG(window), ARG(columns), ARG(beta), ARG(image));
}

gpublas_status gpublas_convgemm(const gpublas_queue* q, gpublas_window window, gpublas_coefficient alpha,
                                gpublas_matrix filters, gpublas_matrix image, gpublas_coefficient beta,
                                gpublas_matrix output, gpublas_event** done) {
  return CALL(convgemm, ARG(window), ARG(alpha), ARG(filters), ARG(image), ARG(beta), SECOND(output));
}

gpublas_status gpublas_convgemm_fused(const gpublas_queue* q, gpublas_window window,
                                      gpublas_coefficient alpha, gpublas_matrix filters, gpublas_matrix image,
                                      gpublas_coefficient beta, gpublas_matrix output,
                                      gpublas_epilogue epilogue, gpublas_event** done) {
  const gpublas_activation activation = epilogue.activation;
  if (epilogue.bias == nullptr)
    return CALL(convgemm, ARG(window), ARG(alpha), ARG(filters), ARG(image), ARG(beta), SECOND(output),
                ARG(activation));
  const bias_vector bias{*epilogue.bias, epilogue.is_bias_per_row};
  return CALL(convgemm, ARG(window), ARG(alpha), ARG(filters), ARG(image), ARG(beta), SECOND(output),
              SECOND(bias), ARG(activation));
}
