// The epilogue of gemm and convgemm: C = activation(alpha A B + beta C + bias).
#pragma once

#include "view.hpp"

namespace gpublas {

/// The function that is applied to each element of C, after the bias.
enum class activation { none, relu, gelu };
inline constexpr activation relu = activation::relu;
inline constexpr activation gelu = activation::gelu;

/// A vector that is added to C. Create it with row_bias() or col_bias().
template <class T>
struct bias {
  const_vector_view<T> values;
  bool per_row;
};

/// Adds values[i] to each element of row i. `values` has one element per row of C.
template <class T>
bias<T> row_bias(const const_vector_view<T>& values) {
  return {values, true};
}

/// Adds values[j] to each element of column j. `values` has one element per column of C.
template <class T>
bias<T> col_bias(const const_vector_view<T>& values) {
  return {values, false};
}

}  // namespace gpublas
