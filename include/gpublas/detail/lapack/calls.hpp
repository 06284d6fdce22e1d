// The calls of the factorizations, without element types. Each refers to the arguments of its public routine.
#pragma once

#include "../../scalar.hpp"

namespace gpublas::detail {

// A = L L^H or A = U^H U, in place.
struct potrf_call {
  const char* routine;
  const untyped_view& a;
  const untyped_scalar* info;  // of a single matrix; without it and `infos`, the host gets the result
  const untyped_view* infos = nullptr;  // one element for each entry of `a`

  data_type get_type() const { return a.type; }
};

// B = A^-1 B, where `a` holds the Cholesky factor of A.
struct potrs_call {
  const char* routine;
  const untyped_view &a, &b;

  data_type get_type() const { return a.type; }
};

}  // namespace gpublas::detail
