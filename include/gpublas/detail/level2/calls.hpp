// The calls of level 2, without element types. Each refers to the arguments of its public routine.
#pragma once

#include <optional>

#include "../../scalar.hpp"

namespace gpublas::detail {

// What a BLAS name requires of its matrix. An empty member accepts any value.
struct matrix_requirements {
  std::optional<gpublas::structure> structure = {};
  std::optional<gpublas::storage> storage = {};
};

// y = alpha A x + beta y
struct gemv_call {
  const char* routine;
  matrix_requirements required;
  const untyped_coefficient& alpha;
  const untyped_view &a, &x;
  const untyped_coefficient& beta;
  const untyped_view& y;

  data_type get_type() const { return a.type; }
};

// A triangular matrix, and the vector that a routine overwrites.
struct triangular_vector_call {
  const char* routine;
  std::optional<storage> required_storage;
  const untyped_view &a, &x;

  data_type get_type() const { return a.type; }
};

// x = A x
struct trmv_call : triangular_vector_call {};

// x = A^-1 x
struct trsv_call : triangular_vector_call {};

// A += alpha x y^T. If `rank` is 2, the transpose of that term is added too, or for a Hermitian A its
// adjoint.
struct rank_update_call {
  const char* routine;
  matrix_requirements required;
  int rank;
  const untyped_coefficient& alpha;
  const untyped_view &x, &y, &a;

  data_type get_type() const { return a.type; }
};

}  // namespace gpublas::detail
