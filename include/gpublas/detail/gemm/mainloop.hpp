// The configuration of a GEMM kernel, and the interface through which the planner sees the mainloops.
// Each mainloop is in mainloop/, and is listed in registry.hpp.
#pragma once

#include <algorithm>
#include <functional>
#include <string_view>
#include <vector>

#include "descriptor.hpp"
#include "emulation/scheme.hpp"

namespace gpublas::detail {

class program_source;
struct gemm_kernel_config;
struct gemm_plan;

using gemm_plan_visitor = std::function<void(const gemm_plan&)>;

struct mainloop_traits {
  enum flag : unsigned {
    runs_on_cpu = 1,    // each group is one work-item, which takes work tiles from a counter
    is_persistent = 2,  // one wave of groups loops over all the work tiles
    supports_split_k = 4,
    schedules_triangle = 8,  // otherwise it visits every tile of a triangular C, and skips those outside it
    shifts_tiles = 16,       // it shifts its tiles to the left, to align its stores
    has_warp_items = 32,     // item_m x item_n belongs to a warp, and not to a work-item
    has_fallback_plan = 64,  // it is a crt_mainloop, whose rejected tiles another mainloop computes
  };

  const char* name;  // in describe_plan() and in the key "loop" of gemm-route
  int route_id;      // its number among the values of that key, or 0 if it has a tuning family of its own
  unsigned flags;
};

class gemm_mainloop {
 public:
  constexpr explicit gemm_mainloop(const mainloop_traits& constant_traits) : traits(constant_traits) {}

  // Hardware limits and accuracy rules: those of the problem, and then those of one configuration.
  virtual bool can_implement(const device_properties&, const gemm_descriptor&) const = 0;
  virtual bool can_implement_config(const device_properties&, const gemm_descriptor&,
                                    const gemm_kernel_config&) const = 0;
  // The configurations that may be fastest, whether or not can_implement_config() accepts them. Earlier ones
  // win ties.
  virtual std::vector<gemm_kernel_config> enumerate_configs(const device_properties&,
                                                            const gemm_descriptor&) const = 0;
  // Visits the plans of one configuration that fit the workspace limit, with their estimates.
  virtual void enumerate_plans(const device_properties&, const gemm_descriptor&, const gemm_kernel_config&,
                               const gemm_plan_visitor&) const = 0;

  virtual int get_group_size(const gemm_kernel_config&) const = 0;
  // The work-groups that a compute unit runs at once.
  virtual int get_resident_group_count(const device_properties&, const gemm_descriptor&,
                                       const gemm_kernel_config&) const {
    return 1;
  }
  // 0 if can_implement() guarantees that the kernel fits.
  virtual index_t get_local_memory_bytes(const gemm_descriptor&, const gemm_kernel_config&) const {
    return 0;
  }
  // The workspace for the terms of one batch entry of an input with `row_count` rows.
  virtual index_t get_presplit_bytes(const gemm_descriptor&, const gemm_kernel_config&, bool /*is_b*/,
                                     index_t /*row_count*/) const {
    return 0;
  }
  // The private workspace of all work-groups.
  virtual index_t get_scratch_bytes(const gemm_descriptor&, const gemm_plan&) const { return 0; }
  virtual program_source make_source(const device_properties&, const gemm_descriptor&,
                                     const gemm_kernel_config&) const = 0;

  bool has_trait(mainloop_traits::flag flag) const { return (traits.flags & flag) != 0; }

  mainloop_traits traits;

 protected:
  ~gemm_mainloop() = default;  // trivial, so that mainloops are constants
};

// How producer warps fill the pipeline: see kernels/gemm/tensor/producer_*.cl.
enum class producer_kind { tma, cp_async, presplit, mixed, registers, none };
// In describe_plan() and in the key "feed" of gemm-route.
inline constexpr const char* producer_labels[] = {"maps", "copy", "packed", "mixed", "registers"};
inline constexpr int warp_group_size = 128;

// The input whose structural zeros the mainloop multiplies, which the epilogue must allow for.
enum class structured_input { none, a, b };

// An input as the mainloop reads it, which is after any packing.
struct operand_config {
  bool is_k_major = true;
  bool is_aligned = false;  // it is loaded in vectors
  detail::access_mode access_mode = access_mode::plain;
  bool is_packed = false;  // an earlier launch copies it into the workspace

  void enable_packing() {
    is_packed = true;
    access_mode = access_mode::plain;
  }
};

// Selects a program and the inputs that are packed for it. Sizes count elements.
struct gemm_kernel_config {
  const gemm_mainloop* mainloop = nullptr;
  int tile_m = 0, tile_n = 0, tile_k = 0;
  int item_m = 0, item_n = 0;  // the part of the tile that one work-item, or one warp, accumulates
  int k_slices = 1;            // the work-items that share the k range of an item
  int tiles_per_group = 1;
  int stages = 1;                      // blocks of k in local memory
  int load_size = 1, packet_size = 1;  // of a vector load from A or B, and of a store to C
  operand_config a, b;
  structured_input structured_operand = structured_input::none;
  bool has_triangular_output = false;
  bool is_in_place = false;  // an input aliases C, and no other tile reads this tile's part of it
  bool uses_ptx = false, uses_sm90a = false, uses_tf32 = false;

