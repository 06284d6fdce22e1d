// Runs one LAPACK problem on the device, with its whole operands resident.
#pragma once

#include "device.hpp"
#include "lapack_problem.hpp"

namespace gpublas::compat {

// Whether the device can hold the operands, and the host their backup.
bool fits_in_memory(const offload_device& device, const lapack_problem& problem);

// What happens to the results of a singular or indefinite matrix.
enum class on_positive_info { commit, discard };

// Returns whether it stored the results. If it did not, or if it throws, all inputs are unmodified.
bool run_on_device(offload_device& device, const lapack_problem& problem, on_positive_info policy);

// Builds the kernels that run_on_device would use. It does not access the operands.
void compile_kernels(offload_device& device, const lapack_problem& problem);

}  // namespace gpublas::compat
