// FP32 emulation: each float is split into three bfloat16 terms, and six of their nine products are summed.
#pragma once

#include "scheme.hpp"

namespace gpublas::detail {

namespace kernel_files {
// clang-format off
inline constexpr char gemm_terms_bf16x6[] =
#include "../../../kernels/gemm/tensor/terms_bf16x6.cl"
;
inline constexpr char gemm_emulation_bf16x6[] =
#include "../../../kernels/nvidia/ptx_mma_f64.cl"
#include "../../../kernels/gemm/tensor/widened_product.cl"
#include "../../../kernels/gemm/tensor/emulation_bf16x6.cl"
;
// clang-format on
}  // namespace kernel_files

inline bool can_implement_bf16x6(const device_properties& properties, const gemm_descriptor& descriptor) {
  const data_type type = descriptor.get_input_type();
  const bool needs_float_accuracy =
      type == data_type::complex64 || (type == data_type::float32 && descriptor.math_mode != math::tf32);
  // One emulated product can be off by 2.3 rounding errors, which only the bound of a longer sum absorbs.
  return needs_float_accuracy && descriptor.k * get_component_count(type) >= 32 &&
         properties.is_data_center_gpu();
}

inline constexpr emulation_scheme bf16x6_scheme = {
    /*label=*/"bf16x6",
    can_implement_bf16x6,
    /*tile_k_reals=*/64,
    /*terms_per_real=*/3,
    /*mma_count=*/6,
    /*accumulator_copies=*/2,
    /*metadata_bytes=*/128,
    /*self_test_tolerance=*/0x1p-20,
    /*mma_type=*/"bf16",
    kernel_files::gemm_terms_bf16x6,
    kernel_files::gemm_emulation_bf16x6,
};

}  // namespace gpublas::detail
