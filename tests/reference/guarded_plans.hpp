// The plans of the guarded schemes, fp16x3 and int8_crt. On a CPU, portable kernels replace their tensor-core
// products, so that the library's scaling, guard and reconstruction run there too.
#pragma once

#include "gemm.hpp"

namespace test {

// The work tiles of which the guard leaves a part to the fallback.
enum class rejection { none, some, all };

// Skips the case unless the device is a CPU or has the guarded scheme of `type`. Otherwise returns a queue
// for list_guarded_plans(). A cold one has no cached programs.
gb::queue get_guarded_queue(precision type, bool is_cold = false);

// The best guarded plan of each mainloop and kind of split-K. The first does not split k.
std::vector<gemm_plan> list_guarded_plans(const gb::queue& q, const gemm_descriptor& descriptor);

// Reads the guard's decisions after `plan` has run on a single product in one panel.
rejection read_rejection(const gb::queue& q, const gemm_descriptor& descriptor, const gemm_plan& plan);

}  // namespace test
