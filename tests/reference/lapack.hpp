// Cholesky factorizations and solves, verified by their residuals in long double.
#pragma once

#include "../support/operands.hpp"

namespace test {

// Runs potrf and potrs on a random matrix. If `failing_pivot` is positive, potrf must report that one-based
// index. Returns a failure message, or an empty string.
std::string run_cholesky(const gb::queue& q, precision type, index_t order, unsigned seed,
                         index_t failing_pivot = 0);

enum class cholesky_data {
  well_conditioned,
  ill_conditioned,  // its condition number is near the largest that the precision can factor
  badly_scaled,     // its diagonal covers most of the precision's range
  indefinite        // two entries in three have a pivot that is zero, negative or NaN
};

struct cholesky_batch_case {
  precision type;
  index_t order, batch_count;  // a `batch_count` of 0 means a single matrix
  cholesky_data data;
  unsigned seed;
  bool runs_potrs = true;
};

// Runs potrf with a vector of infos, and potrs, in a random layout. The residual of each entry is checked
// relative to its diagonal, so that no scaling hides an error. Returns a failure message, or an empty string.
std::string run_cholesky_batch(const gb::queue& q, cholesky_batch_case call);

}  // namespace test
