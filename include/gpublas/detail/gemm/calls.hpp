// A matrix product without its types, as a public routine or another driver describes it.
#pragma once

#include "../../epilogue.hpp"
#include "../../scalar.hpp"
#include "../../window.hpp"

namespace gpublas::detail {

// For error messages.
struct gemm_operand_names {
  const char *a = "A", *b = "B", *c = "C";
};

// C = activation(alpha A B + beta C + bias). It refers to its arguments, which must outlive it.
struct gemm_call {
  const char* routine;
  const untyped_view &a, &b, &c;
  const untyped_coefficient &alpha, &beta;
  const untyped_view* bias = nullptr;
  bool is_bias_per_row = false;
  gpublas::activation activation = activation::none;
  gemm_operand_names names = {};
  const gpublas::window* window = nullptr;  // if set, `b` is an image, and B is its im2col matrix
  bool is_in_place = false;                 // C aliases the input that has no structure
  bool is_concatenated = false;             // the transpose of A B is added too, by concatenation along k

  data_type get_type() const { return a.type; }
};

}  // namespace gpublas::detail
