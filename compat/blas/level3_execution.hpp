// Runs one level 3 problem, on the host BLAS or on device buffers.
#pragma once

#include <gpublas/queue.hpp>

#include "call_site.hpp"
#include "level3_problem.hpp"

namespace gpublas::compat {

// Whether the host has the Fortran routines that `problem` and its tiles need.
bool can_run_on_host(const level3_problem& problem, call_site caller);
void run_on_host(const level3_problem& problem, call_site caller);

// The buffers hold the problem's blocks.
event run_on_device(const queue& q, const level3_problem& problem, cl_mem a, cl_mem b, cl_mem c);

}  // namespace gpublas::compat
