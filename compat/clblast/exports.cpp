// Instantiates each routine in each precision, for CLBlast's C++ and C interfaces.
#include <clblast_c.h>

#include "../signature.hpp"
#include "cache_and_tuning.hpp"
#include "extras.hpp"
#include "level1.hpp"
#include "level2.hpp"
#include "level3.hpp"

using complex_float = std::complex<float>;
using complex_double = std::complex<double>;

namespace {

using gpublas::compat::parameter;

// Converts an argument of the C interface to the C++ routine's parameter type.
template <class To, class From>
To convert_argument(From value) {
  if constexpr (std::is_union_v<From>) {
    return {value.s[0], value.s[1]};
  } else if constexpr (std::is_reference_v<To>) {
    if (value == nullptr) gpublas::compat::throw_status(clblast::StatusCode::kInvalidValue);
    return *value;
  } else if constexpr (std::is_pointer_v<From>) {
    return reinterpret_cast<To>(value);
  } else {
    return static_cast<To>(value);
  }
}

// Only Gemm has a parameter that the C call may lack.
template <auto Routine, size_t... Indices, class... Arguments>
CLBlastStatusCode call_from_c(std::index_sequence<Indices...>, Arguments... arguments) try {
  if constexpr (gpublas::compat::arity < Routine >> sizeof...(Arguments)) {
    return static_cast<CLBlastStatusCode>(
        Routine(convert_argument<parameter<Routine, Indices>>(arguments)..., nullptr));
  } else {
    return static_cast<CLBlastStatusCode>(
        Routine(convert_argument<parameter<Routine, Indices>>(arguments)...));
  }
} catch (clblast::StatusCode code) {
  return static_cast<CLBlastStatusCode>(code);
}

}  // namespace

// The parameters' types come from clblast_c.h, so a wrong parameter_count does not compile.
#define C_FUNCTION(name, parameter_count, ...)                                            \
  CLBlastStatusCode CLBlast##name(                                                        \
      BOOST_PP_ENUM(parameter_count, GPUBLAS_DECLARE_PARAMETER, CLBlast##name)) {         \
    return call_from_c<clblast::__VA_ARGS__>(std::make_index_sequence<parameter_count>(), \
                                             BOOST_PP_ENUM_PARAMS(parameter_count, p));   \
  }
#define EXPORT(name, parameter_count, ...)                      \
  template decltype(clblast::__VA_ARGS__) clblast::__VA_ARGS__; \
  C_FUNCTION(name, parameter_count, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): Name is a template
