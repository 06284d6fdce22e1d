// FP32 emulation: each row is scaled, each float is split into two halves, and three of their four products
// are summed. A guard leaves to bf16x6 what might miss the error bound.
#pragma once

#include "bf16x6.hpp"

namespace gpublas::detail {

namespace kernel_files {
// clang-format off
inline constexpr char gemm_terms_fp16x3[] =
#include "../../../kernels/gemm/tensor/terms_fp16x3.cl"
;
inline constexpr char gemm_emulation_fp16x3[] =
#include "../../../kernels/gemm/tensor/emulation_fp16x3.cl"
;
inline constexpr char gemm_presplit_scaled[] =
#include "../../../kernels/gemm/tensor/presplit_scaled.cl"
;
// clang-format on
}  // namespace kernel_files

// The split and the tiny values can cost 17 rounding errors, which only the bound of a long sum absorbs.
inline bool can_implement_fp16x3(const device_properties& properties, const gemm_descriptor& descriptor) {
  return can_implement_bf16x6(properties, descriptor) &&
         descriptor.k * get_component_count(descriptor.get_input_type()) >= 128;
}

inline constexpr emulation_scheme fp16x3_scheme = {
    /*label=*/"fp16x3",
    can_implement_fp16x3,
    /*tile_k_reals=*/64,
    /*terms_per_real=*/2,
    /*mma_count=*/3,
    /*accumulator_copies=*/2,
    /*metadata_bytes=*/0,
    /*self_test_tolerance=*/0x1p-20,
    /*mma_type=*/"f16",
    kernel_files::gemm_terms_fp16x3,
    kernel_files::gemm_emulation_fp16x3,
    /*fallback=*/&bf16x6_scheme,
    kernel_files::gemm_presplit_scaled,
};

}  // namespace gpublas::detail
