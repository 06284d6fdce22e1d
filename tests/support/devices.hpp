// The published properties of devices that the test machine may not have.
#pragma once

#include <gpublas/detail/core/device_properties.hpp>

namespace devices {

using gpublas::detail::device_properties;
constexpr gpublas::index_t kib = 1024, mib = kib * kib, gib = kib * mib;

// The members are in the order of device_properties, from is_cpu to cuda_version.
constexpr device_properties h100{false, true, 132, 1.98, 1, 1024, 48 * kib, 4 * mib, 19 * gib, 90, 1300};
constexpr device_properties a100{false, true, 108, 1.41, 1, 1024, 48 * kib, 3 * mib, 9 * gib, 80, 1300};
constexpr device_properties rtx4090{false, true, 128, 2.52, 1, 1024, 48 * kib, 3 * mib, 5 * gib, 89, 1300};
constexpr device_properties radeon{false, true, 48, 2.5, 1, 256, 64 * kib, 32 * kib, 20 * gib, 0};
constexpr device_properties intel_arc{false, false, 512, 2.4, 1, 1024, 64 * kib, 16 * mib, 4 * gib, 0};
constexpr device_properties apple_m1{false, false, 8, 1.0, 1, 256, 32 * kib, 0, 1 * gib, 0};
constexpr device_properties adreno{false, false, 2, 0.5, 1, 1024, 32 * kib, 128 * kib, 1 * gib, 0};
constexpr device_properties mali{false, false, 10, 0.8, 4, 384, 32 * kib, 512 * kib, 1 * gib, 0};
constexpr device_properties small_gpu{false, false, 2, 0.6, 1, 128, 16 * kib, 128 * kib, 256 * mib, 0};
constexpr device_properties avx512{true, true, 16, 2.6, 16, 4096, 1024 * kib, 32 * mib, 8 * gib, 0};
constexpr device_properties avx2{true, true, 6, 3.5, 8, 4096, 256 * kib, 12 * mib, 4 * gib, 0};
constexpr device_properties neon{true, true, 8, 3.0, 4, 4096, 512 * kib, 4 * mib, 2 * gib, 0};

constexpr device_properties all[] = {h100,   a100, rtx4090,   radeon, intel_arc, apple_m1,
                                     adreno, mali, small_gpu, avx512, avx2,      neon};

}  // namespace devices
