// The routines of the C API. Each has the parameters, the formula and the constraints of its C++ namesake,
// and takes its precision from its operands. Unless `done` is NULL, `*done` becomes the call's event, which
// the caller releases. It becomes NULL if the call fails or has waited for a result on the host.
#pragma once

#include "views.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum gpublas_side { GPUBLAS_LEFT, GPUBLAS_RIGHT } gpublas_side;
typedef enum gpublas_direction { GPUBLAS_FORWARD, GPUBLAS_BACKWARD } gpublas_direction;
typedef enum gpublas_transposition {
  GPUBLAS_NO_TRANSPOSE,
  GPUBLAS_TRANSPOSE,
  GPUBLAS_ADJOINT
} gpublas_transposition;
typedef enum gpublas_activation { GPUBLAS_NO_ACTIVATION, GPUBLAS_RELU, GPUBLAS_GELU } gpublas_activation;

// C = activation(alpha A B + beta C + bias). `bias` may be NULL. It has one element for each row of C if
// `is_bias_per_row` is set, and otherwise one for each column.
typedef struct gpublas_epilogue {
  const gpublas_vector* bias;
  bool is_bias_per_row;
  gpublas_activation activation;
} gpublas_epilogue;

typedef struct gpublas_extent {
  int64_t height, width;
} gpublas_extent;

// As gpublas::window. `stride` and `dilation` are at least 1. `is_convolution` flips the kernel.
typedef struct gpublas_window {
  gpublas_extent image, kernel, padding, stride, dilation;
  bool is_convolution;
} gpublas_window;

/// The number of the window's positions along each axis.
gpublas_extent gpublas_get_output_extent(gpublas_window window);

// Level 1.

gpublas_status gpublas_copy(const gpublas_queue* q, gpublas_vector x, gpublas_vector y, gpublas_event** done);
gpublas_status gpublas_swap(const gpublas_queue* q, gpublas_vector x, gpublas_vector y, gpublas_event** done);
gpublas_status gpublas_fill(const gpublas_queue* q, gpublas_coefficient value, gpublas_vector x,
                            gpublas_event** done);
gpublas_status gpublas_scal(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_vector x,
                            gpublas_event** done);
gpublas_status gpublas_axpy(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_vector x,
                            gpublas_vector y, gpublas_event** done);
gpublas_status gpublas_axpby(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_vector x,
                             gpublas_coefficient beta, gpublas_vector y, gpublas_event** done);
gpublas_status gpublas_hadamard(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_vector x,
                                gpublas_vector y, gpublas_coefficient beta, gpublas_vector z,
                                gpublas_event** done);
gpublas_status gpublas_rot(const gpublas_queue* q, gpublas_vector x, gpublas_vector y, gpublas_coefficient c,
                           gpublas_coefficient s, gpublas_event** done);
gpublas_status gpublas_rotm(const gpublas_queue* q, gpublas_vector x, gpublas_vector y, gpublas_vector param,
                            gpublas_event** done);
gpublas_status gpublas_rotg(const gpublas_queue* q, gpublas_memory a, gpublas_memory b, gpublas_memory c,
                            gpublas_memory s, gpublas_event** done);
gpublas_status gpublas_rotmg(const gpublas_queue* q, gpublas_memory d1, gpublas_memory d2, gpublas_memory x1,
                             gpublas_memory y1, gpublas_vector param, gpublas_event** done);

// Reductions. A result on the host has the type that the C++ routine returns.

gpublas_status gpublas_dot(const gpublas_queue* q, gpublas_vector x, gpublas_vector y, gpublas_memory result,
                           gpublas_event** done);
gpublas_status gpublas_dotu(const gpublas_queue* q, gpublas_vector x, gpublas_vector y, gpublas_memory result,
                            gpublas_event** done);
gpublas_status gpublas_dotc(const gpublas_queue* q, gpublas_vector x, gpublas_vector y, gpublas_memory result,
                            gpublas_event** done);
gpublas_status gpublas_dsdot(const gpublas_queue* q, gpublas_vector x, gpublas_vector y,
                             gpublas_memory result, gpublas_event** done);
gpublas_status gpublas_sdsdot(const gpublas_queue* q, float start, gpublas_vector x, gpublas_vector y,
                              gpublas_memory result, gpublas_event** done);
gpublas_status gpublas_nrm2(const gpublas_queue* q, gpublas_vector x, gpublas_memory result,
                            gpublas_event** done);
gpublas_status gpublas_asum(const gpublas_queue* q, gpublas_vector x, gpublas_memory result,
                            gpublas_event** done);
gpublas_status gpublas_sum(const gpublas_queue* q, gpublas_vector x, gpublas_memory result,
                           gpublas_event** done);
gpublas_status gpublas_iamax(const gpublas_queue* q, gpublas_vector x, gpublas_memory result,
                             gpublas_event** done);
