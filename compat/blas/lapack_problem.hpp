// Any valid LAPACK call on host memory, as a plain value.
#pragma once

#include <cstdint>
#include <string>

#include "problem.hpp"

namespace gpublas::compat {

enum class lapack_routine { getrf, getrs, gesv, potrf, potrs, posv, geqrf, gels };

// An array of Fortran integers, which have 64 bits in an ILP64 interface.
struct integer_array {
  void* data = nullptr;
  bool is_ilp64 = false;

  index_t load_element(index_t index) const {
    return is_ilp64 ? static_cast<const int64_t*>(data)[index] : static_cast<const int32_t*>(data)[index];
  }
  void store_element(index_t index, index_t value) const {
    if (is_ilp64) {
      static_cast<int64_t*>(data)[index] = value;
    } else {
      static_cast<int32_t*>(data)[index] = static_cast<int32_t>(value);
    }
  }
};

// A is m x n, and B is max(m, n) x rhs_count. `a.op` applies to the solve.
struct lapack_problem {
  using enum lapack_routine;

  lapack_routine routine;
  blas_type type;
  index_t m, n;
  host_matrix a;
  index_t rhs_count = 0;
  host_matrix b = {};
  blas_uplo uplo = blas_uplo::upper;
  integer_array pivots = {};  // counted from 1
  void* tau = nullptr;
  integer_array info = {};

  bool uses_lu() const { return routine <= gesv; }
  bool uses_cholesky() const { return routine >= potrf && routine <= posv; }
  bool factors_a() const { return routine != getrs && routine != potrs; }
  bool solves_for_b() const { return routine != getrf && routine != potrf && routine != geqrf; }
  bool is_empty() const { return m == 0 || n == 0 || (solves_for_b() && rhs_count == 0); }

  index_t get_pivot_count() const { return uses_lu() ? std::min(m, n) : 0; }
  index_t get_tau_count() const { return routine == geqrf ? std::min(m, n) : 0; }
  // LAPACK factors a square A as a tall one, also to solve with its adjoint. A row of zeros below A and B on
  // the device makes gpublas::gels do the same.
  index_t get_extra_row_count() const { return routine == gels && m == n && a.op != blas_op::none ? 1 : 0; }
  block make_block(const host_matrix& matrix, shape size, triangle written) const {
    block result = matrix.make_block(type, {size.rows + get_extra_row_count(), size.cols}, written);
    result.rows = size.rows;
    return result;
  }
  block get_a_block() const {
    return make_block(a, {m, n}, uses_cholesky() ? to_triangle(uplo) : triangle::both);
  }
  block get_b_block() const { return make_block(b, {std::max(m, n), rhs_count}, triangle::both); }

  // The leading terms, in real operations.
  double count_flops() const {
    const auto longer = static_cast<double>(std::max(m, n)), shorter = static_cast<double>(std::min(m, n));
    const bool uses_qr = routine >= geqrf;
    const double lu_flops = shorter * shorter * (longer - shorter / 3);
    const double factor_flops = !factors_a() ? 0 : lu_flops * (uses_qr ? 2 : uses_cholesky() ? 0.5 : 1);
    const double flops_per_rhs = shorter * (uses_qr ? 4 * longer - shorter : 2 * shorter);
    return (is_complex(type) ? 4 : 1) * (factor_flops + flops_per_rhs * static_cast<double>(rhs_count));
  }
  workload get_workload() const {
    return {count_flops(),
            count_bytes(get_a_block()) * (factors_a() ? 2 : 1) + 2 * count_bytes(get_b_block())};
  }

  std::string get_name() const {
    constexpr const char* names[] = {"getrf", "getrs", "gesv", "potrf", "potrs", "posv", "geqrf", "gels"};
    return static_cast<char>(type) + std::string(names[static_cast<int>(routine)]);
  }
};

}  // namespace gpublas::compat
