// Compares a sample of a call's output elements with reference values in long double.
#pragma once

#include "../harness/operand_data.hpp"

namespace bench {

// Written to sampled outputs before a call. It is finite because CLBlast propagates NaN even if beta is 0.
inline constexpr reference_value output_sentinel = 6e4;

// One output element, whose reference value is a sum of products.
struct output_sample {
  buffer_id buffer;
  index_t index;
  reference_value expected = 0;
  long double scale = 0;  // the sum of the terms' magnitudes

  void add_term(reference_value x, reference_value y) {
    expected +=
        reference_value(x.real() * y.real() - x.imag() * y.imag(), x.real() * y.imag() + x.imag() * y.real());
    scale += std::sqrt(std::norm(x) * std::norm(y));
  }
  // |actual - expected| / scale, in units of the unit roundoff of `type`.
  double compute_error(reference_value actual, precision type) const;
};

// At most `count` distinct indices in [0, size): the first, the last and pseudorandom ones.
std::vector<index_t> choose_sample_indices(index_t size, int count);

// Reads the sampled elements from `target`.
double compute_max_error(backend& target, precision type, const std::vector<output_sample>& samples);

}  // namespace bench
