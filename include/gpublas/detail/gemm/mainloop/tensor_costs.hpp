// The cost constants of the tensor-core mainloops, as benchmarks/programs/fit_costs.cpp prints them.
#pragma once

#include "../cost_constants.hpp"
#include "../mainloop.hpp"

namespace gpublas::detail {

// clang-format off
inline constexpr kernel_costs mma_f64_costs = make_kernel_costs("mma_f64_costs", {
    {&kernel_costs::product, 1}, {&kernel_costs::local_byte, 0.000202},
    {&kernel_costs::vector_byte, 0.00418}, {&kernel_costs::scalar_load, 0.0522},
    {&kernel_costs::k_major_load, 1.11}, {&kernel_costs::cache_byte, 0.0198},
    {&kernel_costs::misaligned_sector, 1.02}, {&kernel_costs::misaligned_line, 1.02},
    {&kernel_costs::store, 0.607}, {&kernel_costs::store_byte, 0.00865},
    {&kernel_costs::epilogue_warp, 22.4}, {&kernel_costs::start, 6478},
    {&kernel_costs::tile_latency, 79.6}, {&kernel_costs::block_latency, 174},
    {&kernel_costs::serial_fraction, 0.857}, {&kernel_costs::local_overlap, 0.0144},
    {&kernel_costs::load_overlap, 0.695}, {&kernel_costs::cache_overlap, 0.456},
    {&kernel_costs::latency_overlap, 0.000203}, {&kernel_costs::memory_overlap, 0.293}});
inline constexpr kernel_costs emulated_registers_costs = make_kernel_costs("emulated_registers_costs", {
    {&kernel_costs::product, 1.05}, {&kernel_costs::local_byte, 0.0127},
    {&kernel_costs::vector_byte, 0.019}, {&kernel_costs::scalar_load, 0.18},
    {&kernel_costs::k_major_load, 0.252}, {&kernel_costs::cache_byte, 0.00958},
    {&kernel_costs::misaligned_sector, 1.32}, {&kernel_costs::misaligned_line, 0.277},
    {&kernel_costs::store, 0.0179}, {&kernel_costs::store_byte, 0.00146},
    {&kernel_costs::epilogue_warp, 40.9}, {&kernel_costs::start, 8161},
    {&kernel_costs::tile_latency, 1590}, {&kernel_costs::block_latency, 887},
    {&kernel_costs::serial_fraction, 1.07}, {&kernel_costs::local_overlap, 0.0635},
    {&kernel_costs::load_overlap, 0.509}, {&kernel_costs::cache_overlap, 0.266},
    {&kernel_costs::latency_overlap, 0.137}, {&kernel_costs::memory_overlap, 0.364}});
inline constexpr kernel_costs registers_costs = make_kernel_costs("registers_costs", {
    {&kernel_costs::product, 2.74}, {&kernel_costs::local_byte, 0.00557},
    {&kernel_costs::vector_byte, 0.05}, {&kernel_costs::scalar_load, 0.0405},
    {&kernel_costs::k_major_load, 2.11}, {&kernel_costs::cache_byte, 0.0384},
    {&kernel_costs::misaligned_sector, 0.494}, {&kernel_costs::misaligned_line, 0.153},
    {&kernel_costs::store, 0.0709}, {&kernel_costs::store_byte, 0.00694},
    {&kernel_costs::epilogue_warp, 6.14}, {&kernel_costs::start, 7730},
    {&kernel_costs::tile_latency, 965}, {&kernel_costs::block_latency, 487},
    {&kernel_costs::serial_fraction, 0.886}, {&kernel_costs::local_overlap, 0.386},
    {&kernel_costs::load_overlap, 0.249}, {&kernel_costs::cache_overlap, 0.105},
    {&kernel_costs::latency_overlap, 0.0774}, {&kernel_costs::memory_overlap, 0.701}});
inline constexpr kernel_costs mma_costs = make_kernel_costs("mma_costs", {
    {&kernel_costs::product, 1.31}, {&kernel_costs::local_byte, 0.00478},
    {&kernel_costs::vector_byte, 0.00509}, {&kernel_costs::scalar_load, 0.0981},
    {&kernel_costs::k_major_load, 0.685}, {&kernel_costs::cache_byte, 0.0258},
    {&kernel_costs::misaligned_sector, 0.762}, {&kernel_costs::misaligned_line, 0.0609},
    {&kernel_costs::store, 0.0757}, {&kernel_costs::store_byte, 0.0571},
    {&kernel_costs::epilogue_warp, 6.84}, {&kernel_costs::start, 7787},
    {&kernel_costs::tile_latency, 534}, {&kernel_costs::block_latency, 17.8},
    {&kernel_costs::serial_fraction, 0.505}, {&kernel_costs::local_overlap, 0.0217},
    {&kernel_costs::load_overlap, 0.0448}, {&kernel_costs::cache_overlap, 0.0576},
    {&kernel_costs::latency_overlap, 0.0617}, {&kernel_costs::memory_overlap, 0.356}});
inline constexpr kernel_costs wgmma_presplit_costs = make_kernel_costs("wgmma_presplit_costs", {
    {&kernel_costs::product, 1}, {&kernel_costs::local_byte, 0.00563},
    {&kernel_costs::vector_byte, 0.00101}, {&kernel_costs::scalar_load, 0.000999},
    {&kernel_costs::k_major_load, 1.04}, {&kernel_costs::cache_byte, 0.00754},
    {&kernel_costs::misaligned_sector, 0.5}, {&kernel_costs::misaligned_line, 0.25},
    {&kernel_costs::store, 0.232}, {&kernel_costs::store_byte, 0.0361},
    {&kernel_costs::epilogue_warp, 4.97}, {&kernel_costs::start, 2692},
    {&kernel_costs::tile_latency, 514}, {&kernel_costs::block_latency, 539},
    {&kernel_costs::serial_fraction, 0.861}, {&kernel_costs::local_overlap, 0.0411},
    {&kernel_costs::load_overlap, 0.103}, {&kernel_costs::cache_overlap, 0.0954},
    {&kernel_costs::latency_overlap, 0.0362}, {&kernel_costs::memory_overlap, 0.351}});
inline constexpr kernel_costs wgmma_tma_costs = make_kernel_costs("wgmma_tma_costs", {
    {&kernel_costs::product, 1}, {&kernel_costs::local_byte, 0.00195},
    {&kernel_costs::vector_byte, 0.000734}, {&kernel_costs::scalar_load, 0.001},
    {&kernel_costs::k_major_load, 1.28}, {&kernel_costs::cache_byte, 0.0176},
    {&kernel_costs::misaligned_sector, 0.915}, {&kernel_costs::misaligned_line, 0.302},
    {&kernel_costs::store, 0.157}, {&kernel_costs::store_byte, 0.00825},
    {&kernel_costs::epilogue_warp, 136}, {&kernel_costs::start, 7040},
    {&kernel_costs::tile_latency, 95.5}, {&kernel_costs::block_latency, 353},
    {&kernel_costs::serial_fraction, 0.0874}, {&kernel_costs::local_overlap, 0.0202},
    {&kernel_costs::load_overlap, 0.0728}, {&kernel_costs::cache_overlap, 0.058},
    {&kernel_costs::latency_overlap, 0.107}, {&kernel_costs::memory_overlap, 0.691},
    {&kernel_costs::realign_start, 7000}, {&kernel_costs::realign_byte, 0.36},
    {&kernel_costs::realign_overlap, 0.3}});
inline constexpr kernel_costs wgmma_cp_async_costs = make_kernel_costs("wgmma_cp_async_costs", {
    {&kernel_costs::product, 1.1}, {&kernel_costs::local_byte, 0.000408},
    {&kernel_costs::vector_byte, 0.021}, {&kernel_costs::scalar_load, 0.1},
    {&kernel_costs::k_major_load, 0.79}, {&kernel_costs::cache_byte, 0.0247},
    {&kernel_costs::misaligned_sector, 0.781}, {&kernel_costs::misaligned_line, 0.0905},
    {&kernel_costs::store, 0.192}, {&kernel_costs::store_byte, 0.013},
    {&kernel_costs::epilogue_warp, 133}, {&kernel_costs::start, 5569},
    {&kernel_costs::tile_latency, 1381}, {&kernel_costs::block_latency, 17.7},
    {&kernel_costs::serial_fraction, 0.761}, {&kernel_costs::local_overlap, 0.048},
    {&kernel_costs::load_overlap, 0.014}, {&kernel_costs::cache_overlap, 0.108},
    {&kernel_costs::latency_overlap, 0.0233}, {&kernel_costs::memory_overlap, 0.285}});
inline constexpr kernel_costs wgmma_mixed_costs = make_kernel_costs("wgmma_mixed_costs", {
    {&kernel_costs::product, 1}, {&kernel_costs::local_byte, 0.00113},
    {&kernel_costs::vector_byte, 0.0346}, {&kernel_costs::scalar_load, 0.159},
    {&kernel_costs::k_major_load, 0.758}, {&kernel_costs::cache_byte, 0.0119},
    {&kernel_costs::misaligned_sector, 0.547}, {&kernel_costs::misaligned_line, 0.226},
    {&kernel_costs::store, 0.33}, {&kernel_costs::store_byte, 0.00369},
    {&kernel_costs::epilogue_warp, 78}, {&kernel_costs::start, 2894},
    {&kernel_costs::tile_latency, 2464}, {&kernel_costs::block_latency, 355},
    {&kernel_costs::serial_fraction, 0.899}, {&kernel_costs::local_overlap, 0.0529},
    {&kernel_costs::load_overlap, 0.665}, {&kernel_costs::cache_overlap, 0.097},
    {&kernel_costs::latency_overlap, 0.0133}, {&kernel_costs::memory_overlap, 0.304}});
// clang-format on

inline const kernel_costs& select_tensor_costs(data_type type, const gemm_kernel_config& config,
                                               bool is_wgmma) {
  if (is_double(type)) return mma_f64_costs;
  if (config.producer == producer_kind::registers)
    return config.emulation != nullptr ? emulated_registers_costs : registers_costs;
  if (!is_wgmma) return mma_costs;
  if (config.has_presplit_operand())
    return config.producer == producer_kind::mixed ? wgmma_mixed_costs : wgmma_presplit_costs;
  return config.producer == producer_kind::tma ? wgmma_tma_costs : wgmma_cp_async_costs;
}

}  // namespace gpublas::detail
