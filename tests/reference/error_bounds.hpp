// Reference results in long double, and the error bounds that computed results must meet.
#pragma once

#include <cmath>
#include <complex>

#include "../support/common.hpp"

namespace test {

// It represents every value of every precision exactly.
using wide_complex = std::complex<long double>;

template <class T>
T round_to(wide_complex x) {
  if constexpr (gb::detail::is_complex(gb::precision_of<T>)) {
    return T(x);
  } else {
    return static_cast<T>(x.real());
  }
}

inline bool is_finite(wide_complex x) { return std::isfinite(x.real()) && std::isfinite(x.imag()); }

// An exact result. Each component of `scale` is the sum of the magnitudes of that component's terms.
struct reference_value {
  wide_complex value = 0, scale = 0;

  static reference_value from_value(wide_complex x) {
    return {x, {std::fabs(x.real()), std::fabs(x.imag())}};
  }

  // Adds x y, one real term at a time. If `is_x_real`, the imaginary part of x contributes no terms.
  void add(wide_complex x, const reference_value& y, bool is_x_real);
  // Adds `coefficient` times y. A zero coefficient adds no term, even if y is not finite.
  void add_scaled(wide_complex coefficient, const reference_value& y) {
    if (coefficient != wide_complex(0)) add(coefficient, y, coefficient.imag() == 0);
  }
};

struct tolerance {
  index_t term_count;           // of the longest sum
  long double extra_error = 0;  // relative to the scale
};

long double get_unit_roundoff(precision type);

// Whether `actual` meets the classical error bound of a sum that is stored as `type`.
bool is_within_bound(wide_complex actual, const reference_value& expected, precision type, tolerance bound);

// Whether `product`, one row of A x, equals `rhs` within `rounding_count` rounding errors of its terms.
// `has_non_finite_rhs` says that another element of the same right-hand side is Inf or NaN.
bool is_residual_within_bound(const reference_value& product, wide_complex rhs, precision type,
                              long double rounding_count, bool has_non_finite_rhs);

enum class value_class { ordinary, non_finite, subnormal, huge };

// During its lifetime, a few random values in each operand that this thread creates are of the given class.
class special_value_scope {
 public:
  explicit special_value_scope(value_class values) { active = values; }
  special_value_scope(const special_value_scope&) = delete;
  special_value_scope& operator=(const special_value_scope&) = delete;
  ~special_value_scope() { active = value_class::ordinary; }

  inline static thread_local value_class active = value_class::ordinary;
};

// A random value of the active class, which must not be value_class::ordinary.
long double draw_special_value(precision type, std::mt19937& random);

}  // namespace test
