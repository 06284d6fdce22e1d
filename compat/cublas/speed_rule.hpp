// Which calls are faster in gpublas than in cuBLAS. The rule depends on the arguments and the device alone,
// so a program gives the same bits in every run. docs/cuda.md has the measurements.
#pragma once

#include <algorithm>
#include <gpublas/detail/core/data_type.hpp>
#include <gpublas/detail/support/integer_math.hpp>

namespace gpublas::compat::cublas {

// The product that a routine amounts to. All but the first have half of the multiplications.
enum class product_kind { full, triangular_input, rank_update, solve };

// `batch_count` products of an m x k and a k x n matrix.
struct problem_size {
  data_type type;
  index_t m, n, k, batch_count = 1;
  product_kind kind = product_kind::full;

  index_t get_min_dimension() const { return std::min({m, n, k}); }

  double get_flop_count() const {
    return (kind == product_kind::full ? 2.0 : 1.0) * (detail::is_complex(type) ? 4 : 1) *
           static_cast<double>(m) * static_cast<double>(n) * static_cast<double>(k) *
           static_cast<double>(batch_count);
  }
};

// Hopper with all or most of its multiprocessors: the H100 and H200, but neither the H20 nor a MIG instance.
constexpr bool is_faster_device(int major_version, int multiprocessor_count) {
  return major_version == 9 && multiprocessor_count >= 114;
}

// Doubles gain only where int8_crt does. Its conversions cost the same for half of the multiplications, and
// less in proportion for a complex product.
inline index_t get_min_gaining_dimension(const problem_size& size) {
  if (!detail::is_double(size.type)) return size.kind == product_kind::solve ? 256 : 128;
  if (size.kind == product_kind::solve) return 4096;
  if (detail::is_complex(size.type)) return size.kind == product_kind::full ? 1536 : 2560;
  return size.kind == product_kind::full ? 3072 : 4096;
}

// Why cuBLAS is as fast on such a device, or null if gpublas is faster.
inline const char* find_reason_for_no_gain(const problem_size& size) {
  // Small matrices leave much of their tiles empty, however many a batch has.
  const double min_flop_count =
      std::max(size.kind == product_kind::solve ? 8e9 : 2e9, 2e8 * static_cast<double>(size.batch_count));
  const bool is_small =
      size.get_min_dimension() < get_min_gaining_dimension(size) || size.get_flop_count() < min_flop_count;
  return is_small ? "too small to gain" : nullptr;
}

}  // namespace gpublas::compat::cublas
