// Runs a translated call on the caller's stream, or says why cuBLAS must take it.
#pragma once

#include <cublas_v2.h>

#include <functional>

#include "speed_rule.hpp"

namespace gpublas {
class queue;
}

namespace gpublas::compat::cublas {

struct outcome {
  const char* forward_reason = nullptr;  // if set, no output has changed, and cuBLAS takes the call
  double flop_count = 0;                 // 0 if the call was not inspected that far
  cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
};

inline constexpr const char* invalid_arguments_reason = "invalid arguments, or operands that gpublas rejects";
inline constexpr const char* other_type_reason = "a type other than float, double or complex";
inline constexpr const char* compute_type_reason = "a pedantic, reduced or emulated compute type";

// Applies GPUBLAS_OFFLOAD and the speed rule to `size`. It calls neither cuBLAS nor the driver.
outcome check_size(const problem_size& size);

// Calls `enqueue` with a queue on `stream`, if that is on a device where gpublas is faster. `enqueue` makes
// one call, and may throw.
outcome run_on_stream(cudaStream_t stream, const problem_size& size,
                      const std::function<void(const queue&)>& enqueue);

}  // namespace gpublas::compat::cublas
