// The level 1 and level 2 calls that the benchmark times.
#pragma once

#include <algorithm>

#include "case_options.hpp"

namespace bench {

// For complex types, dot, ger and the symmetric routines stand for dotc, gerc and the Hermitian routines.
// clang-format off
enum class vector_routine {
  copy, fill, scal, axpy, axpby, hadamard, swap, rot, rotm, rotg, rotmg,
  dot, dotu, dsdot, sdsdot, nrm2, asum, sum, iamax, iamin, imax, imin,
  gemv, gbmv, symv, sbmv, spmv, trmv, tbmv, tpmv, trsv, tbsv, tpsv, ger, syr, spr, syr2, spr2,
  cg  // one iteration of conjugate gradients
};
inline constexpr const char* vector_routine_names[] = {
    "copy", "fill", "scal", "axpy", "axpby", "hadamard", "swap", "rot", "rotm", "rotg", "rotmg",
    "dot", "dotu", "dsdot", "sdsdot", "nrm2", "asum", "sum", "iamax", "iamin", "imax", "imin",
    "gemv", "gbmv", "symv", "sbmv", "spmv", "trmv", "tbmv", "tpmv", "trsv", "tbsv", "tpsv",
    "ger", "syr", "spr", "syr2", "spr2", "cg"};
// clang-format on

// The coefficients of every call. The rotation nearly preserves norms, so it can be repeated in place.
inline constexpr float case_alpha = 0.25F, case_beta = 0.5F, case_cosine = 0.625F, case_sine = 0.78125F;

// Triangular matrices are read from a buffer that holds a near-identity matrix of this order. Matrices of
// other orders have an implicit unit diagonal.
inline constexpr index_t near_identity_order = 8192;

// Matrices are column-major with the minimum leading dimension.
struct vector_case {
  using enum vector_routine;

  vector_routine routine;
  precision type;
  index_t n;
  index_t bandwidth = 0;  // the number of off-diagonals in each stored triangle
  index_t offset = 0, batch_count = 1;
  // For a symmetric matrix it selects the upper triangle, which is the lower one in row-major storage.
  bool is_transposed = false;
  index_t rectangle_width = 0;  // the column count of gemv's or ger's matrix of n rows, or 0 if it is square

  bool is_any_of(std::initializer_list<vector_routine> routines) const {
    return std::ranges::find(routines, routine) != routines.end();
  }
  bool is_level1() const { return routine < gemv; }
  bool is_reduction() const { return routine >= dot && is_level1(); }
  bool is_triangular() const { return routine >= trmv && routine <= tpsv; }
  bool is_rank_update() const { return routine >= ger && routine <= spr2; }
  bool is_symmetric() const {
    return (routine >= symv && routine <= spmv) || (is_rank_update() && routine != ger);
  }
  bool is_banded() const { return is_any_of({gbmv, sbmv, tbmv, tbsv}); }
  bool is_packed() const { return is_any_of({spmv, tpmv, tpsv, spr, spr2}); }
  bool is_upper() const { return is_symmetric() && is_transposed; }
  bool has_unit_diagonal() const {
    return is_triangular() && !(routine == trsv && n == near_identity_order && offset == 0);
  }
  index_t get_column_count() const { return rectangle_width > 0 ? rectangle_width : n; }
  index_t get_max_extent() const { return std::max(n, rectangle_width); }
  index_t get_output_length() const { return is_transposed ? get_column_count() : n; }
  index_t get_input_length() const { return is_transposed ? n : get_column_count(); }
  index_t get_ld() const { return !is_banded() ? n : routine == gbmv ? 2 * bandwidth + 1 : bandwidth + 1; }

  // Level 1 reads x from buffer a at `offset`, and writes y to buffer c at get_y_offset(). A second input or
  // output is in the same buffer at get_second_offset(). Level 2 has its vectors in buffer d, at 0 and at
  // get_second_offset().
  index_t get_y_offset() const { return 2 * offset; }
  index_t get_second_offset() const { return (get_max_extent() * batch_count + 255) / 64 * 64 + 3 * offset; }

  // The minimum memory traffic of the call.
  double get_byte_count() const;
  const char* get_routine_name() const { return vector_routine_names[static_cast<int>(routine)]; }
  std::string get_name() const;
};

// `suite` is level1, level2, small, cg, vector-sweep or gemv=MxN. Any other value has no cases.
std::vector<vector_case> make_vector_cases(const std::string& suite, precision type,
                                           const case_options& options);

}  // namespace bench