gpublas_status gpublas_iamin(const gpublas_queue* q, gpublas_vector x, gpublas_memory result,
                             gpublas_event** done);
gpublas_status gpublas_imax(const gpublas_queue* q, gpublas_vector x, gpublas_memory result,
                            gpublas_event** done);
gpublas_status gpublas_imin(const gpublas_queue* q, gpublas_vector x, gpublas_memory result,
                            gpublas_event** done);

// Level 2.

gpublas_status gpublas_gemv(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a,
                            gpublas_vector x, gpublas_coefficient beta, gpublas_vector y,
                            gpublas_event** done);
gpublas_status gpublas_gbmv(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a,
                            gpublas_vector x, gpublas_coefficient beta, gpublas_vector y,
                            gpublas_event** done);
gpublas_status gpublas_symv(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a,
                            gpublas_vector x, gpublas_coefficient beta, gpublas_vector y,
                            gpublas_event** done);
gpublas_status gpublas_sbmv(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a,
                            gpublas_vector x, gpublas_coefficient beta, gpublas_vector y,
                            gpublas_event** done);
gpublas_status gpublas_spmv(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a,
                            gpublas_vector x, gpublas_coefficient beta, gpublas_vector y,
                            gpublas_event** done);
gpublas_status gpublas_hemv(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a,
                            gpublas_vector x, gpublas_coefficient beta, gpublas_vector y,
                            gpublas_event** done);
gpublas_status gpublas_hbmv(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a,
                            gpublas_vector x, gpublas_coefficient beta, gpublas_vector y,
                            gpublas_event** done);
gpublas_status gpublas_hpmv(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a,
                            gpublas_vector x, gpublas_coefficient beta, gpublas_vector y,
                            gpublas_event** done);
gpublas_status gpublas_trmv(const gpublas_queue* q, gpublas_matrix a, gpublas_vector x, gpublas_event** done);
gpublas_status gpublas_tbmv(const gpublas_queue* q, gpublas_matrix a, gpublas_vector x, gpublas_event** done);
gpublas_status gpublas_tpmv(const gpublas_queue* q, gpublas_matrix a, gpublas_vector x, gpublas_event** done);
gpublas_status gpublas_trsv(const gpublas_queue* q, gpublas_matrix a, gpublas_vector x, gpublas_event** done);
gpublas_status gpublas_tbsv(const gpublas_queue* q, gpublas_matrix a, gpublas_vector x, gpublas_event** done);
gpublas_status gpublas_tpsv(const gpublas_queue* q, gpublas_matrix a, gpublas_vector x, gpublas_event** done);
gpublas_status gpublas_ger(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_vector x,
                           gpublas_vector y, gpublas_matrix a, gpublas_event** done);
gpublas_status gpublas_geru(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_vector x,
                            gpublas_vector y, gpublas_matrix a, gpublas_event** done);
gpublas_status gpublas_gerc(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_vector x,
                            gpublas_vector y, gpublas_matrix a, gpublas_event** done);
gpublas_status gpublas_syr2(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_vector x,
                            gpublas_vector y, gpublas_matrix a, gpublas_event** done);
gpublas_status gpublas_spr2(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_vector x,
                            gpublas_vector y, gpublas_matrix a, gpublas_event** done);
gpublas_status gpublas_her2(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_vector x,
                            gpublas_vector y, gpublas_matrix a, gpublas_event** done);
gpublas_status gpublas_hpr2(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_vector x,
                            gpublas_vector y, gpublas_matrix a, gpublas_event** done);
gpublas_status gpublas_syr(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_vector x,
                           gpublas_matrix a, gpublas_event** done);
gpublas_status gpublas_spr(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_vector x,
                           gpublas_matrix a, gpublas_event** done);
gpublas_status gpublas_her(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_vector x,
                           gpublas_matrix a, gpublas_event** done);
gpublas_status gpublas_hpr(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_vector x,
                           gpublas_matrix a, gpublas_event** done);

// Level 3.

gpublas_status gpublas_gemm(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a,
                            gpublas_matrix b, gpublas_coefficient beta, gpublas_matrix c,
                            gpublas_event** done);
gpublas_status gpublas_gemmt(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a,
                             gpublas_matrix b, gpublas_coefficient beta, gpublas_matrix c,
                             gpublas_event** done);
gpublas_status gpublas_syr2k(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a,
                             gpublas_matrix b, gpublas_coefficient beta, gpublas_matrix c,
                             gpublas_event** done);
gpublas_status gpublas_her2k(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a,
                             gpublas_matrix b, gpublas_coefficient beta, gpublas_matrix c,
                             gpublas_event** done);
gpublas_status gpublas_gemm_fused(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a,
                                  gpublas_matrix b, gpublas_coefficient beta, gpublas_matrix c,
                                  gpublas_epilogue epilogue, gpublas_event** done);
gpublas_status gpublas_symm(const gpublas_queue* q, gpublas_side a_side, gpublas_coefficient alpha,
                            gpublas_matrix a, gpublas_matrix b, gpublas_coefficient beta, gpublas_matrix c,
                            gpublas_event** done);
