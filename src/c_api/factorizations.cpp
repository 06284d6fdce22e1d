// The C routines for Cholesky, LU and QR factorization.
#include <gpublas/extras.hpp>
#include <gpublas/lu.hpp>
#include <gpublas/qr.hpp>

#include "adapters.hpp"

using namespace gpublas::c_api;

gpublas_status gpublas_potrf(const gpublas_queue* q, gpublas_matrix a, gpublas_memory info,
                             gpublas_event** done) {
  return CALL_WITH_RESULT(potrf, INDICES(info), ARG(a));
}

gpublas_status gpublas_potrf_batched(const gpublas_queue* q, gpublas_matrix a, gpublas_vector infos,
                                     gpublas_event** done) {
  return CALL(potrf, ARG(a), INDICES(infos));
}

gpublas_status gpublas_potrs(const gpublas_queue* q, gpublas_matrix a, gpublas_matrix b,
                             gpublas_event** done) {
  return CALL(potrs, ARG(a), ARG(b));
}

gpublas_status gpublas_getrf(const gpublas_queue* q, gpublas_matrix a, gpublas_vector pivots,
                             gpublas_memory info, gpublas_event** done) {
  return CALL_WITH_RESULT(getrf, INDICES(info), ARG(a), INDICES(pivots));
}

gpublas_status gpublas_getrf_batched(const gpublas_queue* q, gpublas_matrix a, gpublas_vector pivots,
                                     gpublas_vector infos, gpublas_event** done) {
  return CALL(getrf, ARG(a), INDICES(pivots), INDICES(infos));
}

gpublas_status gpublas_getrs(const gpublas_queue* q, gpublas_matrix a, gpublas_vector pivots,
                             gpublas_matrix b, gpublas_transposition operation, gpublas_event** done) {
  return CALL(getrs, ARG(a), INDICES(pivots), ARG(b), ARG(operation));
}

gpublas_status gpublas_getri(const gpublas_queue* q, gpublas_matrix a, gpublas_vector pivots,
                             gpublas_matrix x, gpublas_event** done) {
  return CALL(getri, ARG(a), INDICES(pivots), ARG(x));
}

gpublas_status gpublas_laswp(const gpublas_queue* q, gpublas_matrix a, gpublas_vector pivots,
                             gpublas_direction order, int64_t first_row, gpublas_event** done) {
  return CALL(laswp, ARG(a), INDICES(pivots), ARG(order), ARG(first_row));
}

#define DEFINE_REFLECTOR_ROUTINE(routine)                                                        \
  gpublas_status gpublas_##routine(const gpublas_queue* q, gpublas_matrix a, gpublas_vector tau, \
                                   gpublas_event** done) {                                       \
    return CALL(routine, ARG(a), ARG(tau));                                                      \
  }
DEFINE_REFLECTOR_ROUTINE(geqrf)
DEFINE_REFLECTOR_ROUTINE(orgqr)

gpublas_status gpublas_ormqr(const gpublas_queue* q, gpublas_side q_side, gpublas_transposition operation,
                             gpublas_matrix a, gpublas_vector tau, gpublas_matrix c, gpublas_event** done) {
  return CALL(ormqr, ARG(q_side), ARG(operation), ARG(a), ARG(tau), ARG(c));
}

gpublas_status gpublas_gels(const gpublas_queue* q, gpublas_matrix a, gpublas_matrix b, gpublas_memory info,
                            gpublas_event** done) {
  return CALL_WITH_RESULT(gels, INDICES(info), ARG(a), ARG(b));
}
