// Runs a level 2 call through the BLAS routine for its structure and storage, and compares the result with a
// long double reference.
#pragma once

#include "../support/operands.hpp"

namespace test {

enum class level2_operation { product, in_place_product, solve, rank_1, rank_2 };

// The base describes A.
struct level2_call : matrix_spec {
  precision type;
  level2_operation operation;
  vector_spec x = {}, y = {};
  wide_complex alpha = 1, beta = 0;
  scalar_source alpha_source = scalar_source::host, beta_source = scalar_source::host;
  unsigned seed = 1;
};

level2_call make_random_level2_call(precision type, unsigned seed, index_t max_size);

// Returns a failure message, or an empty string.
std::string run_level2(const gb::queue& q, level2_call call);

}  // namespace test
