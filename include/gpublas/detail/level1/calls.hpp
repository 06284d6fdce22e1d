// The calls of the level 1 routines, without types.
#pragma once

#include "../../scalar.hpp"
#include "operations.hpp"

namespace gpublas::detail {

// An element-wise routine. The driver is map.hpp.
struct map_call {
  struct operand_names {
    const char *x, *y, *z;
  };

  const char* routine;
  map_operation operation;
  const untyped_view* x;  // null for fill and scale; a second output for swaps and rotations
  const untyped_view& y;  // the output
  const untyped_coefficient& alpha;
  const untyped_coefficient& beta;
  const untyped_view* z = nullptr;        // the second factor of hadamard, or the parameters of rotm
  operand_names names = {"x", "y", "z"};  // in the routine's signature, for messages

  data_type get_type() const { return y.type; }
};

// A sum, a norm or a search for an index. The driver is reduce.hpp.
struct reduce_call {
  const char* routine;
  reduction operation;
  const untyped_view& x;
  const untyped_view* y = nullptr;  // of a dot product
  bool accumulates_in_double = false;
  untyped_coefficient addend = {0};        // is added to a sum
  const untyped_scalar* result = nullptr;  // if null, the result goes to the host as a `host_result_type`
  data_type host_result_type = {};

  data_type get_type() const { return x.type; }
};

// rotg or rotmg. The driver is rotations.hpp.
struct rotation_call {
  const char* routine;
  untyped_scalar scalars[4];                 // in the order of the routine's signature
  const untyped_view* parameters = nullptr;  // selects rotmg

  data_type get_type() const { return scalars[0].type; }
};

}  // namespace gpublas::detail
