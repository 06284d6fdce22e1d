// Floating-point conversions and comparisons in integer arithmetic. The headers are compiled with the
// caller's flags and run in the caller's floating-point environment, so these must not depend on -ffast-math,
// the rounding mode or flushing of subnormals.
#pragma once

#include <algorithm>
#include <cfenv>
#include <complex>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace gpublas::detail {

// An IEEE 754 binary format: a sign bit, then the exponent field, then the fraction field.
struct float_format {
  int exponent_bits, fraction_bits;

  constexpr int get_bias() const { return (1 << (exponent_bits - 1)) - 1; }
  constexpr std::uint64_t get_sign_mask() const {
    return std::uint64_t{1} << (exponent_bits + fraction_bits);
  }
  constexpr std::uint64_t get_infinity() const {
    return get_sign_mask() - (std::uint64_t{1} << fraction_bits);
  }
};

inline constexpr float_format binary32{8, 23}, binary64{11, 52};

// Converts `bits` from format `from` to format `to`, rounding to nearest with ties to even. Any NaN gives the
// quiet NaN of the same sign.
constexpr std::uint64_t convert_bits(std::uint64_t bits, float_format from, float_format to) {
  const std::uint64_t sign = (bits & from.get_sign_mask()) != 0 ? to.get_sign_mask() : 0,
                      magnitude = bits & (from.get_sign_mask() - 1);
  if (magnitude == 0) return sign;
  if (magnitude > from.get_infinity())
    return sign | to.get_infinity() | std::uint64_t{1} << (to.fraction_bits - 1);
  if (magnitude == from.get_infinity()) return sign | to.get_infinity();

  // Normalize so that the leading one of `significand` is bit 61.
  constexpr int leading_bit = 61;
  const int exponent_field = std::max(static_cast<int>(magnitude >> from.fraction_bits), 1);
  std::uint64_t significand =
      (magnitude - (static_cast<std::uint64_t>(exponent_field - 1) << from.fraction_bits))
      << (leading_bit - from.fraction_bits);
  int exponent = exponent_field - from.get_bias() + to.get_bias();
  for (; significand >> leading_bit == 0; --exponent) significand <<= 1;

  const int shift = std::min(leading_bit - to.fraction_bits + std::max(1 - exponent, 0), 63);
  const std::uint64_t rounded =
      (significand + (std::uint64_t{1} << (shift - 1)) - 1 + (significand >> shift & 1)) >> shift;
  // The leading one, and any carry from rounding, add to the exponent field.
  const std::uint64_t result =
      (static_cast<std::uint64_t>(std::max(exponent, 1) - 1) << to.fraction_bits) + rounded;
  return sign | std::min(result, to.get_infinity());
}

template <class To, class From>
To bit_cast(const From& value) {
  static_assert(sizeof(To) == sizeof(From));
  To result;
  std::memcpy(&result, &value, sizeof result);
  return result;
}

// The bits of any arithmetic `value` in format `to`, rounded once.
template <class Number>
std::uint64_t encode_number(const Number& value, float_format to) {
  if constexpr (std::is_same_v<Number, float>) {
    return convert_bits(bit_cast<std::uint32_t>(value), binary32, to);
  } else if constexpr (std::is_same_v<Number, double>) {
    return convert_bits(bit_cast<std::uint64_t>(value), binary64, to);
  } else {
    // Rounding to odd in binary64 keeps the second rounding exact. `volatile` keeps the first from being
    // elided.
    const auto exact = static_cast<long double>(value);
    const volatile auto nearby = static_cast<double>(exact);
    auto bits = bit_cast<std::uint64_t>(static_cast<double>(nearby));
    if (bits % 2 == 0 && (bits & ~binary64.get_sign_mask()) < binary64.get_infinity()) {
      if (std::fabs(exact) > std::fabs(nearby)) ++bits;
      if (std::fabs(exact) < std::fabs(nearby)) --bits;
    }
    return convert_bits(bits, binary64, to);
  }
}

inline float convert_to_float(const double& value) {
  return bit_cast<float>(static_cast<std::uint32_t>(encode_number(value, binary32)));
}

// Exact for float and double, real or complex.
template <class Scalar>
std::complex<double> convert_to_complex_double(const Scalar& value) {
  if constexpr (std::is_same_v<Scalar, float>) {
    return bit_cast<double>(encode_number(value, binary64));
  } else if constexpr (std::is_same_v<Scalar, std::complex<float>>) {
    return {convert_to_complex_double(value.real()).real(), convert_to_complex_double(value.imag()).real()};
  } else {
    return value;
  }
}

inline bool is_finite(const double& value) {
  return (bit_cast<std::uint64_t>(value) & binary64.get_infinity()) != binary64.get_infinity();
}

// x == y, for a `y` that is not NaN.
inline bool is_equal(const double& x, const double& y) {
  const auto x_bits = bit_cast<std::uint64_t>(x), y_bits = bit_cast<std::uint64_t>(y);
  return x_bits == y_bits || (x_bits | y_bits) == binary64.get_sign_mask();
}
inline bool is_equal(const std::complex<double>& x, const std::complex<double>& y) {
  return is_equal(x.real(), y.real()) && is_equal(x.imag(), y.imag());
}

// Gives this thread the default rounding mode, subnormals and no traps, and restores the caller's environment
// and exception flags afterwards. Drivers compile in the calling thread, and their new threads inherit from
// it.
class default_float_environment {
 public:
  default_float_environment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  default_float_environment(const default_float_environment&) = delete;
  default_float_environment& operator=(const default_float_environment&) = delete;
  ~default_float_environment() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

}  // namespace gpublas::detail
