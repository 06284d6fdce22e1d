// The list of GEMM's mainloops.
#pragma once

#include "mainloop/cpu.hpp"
#include "mainloop/crt.hpp"
#include "mainloop/portable.hpp"
#include "mainloop/shallow.hpp"
#include "mainloop/tensor.hpp"

namespace gpublas::detail {

// Of two plans with equal estimates, that of the earlier mainloop wins.
inline constexpr const gemm_mainloop* gemm_mainloops[] = {
    &cpu_gemm, &portable_gemm, &shallow_gemm, &wgmma_gemm, &mma_gemm, &crt_wgmma_gemm, &crt_mma_gemm};

template <class Visitor>
void for_each_untuned_plan(const device_properties& properties, const gemm_descriptor& descriptor,
                           Visitor&& visit) {
  for (const gemm_mainloop* mainloop : gemm_mainloops)
    for_each_config(*mainloop, properties, descriptor, [&](const gemm_kernel_config& config) {
      mainloop->enumerate_plans(properties, descriptor, config, std::ref(visit));
    });
}

}  // namespace gpublas::detail
