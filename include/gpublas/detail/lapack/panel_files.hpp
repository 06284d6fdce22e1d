// The kernel files that the panels of several factorizations share.
#pragma once

namespace gpublas::detail::kernel_files {
// clang-format off
inline constexpr char ptx_warp[] =
#include "../../kernels/nvidia/ptx_warp.cl"
;
inline constexpr char grid_exchange[] =
#include "../../kernels/lapack/grid_exchange.cl"
;
// clang-format on
}  // namespace gpublas::detail::kernel_files
