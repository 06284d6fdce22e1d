// Conversions between float and the 16-bit types on the host.
#include <cmath>
#include <gpublas/half.hpp>

#include "../support/common.hpp"

namespace {

template <class T>
void check_every_bit_pattern() {
  int error_count = 0;
  for (unsigned bits = 0; bits < 0x10000; ++bits) {
    const float value = T::from_bits(bits), next = T::from_bits(bits + 1);
    error_count += std::isnan(value) ? !std::isnan(static_cast<float>(T(value))) : T(value).bits() != bits;
    if (!std::isfinite(value) || !std::isfinite(next)) continue;
    const double tie = (double{value} + double{next}) / 2;
    error_count += T(tie).bits() != bits + bits % 2;
    error_count += T(std::nextafter(tie, value)).bits() != bits;
    error_count += T(std::nextafter(tie, next)).bits() != bits + 1;
  }
  CHECK(error_count == 0);
}

}  // namespace

TEST_SUITE_BEGIN("half");

TEST_CASE("16-bit types round to nearest, ties to even") {
  check_every_bit_pattern<gb::half>();
  check_every_bit_pattern<gb::bfloat16>();
  CHECK(gb::half(2.0).bits() == 0x4000);
  CHECK(gb::half(65519).bits() == 0x7BFF);
  CHECK(gb::half(65520).bits() == 0x7C00);
  CHECK(gb::half(-0x1p-24).bits() == 0x8001);
  CHECK(gb::bfloat16(1.5).bits() == 0x3FC0);
  CHECK(gb::bfloat16(1e300).bits() == 0x7F80);
}

TEST_SUITE_END();
