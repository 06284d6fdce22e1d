// The blocks of validated operands and coefficients that blocked routines work on.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "../runtime/matrix_arguments.hpp"

namespace gpublas::detail {

// Consecutive rows, columns or entries of a batch.
struct index_range {
  index_t first, count;

  index_t get_end() const { return first + count; }
};

// Block `index` of `order` rows in blocks of `block_order`, counted from the last block if `is_reversed`.
inline index_range get_block_range(index_t order, index_t block_order, index_t index, bool is_reversed) {
  const index_t first = (is_reversed ? ceil_div(order, block_order) - 1 - index : index) * block_order;
  return {first, std::min(block_order, order - first)};
}

// A block on the diagonal keeps the structure of `view`. Any other must lie in the stored triangle.
inline untyped_view get_block(untyped_view view, index_range rows, index_range cols) {
  if (rows.first != cols.first || rows.count != cols.count) {
    layout& matrix = view.layout;
    matrix.structure = structure::general;
    matrix.triangle = triangle::both;
    matrix.diagonal = non_unit;
    matrix.lower_bandwidth = matrix.upper_bandwidth = layout::unbounded;
  }
  return get_view_block(std::move(view), rows.first, cols.first, rows.count, cols.count);
}

inline untyped_view get_row_block(const untyped_view& view, index_range rows) {
  return get_block(view, rows, {0, view.layout.cols});
}

template <class Value>
std::shared_ptr<const std::vector<Value>> slice_table(const std::vector<Value>& table, index_range entries) {
  return std::make_shared<const std::vector<Value>>(table.begin() + entries.first,
                                                    table.begin() + entries.get_end());
}

// One entry, or a broadcast matrix, becomes a view that is not a batch.
inline untyped_view slice_batch(untyped_view view, index_range entries) {
  if (entries.count == 1 || is_broadcast(view.batch)) {
    view.layout.offset += view.batch.get_entry_offset(entries.first);
    view.batch = {};
    return view;
  }
  if (view.batch.offsets) {
    view.batch.offsets = slice_table(*view.batch.offsets, entries);
  } else {
    view.layout.offset += entries.first * view.batch.stride;
  }
  view.batch.count = entries.count;
  return view;
}

inline untyped_coefficient slice_batch(untyped_coefficient coefficient, index_range entries) {
  if (coefficient.per_entry && entries.count == 1)
    return {(*coefficient.per_entry)[to_size(entries.first)], {}, {}, {}, coefficient.conjugate};
  if (coefficient.per_entry) coefficient.per_entry = slice_table(*coefficient.per_entry, entries);
  return coefficient;
}

// Calls visit(entries, panel) for each panel of up to `entry_count` entries and `width` columns of `b`.
template <class Visitor>
void for_each_panel(const untyped_view& b, index_t entry_count, index_t width, Visitor&& visit) {
  for (index_t entry = 0; entry < b.batch.count; entry += entry_count) {
    const index_range entries{entry, std::min(entry_count, b.batch.count - entry)};
    for (index_t col = 0; col < b.layout.cols; col += width)
      visit(entries, get_block(slice_batch(b, entries), {0, b.layout.rows},
                               {col, std::min(width, b.layout.cols - col)}));
  }
}

}  // namespace gpublas::detail
