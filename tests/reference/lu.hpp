// Runs the LU routines on random operands, and verifies the results. Each function returns a failure message,
// or an empty string.
#pragma once

#include "../support/operands.hpp"

namespace test {

enum class lu_matrix_kind {
  uniform,
  ill_conditioned,  // a matrix of rank 2, plus a perturbation of a few hundred rounding errors
  rank_deficient,   // with repeated rows, and zero columns from the middle on
  badly_scaled,     // rows and columns are scaled by powers of two from 2^-20 to 2^20
  tiny,             // near underflow; the first column is subnormal
  huge,             // near overflow
  // Each row has consecutive ones or minus ones. Such a matrix is totally unimodular, so elimination is
  // exact, and has many ties and zero pivots. The results must equal those of the textbook algorithm.
  unimodular,
  non_finite  // with Infs and NaNs; only the range of the pivots is verified
};

struct lu_case {
  precision type;
  index_t rows, cols;
  lu_matrix_kind kind = lu_matrix_kind::uniform;
  index_t batch_count = 0;                // 0 for a single matrix
  std::optional<bool> is_row_major = {};  // random if absent
  bool solves = false;                    // whether getrs, with each transposition, and getri follow
};

std::string run_lu(const gb::queue& q, lu_case problem, unsigned seed);

// Applies `pivot_count` arbitrary interchanges, some of them out of range, in one direction.
std::string run_laswp(const gb::queue& q, const lu_case& problem, index_t pivot_count, unsigned seed);

}  // namespace test
