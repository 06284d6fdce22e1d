// The moduli of int8_crt, and the constants that its kernels derive from them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "../../core/data_type.hpp"
#include "../../core/program_source.hpp"

namespace gpublas::detail {

// Pairwise coprime, with a product of 2^110.2.
inline constexpr int real_moduli[] = {256, 255, 253, 251, 247, 241, 239, 233, 229, 227, 223, 217, 211, 199};
// The same with a product of 2^111.1. Each has a square root of -1, so a complex product takes two real ones.
inline constexpr int complex_moduli[] = {241, 233, 229, 221, 205, 197, 193, 181,
                                         173, 157, 149, 137, 113, 109, 101};

// The byte products that emulate one product of `type`.
constexpr int get_plane_count(data_type type) {
  return static_cast<int>(is_complex(type) ? 2 * std::size(complex_moduli) : std::size(real_moduli));
}

// The defines of kernels/gemm/crt/ that depend on the moduli.
class crt_constants {
 public:
  explicit crt_constants(data_type type)
      : component_count_(get_component_count(type)),
        moduli_(is_complex(type) ? std::vector<int>(std::begin(complex_moduli), std::end(complex_moduli))
                                 : std::vector<int>(std::begin(real_moduli), std::end(real_moduli))) {}

  void define_moduli(program_source& source) const {
    std::string moduli, reciprocals;
    for (const int modulus : moduli_) {
      append_word(moduli, modulus);
      append_word(reciprocals, ceil_div((index_t{1} << 31) * round_up_to_power_of_two(modulus), modulus));
    }
    source.define("MODULUS_COUNT", static_cast<index_t>(moduli_.size()));
    source.define("PLANES_PER_MODULUS", component_count_);
    source.define("MODULI", moduli);
    source.define("MODULUS_RECIPROCALS", reciprocals);
  }

  void define_residue_weights(program_source& source) const {
    std::string text;
    for (const int modulus : moduli_) {
      text += '{';
      for (int component = 0; component < component_count_; ++component) {
        std::array<index_t, 8> weights{component == 0 ? 1 : find_imaginary_unit(modulus)};
        for (size_t i = 1; i < weights.size(); ++i) weights[i] = weights[i - 1] * 256 % modulus;
        text += '{';
        for (const size_t i : {0U, 4U})
          append_word(text, weights[i] | weights[i + 1] << 8 | weights[i + 2] << 16 | weights[i + 3] << 24);
        append_word(text, floor_mod(-weights[7], modulus));
        text += "},";
      }
      text += "},";
    }
    source.define("RESIDUE_WEIGHTS", text);
  }

  void define_reconstruction_weights(program_source& source) const {
    std::string text;
    for (int component = 0; component < component_count_; ++component) {
      text += '{';
      for (size_t plane = 0; plane < moduli_.size() * to_size(component_count_); plane += 2) {
        const wide_integer low = get_weight(plane, component), high = get_weight(plane + 1, component);
        text += '{';
        for (size_t limb = 0; limb < low.size(); ++limb) append_word(text, low[limb] | high[limb] << 16);
        text += "},";
      }
      text += "},";
    }
    source.define("RECONSTRUCTION_WEIGHTS", text);
  }

  void define_range(program_source& source) const {
    std::string text;
    const wide_integer range = multiply_other_moduli(1, 0);
    for (const index_t limb : range) append_word(text, limb);
    const index_t leading_bits = range[6] << 16 | range[5];  // the range over 2^80, rounded down
    source.define("RANGE_LIMBS", text);
    source.define("RANGE_RECIPROCAL", (index_t{1} << 56) / leading_bits);
    source.define("MAX_SQUARED_NORM", format_text('(', leading_bits >> 8, " * 0x1p87f)"));
  }

 private:
  using wide_integer = std::array<index_t, 7>;  // in 16-bit limbs, from the lowest

  static void append_word(std::string& list, index_t word) { list += std::to_string(word) + "u,"; }

  static int find_imaginary_unit(int modulus) {
    int root = 1;
    while ((root * root + 1) % modulus != 0) ++root;
    return root;
  }

  // `factor` times every modulus but `excluded_modulus`.
  wide_integer multiply_other_moduli(index_t factor, int excluded_modulus) const {
    wide_integer product{factor};
    for (const int modulus : moduli_) {
      index_t carry = 0;
      for (index_t& limb : product) {
        carry += limb * (modulus == excluded_modulus ? 1 : modulus);
        limb = carry % 65536;
        carry /= 65536;
      }
    }
    return product;
  }

  // The weight is 0 modulo the other moduli. Modulo its own it is 1 for a real product. With r for the
  // imaginary unit, the planes u and v of a complex product give x = (u + v) / 2 and y = (u - v) / (2 r).
  wide_integer get_weight(size_t plane, int component) const {
    const int modulus = moduli_[plane / to_size(component_count_)];
    int divisor = component_count_;
    if (component == 1)
      divisor *= plane % 2 == 0 ? find_imaginary_unit(modulus) : modulus - find_imaginary_unit(modulus);
    for (const int other : moduli_)
      if (other != modulus) divisor = divisor * other % modulus;
    int inverse = 1;
    while (inverse * divisor % modulus != 1) ++inverse;
    return multiply_other_moduli(inverse, modulus);
  }

  int component_count_;
  std::vector<int> moduli_;
};

}  // namespace gpublas::detail
