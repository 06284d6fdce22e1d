// The kinds of constants in the cost model, and the values that all mainloops share. Each mainloop has its
// own. Times are in cycles of one compute unit. benchmarks/programs/fit_costs.cpp fits and prints them all.
#pragma once

#include <initializer_list>
#include <utility>

namespace gpublas::detail {

struct shared_costs {
  double host_call = 114;
  double host_launch = 11976;
  double launch_gap = 8865;  // on the device, between two launches
  double memory_byte = 0.0775;
  double cached_byte = 0.0398;
  double cache_capacity = 311085;  // the bytes per compute unit that stay in cache
  double pack_traffic = 1.19;      // this and the next two are factors on memory traffic
  double presplit_traffic = 1.17;
  double partial_traffic = 4.04;
  double reduce_split = 5.35;  // each partial sum that a lane of gemm_split_k_reduce reads
  double fixup_start = 2304;   // the split-K reduction inside the mainloop's kernel
  double fixup_round = 350;    // each of its rounds of loads
  double short_segment = 1.2;  // a factor for contiguous segments shorter than a cache line
  double gather_byte = 0.03;   // computing each element's address, for each byte of an accumulator
};

// Of one kind of kernel. An overlap is the fraction of the shorter of two concurrent activities that adds to
// the longer.
struct kernel_costs {
  const char* name;
  double product = 0;                // a factor on the cycles of the products at the peak rate
  double local_byte = 0;             // each byte read from local memory
  double vector_byte = 0;            // issuing vector loads, for each byte
  double scalar_load = 0;            // issuing the load of one element
  double k_major_load = 0;           // a factor on both for a k-major input
  double cache_byte = 0;             // each byte moved from the cache
  double misaligned_sector = 0;      // extra traffic if the alignment is below 32 bytes
  double misaligned_line = 0;        // the same if it is from 32 to 64 bytes
  double store = 0, store_byte = 0;  // each packet and each byte of C
  double epilogue_warp = 0;          // each warp at the end of a work tile
  double start = 0;                  // of the launch
  double tile_latency = 0, block_latency = 0;
  double serial_fraction = 0;  // of a block's cycles that adds to its latency
  double local_overlap = 0, load_overlap = 0, cache_overlap = 0, latency_overlap = 0, memory_overlap = 0;
  // The rest are 0 where they do not apply.
  double k_major_product = 0;    // extra products for each k-major input, per 64 accumulators
  double structure_latency = 0;  // each element of a structured input that a work-item loads
  double realign_start = 0;      // the wait for the first realigned block
  double realign_byte = 0;       // each byte that a work-group realigns
  double realign_overlap = 0;
};

// C++17 has no designated initializers.
constexpr kernel_costs make_kernel_costs(
    const char* name, std::initializer_list<std::pair<double kernel_costs::*, double>> values) {
  kernel_costs costs{name};
  for (const auto& [member, value] : values) costs.*member = value;
  return costs;
}

// Factors on the cycles and the latency of one tile's blocks, for what register pressure and compilers add.
struct tile_costs {
  double block = 1, latency = 1;
};

inline constexpr shared_costs fitted_shared_costs;
inline constexpr tile_costs neutral_tile_costs;

}  // namespace gpublas::detail
