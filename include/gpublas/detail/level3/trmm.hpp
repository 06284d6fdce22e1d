// trmm: one product in place, or its fallbacks if the workspace cannot hold a packed copy of B.
#pragma once

#include "../level2/gemv.hpp"
#include "blocks.hpp"
#include "calls.hpp"
#include "float_copies.hpp"
#include "product.hpp"

namespace gpublas::detail {

// B = alpha A B for 16-bit types, where trmv would round its sums before alpha scales them. Each block of the
// result is summed in float, starting from the rows of B that no other block reads.
inline void append_blocked_trmm(call_context& context, const untyped_coefficient& alpha,
                                const untyped_view& a, const untyped_view& b) {
  const index_t order = a.layout.rows, capacity = get_panel_capacity(context);
  const index_t block_order = fit_order(order, capacity);
  const index_t width = fit_dimension(b.layout.cols, capacity / pad_dimension(block_order));
  const index_t copy_size = get_copy_size(block_order, width),
                entry_count = std::min(b.batch.count, capacity / copy_size);
  const bool is_lower = a.layout.triangle == lower;
  const float_copies copies(context, entry_count * copy_size);
  for_each_panel(b, entry_count, width, [&](index_range entries, const untyped_view& panel) {
    const untyped_view a_entries = slice_batch(a, entries);
    for (index_t i = 0; i * block_order < order; ++i) {
      const index_range rows = get_block_range(order, block_order, i, is_lower);
      const index_range off_diagonal =
          is_lower ? index_range{0, rows.first} : index_range{rows.get_end(), order - rows.get_end()};
      const untyped_view block = get_row_block(panel, rows), sums = copies.make_view(block, 0);
      append_product(context, {1}, get_block(a_entries, rows, rows), block, {0}, sums);
      if (off_diagonal.count > 0)
        append_product(context, {1}, get_block(a_entries, rows, off_diagonal),
                       get_row_block(panel, off_diagonal), {1}, sums);
      copies.append_conversion(slice_batch(alpha, entries), sums, block);
    }
  });
}

inline void append_call(call_context& context, const trmm_call& call) {
  validate_sided_shapes(context.validator, structure::triangular, call.a_side, call.a, call.b);
  const untyped_coefficient zero{0};
  gemm_call product = make_sided_product(call.routine, call.a_side, call.alpha, call.a, call.b, zero, call.b);
  product.names.c = "B";
  product.is_in_place = true;
  try {
    return append_call(context, product);
  } catch (const error& failure) {
    if (failure.code() != errc::kernel_failed) throw;
    write_log("falling back to ", is_16_bit(call.b.type) ? "blocks" : "trmv", " from ", failure.what());
    context.commands = {};  // discards the launches and reservations of the product
  }

  const untyped_view a = transpose_if_right(call.a_side, call.a), b = transpose_if_right(call.a_side, call.b);
  if (is_16_bit(b.type)) return append_blocked_trmm(context, call.alpha, a, b);
  for_each_panel(b, 1, 1, [&](index_range entries, const untyped_view& column) {
    append_trmv(context, slice_batch(a, entries), column);
  });
  append_scaling(context, call.alpha, call.b);
}

}  // namespace gpublas::detail
