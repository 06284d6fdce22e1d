#include "samples.hpp"

#include <set>

namespace bench {

double output_sample::compute_error(reference_value actual, precision type) const {
  constexpr int significand_bits[] = {11, 8, 24, 53, 24, 53};
  const long double min_normal = type == precision::half   ? 0x1p-14L
                                 : detail::is_double(type) ? 0x1p-1022L
                                                           : 0x1p-126L;
  const bool is_expected_overflow = type == precision::half && std::fabs(expected.real()) >= 65520 &&
                                    actual.real() == expected.real() * INFINITY;
  if (is_expected_overflow) return 0;
  // Which components of a complex result are Inf, and which are NaN, depends on the order of the operations.
  if (!std::isfinite(scale)) {
    const bool matches = detail::is_complex(type)      ? !std::isfinite(std::norm(actual))
                         : std::isnan(expected.real()) ? std::isnan(actual.real())
                                                       : actual.real() == expected.real();
    return matches ? 0 : INFINITY;
  }
  const auto error = static_cast<double>(std::abs(actual - expected) / std::max(scale, min_normal));
  return std::isnan(error) ? INFINITY : std::ldexp(error, significand_bits[static_cast<int>(type)]);
}

std::vector<index_t> choose_sample_indices(index_t size, int count) {
  std::mt19937_64 engine(2);
  std::set<index_t> indices = {0, size - 1};
  for (int i = 2; i < count; ++i) indices.insert(static_cast<index_t>(engine() % size));
  return {indices.begin(), indices.end()};
}

double compute_max_error(backend& target, precision type, const std::vector<output_sample>& samples) {
  double max_error = 0;
  for (const output_sample& sample : samples)
    max_error = std::max(
        max_error, sample.compute_error(read_values(target, type, sample.buffer, sample.index, 1)[0], type));
  return max_error;
}

}  // namespace bench