gpublas_status gpublas_hemm(const gpublas_queue* q, gpublas_side a_side, gpublas_coefficient alpha,
                            gpublas_matrix a, gpublas_matrix b, gpublas_coefficient beta, gpublas_matrix c,
                            gpublas_event** done);
gpublas_status gpublas_syrk(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a,
                            gpublas_coefficient beta, gpublas_matrix c, gpublas_event** done);
gpublas_status gpublas_herk(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a,
                            gpublas_coefficient beta, gpublas_matrix c, gpublas_event** done);
gpublas_status gpublas_trmm(const gpublas_queue* q, gpublas_side a_side, gpublas_coefficient alpha,
                            gpublas_matrix a, gpublas_matrix b, gpublas_event** done);
gpublas_status gpublas_trsm(const gpublas_queue* q, gpublas_side a_side, gpublas_coefficient alpha,
                            gpublas_matrix a, gpublas_matrix b, gpublas_event** done);

// Copies and convolution.

gpublas_status gpublas_omatcopy(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a,
                                gpublas_matrix b, gpublas_event** done);
gpublas_status gpublas_geam(const gpublas_queue* q, gpublas_coefficient alpha, gpublas_matrix a,
                            gpublas_coefficient beta, gpublas_matrix b, gpublas_matrix c,
                            gpublas_event** done);
gpublas_status gpublas_convert(const gpublas_queue* q, gpublas_matrix a, gpublas_matrix b,
                               gpublas_event** done);
gpublas_status gpublas_pad(const gpublas_queue* q, gpublas_matrix a, gpublas_matrix b, gpublas_event** done);
gpublas_status gpublas_im2col(const gpublas_queue* q, gpublas_window window, gpublas_matrix image,
                              gpublas_matrix columns, gpublas_event** done);
gpublas_status gpublas_col2im(const gpublas_queue* q, gpublas_window window, gpublas_matrix columns,
                              gpublas_coefficient beta, gpublas_matrix image, gpublas_event** done);
gpublas_status gpublas_convgemm(const gpublas_queue* q, gpublas_window window, gpublas_coefficient alpha,
                                gpublas_matrix filters, gpublas_matrix image, gpublas_coefficient beta,
                                gpublas_matrix output, gpublas_event** done);
gpublas_status gpublas_convgemm_fused(const gpublas_queue* q, gpublas_window window,
                                      gpublas_coefficient alpha, gpublas_matrix filters, gpublas_matrix image,
                                      gpublas_coefficient beta, gpublas_matrix output,
                                      gpublas_epilogue epilogue, gpublas_event** done);

// Factorizations. `pivots`, `info` and `infos` have the type GPUBLAS_INDEX.

gpublas_status gpublas_potrf(const gpublas_queue* q, gpublas_matrix a, gpublas_memory info,
                             gpublas_event** done);
gpublas_status gpublas_potrf_batched(const gpublas_queue* q, gpublas_matrix a, gpublas_vector infos,
                                     gpublas_event** done);
gpublas_status gpublas_potrs(const gpublas_queue* q, gpublas_matrix a, gpublas_matrix b,
                             gpublas_event** done);
gpublas_status gpublas_getrf(const gpublas_queue* q, gpublas_matrix a, gpublas_vector pivots,
                             gpublas_memory info, gpublas_event** done);
gpublas_status gpublas_getrf_batched(const gpublas_queue* q, gpublas_matrix a, gpublas_vector pivots,
                                     gpublas_vector infos, gpublas_event** done);
gpublas_status gpublas_getrs(const gpublas_queue* q, gpublas_matrix a, gpublas_vector pivots,
                             gpublas_matrix b, gpublas_transposition operation, gpublas_event** done);
gpublas_status gpublas_getri(const gpublas_queue* q, gpublas_matrix a, gpublas_vector pivots,
                             gpublas_matrix x, gpublas_event** done);
gpublas_status gpublas_laswp(const gpublas_queue* q, gpublas_matrix a, gpublas_vector pivots,
                             gpublas_direction order, int64_t first_row, gpublas_event** done);
gpublas_status gpublas_geqrf(const gpublas_queue* q, gpublas_matrix a, gpublas_vector tau,
                             gpublas_event** done);
gpublas_status gpublas_orgqr(const gpublas_queue* q, gpublas_matrix a, gpublas_vector tau,
                             gpublas_event** done);
gpublas_status gpublas_ormqr(const gpublas_queue* q, gpublas_side q_side, gpublas_transposition operation,
                             gpublas_matrix a, gpublas_vector tau, gpublas_matrix c, gpublas_event** done);
gpublas_status gpublas_gels(const gpublas_queue* q, gpublas_matrix a, gpublas_matrix b, gpublas_memory info,
                            gpublas_event** done);

#ifdef __cplusplus
}
#endif
