// The calls of the matrix copies and of im2col, without types.
#pragma once

#include "../../scalar.hpp"
#include "../../window.hpp"

namespace gpublas::detail {

// output = alpha a + beta b: omatcopy, geam, convert and pad. The driver is matrix_copy.hpp.
struct matrix_copy_call {
  const char* routine;
  const untyped_coefficient& alpha;
  const untyped_view& a;
  const untyped_coefficient& beta;
  const untyped_view* b;  // if null, there is no second term, and messages call the output B
  const untyped_view& output;
  bool pads = false;  // `a` may be smaller than `output`

  data_type get_type() const { return output.type; }
};

// im2col writes `columns`, and col2im writes `image`. The driver is im2col.hpp.
struct im2col_call {
  const char* routine;
  const gpublas::window& window;
  const untyped_view& image;
  const untyped_view& columns;
  const untyped_coefficient* beta = nullptr;  // selects col2im, where it scales `image`

  data_type get_type() const { return image.type; }
};

}  // namespace gpublas::detail
