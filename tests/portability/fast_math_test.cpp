// This program is compiled and linked with -ffast-math, which also flushes subnormals on the host. It
// compares bits, since it cannot compare special values.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include <bit>
#include <cfenv>
#include <gpublas/level1.hpp>

namespace gb = gpublas;
namespace bc = boost::compute;

namespace {

constexpr std::uint32_t infinity_bits = 0x7F800000, nan_bits = 0x7FC00000, one_bits = 0x3F800000;
constexpr int rounding_modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};

// A value that the compiler cannot see.
float make_float(std::uint32_t bits) {
  const volatile std::uint32_t opaque = bits;
  return std::bit_cast<float>(std::uint32_t{opaque});
}

// Every finite value converts to float and back. The numbers at and beside each midpoint round to nearest
// even.
template <class Float16>
void check_conversions(int infinity) {
  int error_count = 0;
  for (int bits = 0; bits < infinity; ++bits) {
    const float low = Float16::from_bits(bits);
    const auto low_bits = std::bit_cast<std::uint32_t>(low);
    error_count += Float16(low).bits() != bits;
    error_count += Float16(make_float(low_bits | 1U << 31)).bits() != (bits | 0x8000);
    if (bits + 1 == infinity || (bits == 0 && std::is_same_v<Float16, gb::half>)) continue;
    const std::uint32_t midpoint =
        (low_bits + std::bit_cast<std::uint32_t, float>(Float16::from_bits(bits + 1))) / 2;
    error_count += Float16(make_float(midpoint - 1)).bits() != bits;
    error_count += Float16(make_float(midpoint)).bits() != bits + bits % 2;
    error_count += Float16(make_float(midpoint + 1)).bits() != bits + 1;
  }
  CHECK(error_count == 0);
  CHECK(Float16(make_float(infinity_bits)).bits() == infinity);
  CHECK(Float16(make_float(nan_bits)).bits() > infinity);
  CHECK(std::bit_cast<std::uint32_t, float>(Float16::from_bits(infinity)) == infinity_bits);
  CHECK(std::bit_cast<std::uint32_t, float>(Float16::from_bits(infinity + 1)) == nan_bits);
}

// The bits of alpha x + y.
std::uint32_t compute_axpy(const gb::queue& q, const gb::coefficient<float>& alpha, float x, float y) {
  std::array values{x, y};
  const bc::buffer data(q.context(), sizeof values, CL_MEM_COPY_HOST_PTR, values.data());
  gb::axpy(q, alpha, gb::vector<float>(data, 1), gb::vector<float>(data, 1, 1, 1));
  std::uint32_t bits = 0;
  q.command_queue().enqueue_read_buffer(data, sizeof x, sizeof bits, &bits);
  return bits;
}

}  // namespace

TEST_CASE("16-bit conversions round to nearest in every rounding mode") {
  for (const int mode : rounding_modes) {
    CAPTURE(mode);
    std::fesetround(mode);
    check_conversions<gb::half>(0x7C00);
    check_conversions<gb::bfloat16>(0x7F80);
    CHECK(gb::half(1.0001F).bits() == 0x3C00);
    CHECK(gb::half(65519.99).bits() == 0x7BFF);
    CHECK(gb::half(65520).bits() == 0x7C00);
    CHECK(gb::half(0x1p-25).bits() == 0);
    CHECK(gb::half(0x1.0000000000001p-25).bits() == 1);
    // Rounding these to double first would make them ties.
    CHECK(gb::half(0x1.002000000000001p0L).bits() == 0x3C01);
    CHECK(gb::bfloat16(0x1010000000000001LL).bits() == 0x5D81);
    CHECK(gb::bfloat16(0x102FFFFFFFFFFFFFLL).bits() == 0x5D81);
  }
}

TEST_CASE("special values of alpha reach the device, whatever the rounding mode and traps") {
  std::fesetround(FE_UPWARD);
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  const gb::queue q;
  CHECK((compute_axpy(q, make_float(nan_bits), 1, 1) & nan_bits) == nan_bits);
  CHECK((compute_axpy(q, gb::per_entry(std::array{make_float(nan_bits)}), 1, 1) & nan_bits) == nan_bits);
  CHECK(compute_axpy(q, make_float(infinity_bits), 1, 1) == infinity_bits);
  CHECK((compute_axpy(q, make_float(infinity_bits), 0, 1) & nan_bits) == nan_bits);
  CHECK(compute_axpy(q, 0x1p-30F, 1, 1) == one_bits);
  if ((q.device().get_info<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM) != 0)
    CHECK(compute_axpy(q, make_float(1U << 22), 0x1p127F, 0) == one_bits);
  CHECK(std::fegetround() == FE_UPWARD);
  CHECK(fedisableexcept(FE_ALL_EXCEPT) == (FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW));
  std::fesetround(FE_TONEAREST);
}
