// Instantiates each adapter for its precisions, and exports it as Fortran and CBLAS functions.
#include "extensions.hpp"
#include "lapack.hpp"
#include "level1.hpp"
#include "level2.hpp"
#include "level3.hpp"

using complex_float = std::complex<float>;
using complex_double = std::complex<double>;
using namespace gpublas::compat;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names of enumerators and templates
// `kind` is a symbol_kind, and the last arguments name the adapter.
#define FORTRAN(kind, name, ...) \
  EXPORT_FUNCTION(name##_, kind, handle_call<blas::__VA_ARGS__, blas_interface::fortran>)
#define CBLAS(kind, name, ...) \
  EXPORT_FUNCTION(cblas_##name, kind, handle_call<blas::__VA_ARGS__, blas_interface::cblas>)

#define SUBROUTINE(name, ...) FORTRAN(memory_bound, name, __VA_ARGS__) CBLAS(memory_bound, name, __VA_ARGS__)
#define FUNCTION(name, ...) \
  FORTRAN(fortran_function, name, __VA_ARGS__) CBLAS(memory_bound, name, __VA_ARGS__)

// Level 3 and LAPACK are exported under every symbol_naming. Other renamed routines bind directly to the
// host.
#define FORTRAN_NAMINGS(name, ...)                                    \
  EXPORT_FUNCTION(name##_, __VA_ARGS__)                               \
  EXPORT_NAMED_FUNCTION(name##_64_, name##_, ilp64, __VA_ARGS__)      \
  EXPORT_NAMED_FUNCTION(scipy_##name##_, name##_, scipy, __VA_ARGS__) \
  EXPORT_NAMED_FUNCTION(scipy_##name##_64_, name##_, scipy_ilp64, __VA_ARGS__)
#define CBLAS_NAMINGS(name, ...)                                \
  EXPORT_FUNCTION(name, __VA_ARGS__)                            \
  EXPORT_NAMED_FUNCTION(name##64_, name, ilp64, __VA_ARGS__)    \
  EXPORT_NAMED_FUNCTION(name##_64, name, ilp64, __VA_ARGS__)    \
  EXPORT_NAMED_FUNCTION(scipy_##name, name, scipy, __VA_ARGS__) \
  EXPORT_NAMED_FUNCTION(scipy_##name##64_, name, scipy_ilp64, __VA_ARGS__)
#define LEVEL3(name, ...)                                                                              \
  FORTRAN_NAMINGS(name, level3, handle_compute_bound_call<blas::__VA_ARGS__, blas_interface::fortran>) \
  CBLAS_NAMINGS(cblas_##name, level3, handle_compute_bound_call<blas::__VA_ARGS__, blas_interface::cblas>)
#define LAPACK(name, ...) \
  FORTRAN_NAMINGS(name, lapack, handle_compute_bound_call<lapack::__VA_ARGS__, blas_interface::fortran>)

#define SD(EXPORT, name, Adapter, ...)                       \
  EXPORT(s##name, Adapter<float __VA_OPT__(, ) __VA_ARGS__>) \
  EXPORT(d##name, Adapter<double __VA_OPT__(, ) __VA_ARGS__>)
#define CZ(EXPORT, name, Adapter, ...)                               \
  EXPORT(c##name, Adapter<complex_float __VA_OPT__(, ) __VA_ARGS__>) \
  EXPORT(z##name, Adapter<complex_double __VA_OPT__(, ) __VA_ARGS__>)
#define SDCZ(...) SD(__VA_ARGS__) CZ(__VA_ARGS__)
#define REAL_AND_COMPLEX(real_name, complex_name, ...) \
  SD(SUBROUTINE, real_name, __VA_ARGS__) CZ(SUBROUTINE, complex_name, __VA_ARGS__)

#define IAMAX(name, T) FORTRAN(memory_bound, name, iamax<T, int>) CBLAS(memory_bound, name, iamax<T, size_t>)
#define COMPLEX_DOT(name, Dot, T) \
  FORTRAN(fortran_function, name, Dot<T>) CBLAS(memory_bound, name##_sub, store_dot<blas::Dot<T>, T>)
// NOLINTEND(bugprone-macro-parentheses)

SDCZ(SUBROUTINE, rotg, rotg)
SD(SUBROUTINE, rotmg, rotmg)
SD(SUBROUTINE, rot, rot)
SUBROUTINE(csrot, rot<complex_float>)
SUBROUTINE(zdrot, rot<complex_double>)
SD(SUBROUTINE, rotm, rotm)
SDCZ(SUBROUTINE, swap, swap)
SDCZ(SUBROUTINE, scal, scal)
SUBROUTINE(csscal, real_scal<complex_float>)
SUBROUTINE(zdscal, real_scal<complex_double>)
SDCZ(SUBROUTINE, copy, copy)
SDCZ(SUBROUTINE, axpy, axpy)
SD(FUNCTION, dot, dot)
FUNCTION(dsdot, dsdot)
FUNCTION(sdsdot, sdsdot)
COMPLEX_DOT(cdotu, dot, complex_float)
COMPLEX_DOT(zdotu, dot, complex_double)
COMPLEX_DOT(cdotc, dotc, complex_float)
COMPLEX_DOT(zdotc, dotc, complex_double)
SD(FUNCTION, nrm2, nrm2)
FUNCTION(scnrm2, nrm2<complex_float>)
FUNCTION(dznrm2, nrm2<complex_double>)
SD(FUNCTION, asum, asum)
FUNCTION(scasum, asum<complex_float>)
FUNCTION(dzasum, asum<complex_double>)
IAMAX(isamax, float)
IAMAX(idamax, double)
IAMAX(icamax, complex_float)
IAMAX(izamax, complex_double)
FUNCTION(scabs1, abs1<complex_float>)
FUNCTION(dcabs1, abs1<complex_double>)

SDCZ(SUBROUTINE, gemv, gemv)
SDCZ(SUBROUTINE, gbmv, gbmv)
REAL_AND_COMPLEX(symv, hemv, hemv)
REAL_AND_COMPLEX(sbmv, hbmv, hbmv)
REAL_AND_COMPLEX(spmv, hpmv, hpmv)
SDCZ(SUBROUTINE, trmv, trmv_or_trsv, false)
SDCZ(SUBROUTINE, tbmv, tbmv_or_tbsv, false)
SDCZ(SUBROUTINE, tpmv, tpmv_or_tpsv, false)
SDCZ(SUBROUTINE, trsv, trmv_or_trsv, true)
SDCZ(SUBROUTINE, tbsv, tbmv_or_tbsv, true)
SDCZ(SUBROUTINE, tpsv, tpmv_or_tpsv, true)
REAL_AND_COMPLEX(ger, geru, ger, false)
CZ(SUBROUTINE, gerc, ger, true)
REAL_AND_COMPLEX(syr, her, her)
REAL_AND_COMPLEX(spr, hpr, hpr)
REAL_AND_COMPLEX(syr2, her2, her2)
REAL_AND_COMPLEX(spr2, hpr2, hpr2)

SDCZ(LEVEL3, gemm, gemm)
SDCZ(LEVEL3, gemmt, gemmt)
SDCZ(LEVEL3, gemmtr, gemmt)
SDCZ(LEVEL3, symm, symm_or_hemm, routine::symm)
CZ(LEVEL3, hemm, symm_or_hemm, routine::hemm)
SDCZ(LEVEL3, syrk, rank_k_update, routine::syrk)
CZ(LEVEL3, herk, rank_k_update, routine::herk)
SDCZ(LEVEL3, syr2k, rank_2k_update, routine::syr2k)
CZ(LEVEL3, her2k, rank_2k_update, routine::her2k)
SDCZ(LEVEL3, trmm, trmm_or_trsm, routine::trmm)
SDCZ(LEVEL3, trsm, trmm_or_trsm, routine::trsm)

SDCZ(SUBROUTINE, axpby, axpby)
SDCZ(SUBROUTINE, omatcopy, omatcopy)

SDCZ(LAPACK, getrf, getrf)
SDCZ(LAPACK, getrs, getrs)
SDCZ(LAPACK, gesv, gesv)
SDCZ(LAPACK, potrf, potrf)
SDCZ(LAPACK, potrs, potrs)
SDCZ(LAPACK, posv, posv)
SDCZ(LAPACK, geqrf, geqrf)
SDCZ(LAPACK, gels, gels)
