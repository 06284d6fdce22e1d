// The index type, its limits, and integer arithmetic on sizes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

namespace gpublas {

// Sizes, strides and offsets, all counted in elements.
using index_t = std::int64_t;

namespace detail {

inline constexpr index_t index_max = std::numeric_limits<index_t>::max();
// Kernels hold sizes and counts, with some padding, in 32 bits. Offsets and strides have 64.
inline constexpr index_t max_dimension = 2'000'000'000;
// Exceeds every time and distance. Under -ffinite-math-only, a comparison with infinity is undefined.
inline constexpr double unbounded_cost = std::numeric_limits<double>::max();

constexpr index_t ceil_div(index_t dividend, index_t divisor) { return (dividend + divisor - 1) / divisor; }
constexpr index_t round_up(index_t value, index_t multiple) { return ceil_div(value, multiple) * multiple; }
// The remainder from 0 to divisor - 1, also of a negative dividend.
constexpr index_t floor_mod(index_t dividend, index_t divisor) {
  return (dividend % divisor + divisor) % divisor;
}
constexpr std::int32_t to_int32(index_t value) { return static_cast<std::int32_t>(value); }
constexpr std::size_t to_size(index_t value) { return static_cast<std::size_t>(value); }

constexpr index_t round_up_to_power_of_two(index_t value) {
  index_t power = 1;
  while (power < value) power *= 2;
  return power;
}

// base + count * step for a count and a step that are not negative; index_max if that overflows.
constexpr index_t saturating_multiply_add(index_t base, index_t count, index_t step) {
  const bool fits_31_bits = (count | step) >> 31 == 0;
  if (!fits_31_bits && step != 0 && count > index_max / step) return index_max;
  return base > index_max - count * step ? index_max : base + count * step;
}

}  // namespace detail
}  // namespace gpublas
