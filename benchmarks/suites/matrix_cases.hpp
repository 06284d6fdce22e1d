// The calls that the benchmark times of level 3 other than GEMM, Cholesky, matrix copies and convolutions.
#pragma once

#include <algorithm>
#include <gpublas/window.hpp>

#include "case_options.hpp"

namespace bench {

// clang-format off
enum class matrix_routine {
  symm, hemm, syrk, herk, syr2k, her2k, gemmt, trmm, trsm, potrf, potrs,
  omatcopy, geam, convert, pad, im2col, col2im, convgemm
};
inline constexpr const char* matrix_routine_names[] = {
    "symm", "hemm", "syrk", "herk", "syr2k", "her2k", "gemmt", "trmm", "trsm", "potrf", "potrs",
    "omatcopy", "geam", "convert", "pad", "im2col", "col2im", "convgemm"};
// clang-format on

// Matrices are column-major with the minimum leading dimension, alpha is 1 and beta is 0.
//
// The square matrix is n x n. If it is triangular or to be factored, it is in buffer d and near the identity,
// so that calls can be repeated in place. Other inputs are in a and b, and outputs in c. A convolution has n
// filters and n channels, and images of other_extent x other_extent pixels, all row-major. convert expands a
// symmetric matrix, and pad adds one row and one column.
struct matrix_case {
  using enum matrix_routine;

  matrix_routine routine;
  precision type;
  index_t n, other_extent, batch_count = 1;
  bool is_right_side = false, is_upper = false, is_transposed = false;
  index_t window_stride = 1;

  bool is_any_of(std::initializer_list<matrix_routine> routines) const {
    return std::ranges::find(routines, routine) != routines.end();
  }
  bool is_rank_update() const { return routine >= syrk && routine <= gemmt; }
  bool is_in_place() const { return routine >= trmm && routine <= potrs; }
  bool is_convolution() const { return routine >= im2col; }
  bool is_hermitian() const { return is_any_of({hemm, herk, her2k}); }
  bool is_data_movement() const { return routine >= omatcopy && routine != convgemm; }

  // The guards of the emulation schemes reject a near-identity matrix. A large trmm can be timed one call at
  // a time, with c restored in between, so its triangle is random instead.
  bool has_random_triangle() const {
    return routine == trmm && !detail::is_16_bit(type) && get_work() > 3e10;
  }

  // Of the output.
  index_t get_row_count() const { return is_right_side ? other_extent : n; }
  index_t get_column_count() const { return is_right_side || is_rank_update() ? n : other_extent; }

  // The batch stride in buffer d. As a multiple of n + 1, it keeps the ones on every entry's diagonal.
  index_t get_square_stride() const { return n * (n + 1); }

  gpublas::window get_window() const { return {other_extent, 3, 1, window_stride}; }
  index_t get_tap_count() const { return 9 * n; }
  index_t get_pixel_count() const { return other_extent * other_extent; }
  index_t get_window_count() const { return get_window().output().height * get_window().output().width; }

  // The minimum memory traffic in bytes if is_data_movement(), and otherwise the flop count.
  double get_work() const;
  // In elements.
  index_t get_max_buffer_size() const;
  const char* get_routine_name() const { return matrix_routine_names[static_cast<int>(routine)]; }
  std::string get_name() const;
};

// `suite` is level3, level3-medium, solves, cholesky, copies, convolution, matrix-sweep or level3=NxOTHER.
// Any other value has no cases.
std::vector<matrix_case> make_matrix_cases(const std::string& suite, precision type,
                                           const case_options& options);

}  // namespace bench
