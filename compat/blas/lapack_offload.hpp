// Decides where each valid LAPACK call runs.
#pragma once

#include <functional>

#include "lapack_problem.hpp"

namespace gpublas::compat {

// Completes `problem` on the device and returns true, or else calls `complete_on_host` with the operands
// unmodified. Without `has_host_library`, that is too slow to be worth measuring.
bool run_lapack_call(const lapack_problem& problem, bool has_host_library,
                     const std::function<void()>& complete_on_host);

}  // namespace gpublas::compat