#define SD(name, parameter_count, Name) \
  EXPORT(S##name, parameter_count, Name<float>) EXPORT(D##name, parameter_count, Name<double>)
#define CZ(name, parameter_count, Name) \
  EXPORT(C##name, parameter_count, Name<complex_float>) EXPORT(Z##name, parameter_count, Name<complex_double>)
#define CZ_OF_REAL(name, parameter_count, Name) \
  EXPORT(C##name, parameter_count, Name<float>) EXPORT(Z##name, parameter_count, Name<double>)
#define SDH(name, parameter_count, Name) \
  SD(name, parameter_count, Name) EXPORT(H##name, parameter_count, Name<cl_half>)
#define SDCZ(name, parameter_count, Name) SD(name, parameter_count, Name) CZ(name, parameter_count, Name)
#define ALL(name, parameter_count, Name) SDH(name, parameter_count, Name) CZ(name, parameter_count, Name)
#define EXPORT_NORM(name, Name) \
  SDH(name, 8, Name) EXPORT(Sc##name, 8, Name<complex_float>) EXPORT(Dz##name, 8, Name<complex_double>)
#define EXPORT_INDEX_REDUCTION_FOR(prefix, name, Name, T) EXPORT(i##prefix##name, 8, Name<T>)
#define EXPORT_INDEX_REDUCTION(name, Name)                 \
  EXPORT_INDEX_REDUCTION_FOR(S, name, Name, float)         \
  EXPORT_INDEX_REDUCTION_FOR(D, name, Name, double)        \
  EXPORT_INDEX_REDUCTION_FOR(H, name, Name, cl_half)       \
  EXPORT_INDEX_REDUCTION_FOR(C, name, Name, complex_float) \
  EXPORT_INDEX_REDUCTION_FOR(Z, name, Name, complex_double)
// NOLINTEND(bugprone-macro-parentheses)

SD(rotg, 10, Rotg)
SD(rotmg, 12, Rotmg)
SD(rot, 11, Rot)
SD(rotm, 11, Rotm)
ALL(swap, 9, Swap)
ALL(scal, 7, Scal)
ALL(copy, 9, Copy)
ALL(axpy, 10, Axpy)
ALL(axpyBatched, 11, AxpyBatched)
ALL(had, 14, Had)
SDH(dot, 11, Dot)
CZ(dotu, 11, Dotu)
CZ(dotc, 11, Dotc)
EXPORT_NORM(nrm2, Nrm2)
EXPORT_NORM(asum, Asum)
EXPORT_NORM(sum, Sum)
EXPORT_INDEX_REDUCTION(amax, Amax)
EXPORT_INDEX_REDUCTION(amin, Amin)
EXPORT_INDEX_REDUCTION(max, Max)
EXPORT_INDEX_REDUCTION(min, Min)

ALL(gemv, 17, Gemv)
ALL(gbmv, 19, Gbmv)
CZ(hemv, 16, Hemv)
CZ(hbmv, 17, Hbmv)
CZ(hpmv, 15, Hpmv)
SDH(symv, 16, Symv)
SDH(sbmv, 17, Sbmv)
SDH(spmv, 15, Spmv)
ALL(trmv, 13, Trmv)
ALL(tbmv, 14, Tbmv)
ALL(tpmv, 12, Tpmv)
SDCZ(trsv, 13, Trsv)
SDCZ(tbsv, 14, Tbsv)
SDCZ(tpsv, 12, Tpsv)
SDH(ger, 15, Ger)
CZ(geru, 15, Geru)
CZ(gerc, 15, Gerc)
CZ_OF_REAL(her, 12, Her)
CZ_OF_REAL(hpr, 11, Hpr)
CZ(her2, 15, Her2)
CZ(hpr2, 14, Hpr2)
SDH(syr, 12, Syr)
SDH(spr, 11, Spr)
SDH(syr2, 15, Syr2)
SDH(spr2, 14, Spr2)

ALL(gemm, 19, Gemm)
ALL(gemmBatched, 20, GemmBatched)
ALL(gemmStridedBatched, 23, GemmStridedBatched)
ALL(GemmTempBufferSize, 14, GemmTempBufferSize)
C_FUNCTION(SgemmWithTempBuffer, 20, Gemm<float>)
C_FUNCTION(DgemmWithTempBuffer, 20, Gemm<double>)
C_FUNCTION(CgemmWithTempBuffer, 20, Gemm<complex_float>)
C_FUNCTION(ZgemmWithTempBuffer, 20, Gemm<complex_double>)
C_FUNCTION(HgemmWithTempBuffer, 20, Gemm<cl_half>)
ALL(symm, 18, Symm)
CZ(hemm, 18, Hemm)
ALL(syrk, 15, Syrk)
CZ_OF_REAL(herk, 15, Herk)
ALL(syr2k, 18, Syr2k)
EXPORT(Cher2k, 18, Her2k<complex_float, float>)
EXPORT(Zher2k, 18, Her2k<complex_double, double>)
ALL(trmm, 16, Trmm)
SDCZ(trsm, 16, Trsm)

ALL(omatcopy, 13, Omatcopy)
ALL(im2col, 18, Im2col)
ALL(col2im, 18, Col2im)
SDH(convgemm, 22, Convgemm)

// NOLINTBEGIN(bugprone-macro-parentheses): Name is a template
#define INSTANTIATE_TUNER(Name)                                                   \
  template decltype(clblast::Name<float>) clblast::Name<float>;                   \
  template decltype(clblast::Name<double>) clblast::Name<double>;                 \
  template decltype(clblast::Name<complex_float>) clblast::Name<complex_float>;   \
  template decltype(clblast::Name<complex_double>) clblast::Name<complex_double>; \
  template decltype(clblast::Name<cl_half>) clblast::Name<cl_half>;
// NOLINTEND(bugprone-macro-parentheses)

INSTANTIATE_TUNER(TuneXaxpy)
INSTANTIATE_TUNER(TuneXdot)
INSTANTIATE_TUNER(TuneXgemv)
INSTANTIATE_TUNER(TuneXger)
INSTANTIATE_TUNER(TuneXgemm)
INSTANTIATE_TUNER(TuneXgemmDirect)
INSTANTIATE_TUNER(TuneCopy)
INSTANTIATE_TUNER(TunePad)
INSTANTIATE_TUNER(TuneTranspose)
INSTANTIATE_TUNER(TunePadtranspose)
INSTANTIATE_TUNER(TuneInvert)

clblast::StatusCode clblast::ClearCache() {
  return catch_as_status([] { queue_cache::get_instance().clear(); });
}
clblast::StatusCode clblast::FillCache(cl_device_id device) {
  return run_on_device(device, build_common_kernels);
}
clblast::StatusCode clblast::RetrieveParameters(cl_device_id device, const std::string&, Precision,
                                                parameter_map& parameters) {
  return run_on_device(device, [&](const auto&) { parameters.clear(); });
}
clblast::StatusCode clblast::OverrideParameters(cl_device_id device, const std::string&, Precision,
                                                const parameter_map&) {
  return run_on_device(device, [](const auto&) {});
}

C_FUNCTION(FillCache, 1, FillCache)
CLBlastStatusCode CLBlastClearCache() { return static_cast<CLBlastStatusCode>(clblast::ClearCache()); }
CLBlastStatusCode CLBlastOverrideParameters(cl_device_id device, const char*, CLBlastPrecision precision,
                                            size_t, const char**, const size_t*) {
  return static_cast<CLBlastStatusCode>(
      clblast::OverrideParameters(device, {}, static_cast<clblast::Precision>(precision), {}));
}
