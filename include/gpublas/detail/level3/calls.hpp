// The calls of level 3, without element types. Each refers to the arguments of its public routine.
#pragma once

#include "../../scalar.hpp"
#include "../gemm/calls.hpp"

namespace gpublas::detail {

// A product that writes only the triangle that C stores.
struct gemmt_call : gemm_call {};

// C = alpha A B + beta C or C = alpha B A + beta C, where A has the structure `kind`.
struct symm_call {
  const char* routine;
  structure kind;
  side a_side;
  const untyped_coefficient& alpha;
  const untyped_view &a, &b;
  const untyped_coefficient& beta;
  const untyped_view& c;

  data_type get_type() const { return a.type; }
};

// A rank-k update of a C with the structure `kind`, or with `b` a rank-2k update.
struct syrk_call {
  const char* routine;
  structure kind;
  const untyped_coefficient& alpha;
  const untyped_view& a;
  const untyped_view* b;
  const untyped_coefficient& beta;
  const untyped_view& c;

  data_type get_type() const { return a.type; }
};

// A triangular A, and the matrix B that a routine overwrites.
struct triangular_matrix_call {
  const char* routine;
  side a_side;
  const untyped_coefficient& alpha;
  const untyped_view &a, &b;

  data_type get_type() const { return a.type; }
};

// B = alpha A B or B = alpha B A
struct trmm_call : triangular_matrix_call {};

// B = alpha A^-1 B or B = alpha B A^-1
struct trsm_call : triangular_matrix_call {};

}  // namespace gpublas::detail
