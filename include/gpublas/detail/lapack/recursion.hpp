// The recursion over columns that potrf, getrf and geqrf share.
#pragma once

#include "../level3/blocks.hpp"
#include "../level3/plan.hpp"

namespace gpublas::detail {

// The width of the left half of `width` columns, in whole panels of `panel_width`; 0 if they are one panel.
inline index_t get_left_width(index_t width, index_t panel_width) {
  return width <= panel_width ? 0 : get_first_half_size(width, panel_width);
}

// Appends the factorization of the columns `cols`, from their diagonal down. `steps` has these functions,
// whose ranges count columns of the whole matrix:
//   index_t choose_left_width(index_range cols)              where to split `cols`, or 0 to keep one panel
//   void append_panel(index_range cols)                      factors columns that are not split
//   void append_update(index_range left, index_range right)  applies the factored `left` to `right`
//   void append_merge(index_range left, index_range right)   runs once `right` is factored too
template <class Steps>
// NOLINTNEXTLINE(misc-no-recursion): each half is narrower than `cols`
void append_recursive_factorization(Steps& steps, index_range cols) {
  const index_t left_width = steps.choose_left_width(cols);
  if (left_width == 0) return steps.append_panel(cols);
  const index_range left_cols{cols.first, left_width},
      right_cols{left_cols.get_end(), cols.count - left_width};
  append_recursive_factorization(steps, left_cols);
  steps.append_update(left_cols, right_cols);
  append_recursive_factorization(steps, right_cols);
  steps.append_merge(left_cols, right_cols);
}

}  // namespace gpublas::detail
