// The element types, as compile-time traits and as run-time values.
#pragma once

#include <complex>
#include <cstdint>

#include "detail/support/integer_math.hpp"
#include "half.hpp"

namespace gpublas {

// The data type of a routine's operands.
using precision = data_type;

// How freely a routine may choose its arithmetic.
enum class math {
  accurate,      // tensor cores wherever they meet the precision's error bound
  plain,         // no tensor cores, and so no emulation
  tf32,          // real float inputs may be truncated to 11 significant bits
  native_double  // as accurate, but products of doubles are not emulated
};

namespace detail {

template <data_type Value, class Scalar, class Real>
struct basic_type_traits {
  static constexpr data_type value = Value;
  using scalar = Scalar;
  using real = Real;
};

template <class T>
struct type_traits;
template <>
struct type_traits<half> : basic_type_traits<data_type::half, float, float> {};
template <>
struct type_traits<bfloat16> : basic_type_traits<data_type::bfloat16, float, float> {};
// The types of std::float16_t and std::bfloat16_t.
#ifdef __STDCPP_FLOAT16_T__
template <>
struct type_traits<decltype(0.0F16)> : type_traits<half> {};
#endif
#ifdef __STDCPP_BFLOAT16_T__
template <>
struct type_traits<decltype(0.0BF16)> : type_traits<bfloat16> {};
#endif
template <>
struct type_traits<float> : basic_type_traits<data_type::float32, float, float> {};
template <>
struct type_traits<double> : basic_type_traits<data_type::float64, double, double> {};
template <>
struct type_traits<std::complex<float>>
    : basic_type_traits<data_type::complex64, std::complex<float>, float> {};
template <>
struct type_traits<std::complex<double>>
    : basic_type_traits<data_type::complex128, std::complex<double>, double> {};

}  // namespace detail

template <class T>
inline constexpr precision precision_of = detail::type_traits<T>::value;

// The type of sums, alpha and beta: float for the 16-bit types, otherwise T.
template <class T>
using scalar_t = typename detail::type_traits<T>::scalar;

// The type of one component of scalar_t<T>.
template <class T>
using real_t = typename detail::type_traits<T>::real;

}  // namespace gpublas
