#include "error_bounds.hpp"

#include <algorithm>
#include <limits>

namespace detail = gpublas::detail;

namespace test {
namespace {

struct float_format {
  long double epsilon, min_subnormal, max_finite;  // unit roundoff, smallest subnormal, largest finite value
};

float_format get_storage_format(precision type) {
  if (type == precision::half) return {0x1p-11L, 0x1p-24L, 65504};
  if (type == precision::bfloat16) return {0x1p-8L, 0x1p-133L, 0x1.FEp127L};
  if (detail::is_double(type)) return {0x1p-53L, 0x1p-1074L, std::numeric_limits<double>::max()};
  return {0x1p-24L, 0x1p-149L, std::numeric_limits<float>::max()};
}

// Whether a partial sum can overflow in some order of summation.
bool may_overflow(long double scale, precision type) {
  return special_value_scope::active == value_class::huge &&
         scale > get_storage_format(detail::is_16_bit(type) ? precision::float32 : type).max_finite / 4;
}

bool is_component_within_bound(long double actual, long double exact, long double scale, precision type,
                               tolerance bound) {
  if (std::isnan(exact)) return std::isnan(actual);
  if (std::isinf(exact)) return actual == exact;
  const float_format output_format = get_storage_format(type),
                     accumulator_format =
                         get_storage_format(detail::is_16_bit(type) ? precision::float32 : type);
  // The classical bound, and for long sums a tighter one that random data meets by a wide margin.
  const auto term_count = static_cast<long double>(bound.term_count * detail::get_component_count(type));
  const long double relative_error =
      (std::min(term_count, 2 + std::sqrt(term_count)) + 4) * accumulator_format.epsilon + bound.extra_error;
  const long double output_rounding_error =
      detail::is_16_bit(type) ? output_format.epsilon * std::fabs(exact) + output_format.min_subnormal : 0;
  const long double max_error =
      relative_error * scale + output_rounding_error + (term_count + 2) * accumulator_format.min_subnormal;
  // Inf represents every value beyond the largest finite one.
  if (std::isinf(actual)) return (actual > 0 ? exact : -exact) + max_error > output_format.max_finite;
  return std::fabs(actual - exact) <= max_error;
}

}  // namespace

long double get_unit_roundoff(precision type) { return get_storage_format(type).epsilon; }

long double draw_special_value(precision type, std::mt19937& random) {
  const long double sign = pick_random(random, -1, 1),
                    fraction = std::uniform_real_distribution<double>(0.5, 1)(random);
  const float_format format = get_storage_format(type);
  if (special_value_scope::active == value_class::non_finite)
    return sign * pick_random(random, INFINITY, INFINITY, NAN, 0);
  if (special_value_scope::active == value_class::subnormal)
    return sign * fraction * format.min_subnormal * pick_random(random, 2.0L, 0.25L / format.epsilon);
  // These stay finite if they are multiplied by alpha first, as in Netlib.
  return sign * pick_random(random, format.max_finite / 8, fraction * format.max_finite / 1024,
                            fraction * std::sqrt(format.max_finite));
}

void reference_value::add(wide_complex x, const reference_value& y, bool is_x_real) {
  value += x.real() * y.value;
  scale += std::fabs(x.real()) * y.scale;
  if (is_x_real) return;
  value += x.imag() * wide_complex(-y.value.imag(), y.value.real());
  scale += std::fabs(x.imag()) * wide_complex(y.scale.imag(), y.scale.real());
}

bool is_within_bound(wide_complex actual, const reference_value& expected, precision type, tolerance bound) {
  if (!is_finite(actual) && may_overflow(expected.scale.real() + expected.scale.imag(), type)) return true;
  // Which component of a complex product is NaN, and which is Inf, depends on the order of its factors.
  if (special_value_scope::active == value_class::non_finite && detail::is_complex(type) &&
      !is_finite(expected.value))
    return !is_finite(actual);
  return is_component_within_bound(actual.real(), expected.value.real(), expected.scale.real(), type,
                                   bound) &&
         (!detail::is_complex(type) || is_component_within_bound(actual.imag(), expected.value.imag(),
                                                                 expected.scale.imag(), type, bound));
}

bool is_residual_within_bound(const reference_value& product, wide_complex rhs, precision type,
                              long double rounding_count, bool has_non_finite_rhs) {
  if (special_value_scope::active == value_class::non_finite && !(is_finite(product.value) && is_finite(rhs)))
    return !is_finite(product.value) && (has_non_finite_rhs || !is_finite(rhs));
  const float_format format = get_storage_format(type);
  return std::abs(product.value - rhs) <=
         rounding_count * format.epsilon * std::abs(product.scale) + 4 * format.min_subnormal;
}

}  // namespace test