  int block_m = 0, cache_kib = 0;  // cpu: see gemm_cpu_family
  int tile_table_index = -1;       // portable: its row of portable_tiles, if any

  producer_kind producer = producer_kind::none;
  int producer_warp_groups = 1;
  const emulation_scheme* emulation = nullptr;
  int fallback_stages = 0;      // of a guarded scheme's fallback
  bool is_fallback = false;     // it computes only what the guard of an earlier launch rejected
  bool swaps_operands = false;  // the mixed producer presplits A instead of B
  bool realigns_b = false;      // see kernels/gemm/tensor/realign.cl
  bool multicasts_b = false;    // two work-groups take tiles in the same column, and share B's loads

  std::string_view get_name() const { return mainloop->traits.name; }
  int get_group_size() const { return mainloop->get_group_size(*this); }
  int get_item_count() const { return tile_m / item_m * (tile_n / item_n); }
  const operand_config& get_input(bool is_b) const { return is_b ? b : a; }
  int get_tile_rows(bool is_b) const { return is_b ? tile_n : tile_m; }
  bool can_split_k() const {
    return tiles_per_group == 1 && mainloop->has_trait(mainloop_traits::supports_split_k);
  }

  // Whether an earlier launch splits the input into the emulation's terms.
  bool is_presplit(bool is_b) const {
    return producer == producer_kind::presplit ||
           (producer == producer_kind::mixed && is_b != swaps_operands);
  }
  bool has_presplit_operand() const { return is_presplit(false) || is_presplit(true); }
  bool is_guarded() const { return emulation != nullptr && emulation->fallback != nullptr; }
  // Of a guarded configuration. It has the same work tiles, and the same region for each warp.
  gemm_kernel_config make_fallback_config() const {
    gemm_kernel_config fallback = *this;
    fallback.emulation = emulation->fallback;
    fallback.stages = fallback_stages;
    fallback.is_fallback = true;
    return fallback;
  }
  // Only doubles reach the cp.async producer still concatenated.
  bool copies_concatenated() const {
    return producer == producer_kind::cp_async && a.access_mode == access_mode::concatenated;
  }
};

// The part of a configuration that follows from the descriptor.
inline gemm_kernel_config make_base_config(const gemm_mainloop& mainloop, const gemm_descriptor& descriptor) {
  const auto has_zeros = [](const operand_descriptor& input) {
    return input.is_triangular() || input.structure == structure::hermitian;
  };
  gemm_kernel_config config;
  config.mainloop = &mainloop;
  config.a = {descriptor.a.is_k_major, false, descriptor.a.access_mode};
  config.b = {descriptor.b.is_k_major, false, descriptor.b.access_mode};
  config.structured_operand = has_zeros(descriptor.a)   ? structured_input::a
                              : has_zeros(descriptor.b) ? structured_input::b
                                                        : structured_input::none;
  config.has_triangular_output = descriptor.has_triangular_output();
  return config;
}

// The same with a tile, which is stored in packets of 16 bytes if C allows that.
inline gemm_kernel_config make_tiled_config(const gemm_mainloop& mainloop, const gemm_descriptor& descriptor,
                                            int tile_m, int tile_n) {
  gemm_kernel_config config = make_base_config(mainloop, descriptor);
  config.tile_m = tile_m;
  config.tile_n = tile_n;
  const int packet_size = 16 / get_element_bytes(descriptor.c.type);
  config.packet_size =
      tile_n >= packet_size && descriptor.c.allows_vectors(descriptor.n, packet_size) ? packet_size : 1;
  return config;
}

// Whether a tiled configuration copes with the operands' structure and aliasing, given the inputs that its
// mainloop can gather.
inline bool supports_structure(const gemm_descriptor& descriptor, const gemm_kernel_config& config,
                               bool gathers_a, bool gathers_b) {
  const auto can_read = [&](bool is_b, index_t row_count, bool gathers) {
    const operand_descriptor& input = descriptor.get_input(is_b);
    // All tiles of a work-group iterate over the same range of k.
    if (input.is_triangular() && config.tiles_per_group > 1 && row_count > config.get_tile_rows(is_b))
      return false;
    return config.get_input(is_b).is_packed ||
           ((!input.aliases_c || config.is_in_place) && (!input.needs_gather() || gathers));
  };
  const bool has_integer_aspect_ratio =
      std::max(config.tile_m, config.tile_n) % std::min(config.tile_m, config.tile_n) == 0;
  return can_read(false, descriptor.m, gathers_a) && can_read(true, descriptor.n, gathers_b) &&
         (descriptor.a.access_mode != access_mode::concatenated ||
          config.a.is_packed == config.b.is_packed) &&
         (has_integer_aspect_ratio || !config.has_triangular_output);
}

}  // namespace gpublas::detail
