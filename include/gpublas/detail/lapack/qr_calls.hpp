// The calls of the QR routines, without element types. Each refers to the arguments of its public routine.
#pragma once

#include "../../scalar.hpp"
#include "transposition.hpp"

namespace gpublas::detail {

// A = Q R, in place.
struct geqrf_call {
  const char* routine;
  const untyped_view &a, &tau;

  data_type get_type() const { return a.type; }
};

// C = op(Q) C or C = C op(Q), where `a` and `tau` hold the reflectors of Q.
struct ormqr_call {
  const char* routine;
  side q_side;
  transposition operation;
  const untyped_view &a, &tau, &c;

  data_type get_type() const { return a.type; }
};

// Replaces the reflectors in `a` with the leading columns of Q.
struct orgqr_call {
  const char* routine;
  const untyped_view &a, &tau;

  data_type get_type() const { return a.type; }
};

// Replaces the top of B with the least-squares or minimum-norm solution of A X = B.
struct gels_call {
  const char* routine;
  const untyped_view &a, &b;
  const untyped_scalar* info;  // null for a result on the host

  data_type get_type() const { return a.type; }
};

}  // namespace gpublas::detail
