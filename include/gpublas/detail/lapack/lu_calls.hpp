// The calls of the LU routines, without element types. Each refers to the arguments of its public routine.
#pragma once

#include "../../scalar.hpp"
#include "transposition.hpp"

namespace gpublas {

// The order in which laswp applies its interchanges. `backward` undoes `forward`.
enum class direction { forward, backward };

namespace detail {

// P A = L U, in place. If both `info` and `infos` are null, the result is on the host.
struct getrf_call {
  const char* routine;
  const untyped_view &a, &pivots;
  const untyped_scalar* info;
  const untyped_view* infos;  // one element for each entry

  data_type get_type() const { return a.type; }
};

// B = op(A)^-1 B, where `a` and `pivots` hold the factorization of A.
struct getrs_call {
  const char* routine;
  transposition operation;
  const untyped_view &a, &pivots, &b;

  data_type get_type() const { return a.type; }
};

// X = A^-1, where `a` and `pivots` hold the factorization of A.
struct getri_call {
  const char* routine;
  const untyped_view &a, &pivots, &x;

  data_type get_type() const { return a.type; }
};

// Interchanges row first_row + i of `a` with row pivots[i], for each i.
struct laswp_call {
  const char* routine;
  const untyped_view &a, &pivots;
  gpublas::direction direction;
  index_t first_row;

  data_type get_type() const { return a.type; }
};

}  // namespace detail
}  // namespace gpublas
