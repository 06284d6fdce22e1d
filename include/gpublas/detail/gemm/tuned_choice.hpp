// The values of GEMM's three tuning families. families.hpp defines the members that need the mainloops.
#pragma once

#include <tuple>
#include <variant>
#include <vector>

#include "../core/tuning_parameters.hpp"

namespace gpublas::detail {

inline constexpr const char* gemm_routines = "gemm gemmt symm hemm syrk herk syr2k her2k trmm convgemm";

struct gemm_cpu_family {
  int row_count, vector_count;  // of real accumulators in the microkernel
  int block_m;                  // rows of A packed at once; a multiple of every row_count and packet size
  int block_k;                  // the default block of k
  int cache_kib;                // for the packed block of B

  static constexpr const char *name = "gemm-cpu", *routines = gemm_routines;
  static constexpr bool is_per_shape = true;

  static std::vector<tuning_parameter<gemm_cpu_family>> get_parameters(const device_properties&) {
    return {{&gemm_cpu_family::row_count, {"rows", {4, 6, 8, 12}}},
            {&gemm_cpu_family::vector_count, {"vectors", {2, 4}}},
            {&gemm_cpu_family::block_m, {"block_m", {48, 96, 192}}},
            {&gemm_cpu_family::block_k, {"depth", {128, 192, 256, 384, 512, 768}}},
            {&gemm_cpu_family::cache_kib, {"cache_kib", {64, 96, 160, 256, 384, 512, 768, 1024}}}};
  }
  // Cores with AVX-512 have 32 registers and at least 1 MiB of L2. Others may have 16, and 256 KiB.
  static gemm_cpu_family get_defaults(const device_properties& properties, data_type type) {
    const bool has_avx512 = get_vector_bytes(properties) == 64;
    return {6, has_avx512 ? 4 : 2, 96, get_accumulator_bytes(type) == 4 ? 384 : 256, has_avx512 ? 512 : 160};
  }
  resource_requirements get_requirements(const device_properties& properties, data_type) const {
    if (!properties.is_cpu) return {1, 0, "the device is not a CPU"};
    return {1, 0, row_count * vector_count > 24 ? "rows x vectors exceeds 24" : nullptr};
  }

  auto get_key() const { return std::tie(row_count, vector_count, block_m, block_k, cache_kib); }
  bool operator==(const gemm_cpu_family& other) const { return get_key() == other.get_key(); }
  bool operator<(const gemm_cpu_family& other) const { return get_key() < other.get_key(); }
};

// The GPU families end in the same two members:
//   split_count          the approximate number of splits along k, or 0 to let the planner choose
//   reduces_separately   1 if a separate kernel reduces the partial sums
// They have no defaults, since the planner chooses for each descriptor.

// Any configuration of the portable mainloop.
struct gemm_portable_family {
  int tile_m, tile_n, tile_k, item_m, item_n, k_slices, stages, packs_inputs;
  int split_count, reduces_separately;

  static constexpr const char *name = "gemm-portable", *routines = gemm_routines;
  static constexpr bool is_per_shape = true;

  static std::vector<tuning_parameter<gemm_portable_family>> get_parameters(const device_properties&);
  static gemm_portable_family get_defaults(const device_properties&, data_type) { return {}; }
  resource_requirements get_requirements(const device_properties& properties, data_type type) const;

  auto get_key() const {
    return std::tie(tile_m, tile_n, tile_k, item_m, item_n, k_slices, stages, packs_inputs, split_count,
                    reduces_separately);
  }
  bool operator==(const gemm_portable_family& other) const { return get_key() == other.get_key(); }
  bool operator<(const gemm_portable_family& other) const { return get_key() < other.get_key(); }
};

// Selects one of the configurations that a mainloop with a route_id enumerates, which fit the device already.
struct gemm_route_family {
  int route_id, tile_m, tile_n, tile_k, item_m, producer, swaps_operands, packs_a;
  int packs_b;  // 2 realigns B during the mainloop
  int split_count, reduces_separately;

  static constexpr const char *name = "gemm-route", *routines = gemm_routines;
  static constexpr bool is_per_shape = true;

  static std::vector<tuning_parameter<gemm_route_family>> get_parameters(const device_properties&);
  static gemm_route_family get_defaults(const device_properties&, data_type) { return {}; }
  resource_requirements get_requirements(const device_properties& properties, data_type type) const;

  auto get_key() const {
    return std::tie(route_id, tile_m, tile_n, tile_k, item_m, producer, swaps_operands, packs_a, packs_b,
                    split_count, reduces_separately);
  }
  bool operator==(const gemm_route_family& other) const { return get_key() == other.get_key(); }
  bool operator<(const gemm_route_family& other) const { return get_key() < other.get_key(); }
};

using gemm_parameters = std::variant<gemm_cpu_family, gemm_portable_family, gemm_route_family>;

// A tuning entry, and the sizes of the descriptor at which it was tuned.
struct gemm_choice {
  gemm_parameters parameters;
  index_t m, n, k;

  auto get_key() const { return std::tie(parameters, m, n, k); }
  bool operator==(const gemm_choice& other) const { return get_key() == other.get_key(); }
  bool operator<(const gemm_choice& other) const { return get_key() < other.get_key(); }
};

}  // namespace gpublas::detail
