// The 16-bit storage types. They convert to and from float; arithmetic on them happens in float.
#pragma once

#include <cstdint>
#include <type_traits>

// Under -Wshadow, the enumerators of data_type must precede the types of the same names.
#include "detail/support/data_type_enum.hpp"
#include "detail/support/float_bits.hpp"

namespace gpublas {
namespace detail {

// An IEEE-style number of one sign bit, 15 - FractionBits exponent bits and FractionBits fraction bits.
template <int FractionBits>
class float16 {
 public:
  float16() = default;

  // Rounds to nearest, ties to even, in any floating-point environment.
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  float16(const Number& value) : bits_(static_cast<std::uint16_t>(encode_number(value, format))) {}

  operator float() const {
    return detail::bit_cast<float>(static_cast<std::uint32_t>(convert_bits(bits_, format, binary32)));
  }

  static float16 from_bits(std::uint16_t bits) {
    float16 number{};
    number.bits_ = bits;
    return number;
  }
  std::uint16_t bits() const { return bits_; }

 private:
  static constexpr float_format format{15 - FractionBits, FractionBits};

  std::uint16_t bits_;
};

}  // namespace detail

using half = detail::float16<10>;
using bfloat16 = detail::float16<7>;

}  // namespace gpublas
