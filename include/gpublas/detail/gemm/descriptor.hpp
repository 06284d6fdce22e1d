// All that the plan of a GEMM depends on, apart from the device.
// The product is C(i, j) = sum over p of A(i, p) B(j, p), with C contiguous along j.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <tuple>

#include "../../layout.hpp"
#include "../core/access_mode.hpp"
#include "../transform/plan.hpp"
#include "tuned_choice.hpp"

namespace gpublas::detail {

struct operand_descriptor {
  data_type type = data_type::float32;
  bool is_k_major = true;    // contiguous along p
  int alignment = 128;       // in bytes: a power of two up to 128 that divides each address of inner index 0
  bool is_broadcast = true;  // one matrix serves all entries of the batch
  bool has_batch_offsets = false;
  detail::access_mode access_mode = access_mode::plain;
  gpublas::structure structure = structure::general;
  gpublas::triangle triangle = triangle::both;
  bool aliases_c = false;

  // Whether the address of each element must be computed separately.
  bool needs_gather() const { return access_mode != access_mode::plain; }
  bool is_triangular() const { return structure == structure::triangular; }
  // Whether aligned vectors of `vector_size` elements tile the `inner_size` contiguous elements exactly.
  bool allows_vectors(index_t inner_size, int vector_size) const {
    return alignment >= vector_size * get_element_bytes(type) && inner_size % vector_size == 0;
  }

  // The members in one word, since each call compares keys several times. Each argument fits a byte.
  std::uint64_t get_key() const {
    const auto pack_bytes = [](auto... values) {
      std::uint64_t word = 0;
      ((word = word << 8 | static_cast<std::uint8_t>(values)), ...);
      return word;
    };
    return pack_bytes(type, alignment, access_mode, structure, triangle, is_k_major, aliases_c,
                      2 * int{is_broadcast} + int{has_batch_offsets});
  }
};

struct gemm_descriptor {
  index_t m = 0, n = 0, k = 0, batch_count = 1;
  operand_descriptor a = {}, b = {}, c = {};
  bool has_fused_epilogue = false;  // a bias or an activation
  math math_mode = math::accurate;
  index_t workspace_limit = 0;
  unsigned disabled_ptx_features = 0;
  bool a_aliases_b = false;              // A and B are the same elements
  std::optional<pack_family> pack = {};  // tuned parameters; if empty, the defaults
  std::optional<gemm_choice> choice = {};
  bool has_clusters = false;  // the executor can launch thread-block clusters

  // The type of both A and B. No mainloop takes two input types.
  data_type get_input_type() const { return a.type; }
  const operand_descriptor& get_input(bool is_b) const { return is_b ? b : a; }
  bool has_triangular_input() const { return a.is_triangular() || b.is_triangular(); }
  bool has_triangular_output() const { return c.triangle != triangle::both; }
  pack_family get_pack_parameters(const device_properties& properties) const {
    return pack ? *pack : pack_family::get_defaults(properties, get_input_type());
  }

  auto get_key() const {
    return std::make_tuple(a.get_key(), b.get_key(), c.get_key(), batch_count, has_fused_epilogue, math_mode,
                           workspace_limit, disabled_ptx_features, a_aliases_b, has_clusters,
                           pack ? pack->group_size : 0, pack ? pack->tile_size : 0, std::cref(choice));
  }
  // The sizes decide most comparisons in the plan cache. A cache hit has equal keys, for which != is the
  // faster test.
  bool operator<(const gemm_descriptor& other) const {
    const auto sizes = std::tie(m, n, k), other_sizes = std::tie(other.m, other.n, other.k);
    if (sizes != other_sizes) return sizes < other_sizes;
    const auto key = get_key(), other_key = other.get_key();
    return key != other_key && key < other_key;
  }
};

// A single product of general matrices, all k-major and aligned.
inline gemm_descriptor make_gemm_descriptor(data_type input_type, data_type output_type, index_t m, index_t n,
                                            index_t k) {
  return {m, n, k, 1, {input_type}, {input_type}, {output_type}};
}

inline bool has_ptx_helpers(const device_properties& properties, const gemm_descriptor& descriptor) {
  return properties.cuda_arch >= 80 && (descriptor.disabled_ptx_features & ptx_helpers) == 0;
}

inline bool has_sm90a(const device_properties& properties, const gemm_descriptor& descriptor) {
  return properties.cuda_arch == 90 && (descriptor.disabled_ptx_features & ptx_sm90a) == 0;
}

}  // namespace gpublas::detail
