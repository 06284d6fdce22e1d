// The LAPACK routines on the CPU, for a process with no other LAPACK.
//
// Programs test for these symbols and use them if they exist, so their export must not make a program depend
// on a device.
#pragma once

#include "call_site.hpp"
#include "lapack_problem.hpp"

namespace gpublas::compat {

// The host BLAS of `caller`, if there is one, computes the large products.
void run_fallback(const lapack_problem& problem, call_site caller);

// Whether all elements of A are zero.
bool has_zero_matrix(const lapack_problem& problem);

}  // namespace gpublas::compat
