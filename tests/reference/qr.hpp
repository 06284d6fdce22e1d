// Seeded calls of the QR routines, checked by their residuals in long double. Each function returns a failure
// message, or an empty string.
#pragma once

#include <gpublas/qr.hpp>

#include "../support/operands.hpp"

namespace test {

enum class qr_data {
  uniform,
  ill_conditioned,  // the columns differ by little more than rounding errors
  rank_deficient,   // with repeated columns and zero columns
  constant,         // the trailing matrix shrinks by a rounding error with each column
  scaled_columns,   // over the whole exponent range
  scaled_rows,
  near_overflow,
  near_underflow,
  subnormal
};

struct qr_case {
  precision type;
  index_t rows, cols;
  unsigned seed;  // it selects the values and the layouts
  qr_data data = qr_data::uniform;
  index_t batch_count = 0;                // 0 for a single matrix
  std::optional<bool> is_row_major = {};  // a random layout if empty
};

std::string run_geqrf(const gb::queue& q, const qr_case& problem);

// Factors A, and multiplies a matrix whose other dimension is `other_size` by its Q.
std::string run_ormqr(const gb::queue& q, const qr_case& problem, gb::side q_side,
                      gb::transposition operation, index_t other_size);

// Factors a tall A, and forms Q from its first `reflector_count` reflectors.
std::string run_orgqr(const gb::queue& q, const qr_case& problem, index_t reflector_count);

std::string run_gels(const gb::queue& q, const qr_case& problem, index_t rhs_count,
                     qr_data rhs_data = qr_data::uniform);

}  // namespace test
