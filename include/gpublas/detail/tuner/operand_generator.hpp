// Operands for known-answer tests. Their elements are small integers that repeat with short periods, so every
// order of summation is exact and the host needs little time.
#pragma once

#include <array>
#include <functional>

#include "../core/host_array.hpp"

namespace gpublas::detail {

// Defines two unbounded periodic matrices, A and B, and materializes parts of them.
class operand_generator {
 public:
  using element = std::complex<double>;
  using element_function = std::function<element(index_t row, index_t column)>;

  // These are distinct primes.
  static constexpr index_t a_row_period = 61, b_row_period = 71, b_column_period = 5;
  static constexpr double sentinel = 77;  // the initial value of outputs

  explicit operand_generator(data_type type, bool is_a_symmetric = false)
      : type_(type), a_column_period_(is_a_symmetric ? a_row_period : 67) {
    for (index_t j = 0; j < a_column_period_; ++j)
      for (index_t i = 0; i < a_row_period; ++i)
        a_table_.push_back(is_a_symmetric && j > i ? hash_element(j, i, 0) : hash_element(i, j, 0));
    for (index_t j = 0; j < b_column_period; ++j)
      for (index_t i = 0; i < b_row_period; ++i) b_table_.push_back(hash_element(i, j, 1));
  }

  // Each component is -1, 0 or 1, and mostly 0, so that sums stay exact in 16 bits too.
  element hash_element(index_t i, index_t j, index_t salt) const {
    const auto hash_component = [&](index_t component) {
      auto bits = static_cast<std::uint32_t>((i * 73 + j) * 8 + salt * 2 + component) * 2654435761U;
      bits = ((bits ^ bits >> 15) * 2246822519U) >> 29;
      return bits == 0 ? -1.0 : bits == 1 ? 1.0 : 0.0;
    };
    return {hash_component(0), is_complex(type_) ? hash_component(1) : 0};
  }

  element get_a(index_t i, index_t j) const {
    return a_table_[to_size(i % a_row_period + j % a_column_period_ * a_row_period)];
  }
  element get_b(index_t i, index_t j) const {
    return b_table_[to_size(i % b_row_period + j % b_column_period * b_row_period)];
  }

  // Element (i, j) of A B, over the first k columns of A.
  element compute_product(index_t i, index_t j, index_t k) const {
    const index_t period = a_column_period_ * b_row_period;
    element sum = 0;
    for (index_t k_index = 0; k_index < std::min(k, period); ++k_index)
      sum += get_a(i, k_index) * get_b(k_index, j) * static_cast<double>(ceil_div(k - k_index, period));
    return sum;
  }

  // Column-major, or row-major if `is_transposed`. `get_element` is called for one period of rows and
  // columns.
  host_array make_matrix(index_t row_count, index_t column_count, index_t row_period, index_t column_period,
                         const element_function& get_element, bool is_transposed = false) const {
    const auto [inner_size, outer_size, inner_period, outer_period] =
        is_transposed ? std::array{column_count, row_count, column_period, row_period}
                      : std::array{row_count, column_count, row_period, column_period};
    host_array matrix(type_, inner_size * outer_size);
    for (index_t j = 0; j < std::min(outer_size, outer_period); ++j) {
      for (index_t i = 0; i < std::min(inner_size, inner_period); ++i)
        matrix.set(j * inner_size + i, is_transposed ? get_element(j, i) : get_element(i, j));
      matrix.repeat(j * inner_size, inner_period, inner_size);
    }
    matrix.repeat(0, outer_period * inner_size, inner_size * outer_size);
    return matrix;
  }

  // The rows of A from `first_row` on.
  host_array make_a(index_t row_count, index_t column_count, bool is_transposed = false,
                    index_t first_row = 0) const {
    return make_matrix(
        row_count, column_count, a_row_period, a_column_period_,
        [&](index_t i, index_t j) { return get_a(first_row + i, j); }, is_transposed);
  }

  host_array make_b(index_t row_count, index_t column_count, bool is_transposed = false) const {
    return make_matrix(
        row_count, column_count, b_row_period, b_column_period,
        [&](index_t i, index_t j) { return get_b(i, j); }, is_transposed);
  }

  host_array make_constant(index_t element_count, element value = sentinel) const {
    return make_matrix(element_count, 1, 1, 1, [&](index_t, index_t) { return value; });
  }

 private:
  data_type type_;
  index_t a_column_period_;
  std::vector<element> a_table_, b_table_;  // one period of each, column-major
};

}  // namespace gpublas::detail
