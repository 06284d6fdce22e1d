// The QR factorization of a panel: one launch, or TSQR if its rows exceed the registers of one work-group.
#pragma once

#include "householder.hpp"

namespace gpublas::detail {

// Its views are not conjugated, except perhaps tau.
class qr_panel_factorizer {
 public:
  explicit qr_panel_factorizer(call_context& context)
      : context_(context), planner_(make_qr_planner(context)) {}

  // The most columns in a panel of `rows` rows.
  index_t get_max_width(const qr_scratch& scratch, index_t rows) const {
    index_t width = planner_.get_panel_width(rows);
    while (width > 1 && needs_tree(rows) && get_tree_size(rows, width) > scratch.get_free_size()) width /= 2;
    return width;
  }

  // `a` has at most get_max_width() columns.
  void append_panel(qr_scratch scratch, const untyped_view& a, const untyped_view& tau) const {
    const index_t rows = a.layout.rows, cols = a.layout.cols,
                  tree_size = needs_tree(rows) ? get_tree_size(rows, cols) : 0;
    // The kernels read each column many times, so a large row-major panel is transposed first.
    const bool is_copied = !make_matrix_descriptor(a.layout).is_column_major && rows > 64 &&
                           qr_scratch::get_size(rows, cols) + tree_size <= scratch.get_free_size();
    const untyped_view panel = is_copied ? scratch.allocate(rows, cols) : a;
    if (is_copied) append_block_copy(context_, a, panel);
    if (tree_size > 0 && tree_size <= scratch.get_free_size()) {
      append_tsqr(scratch, panel, tau);
    } else {
      append_single_launch(panel, tau);
    }
    if (is_copied) append_block_copy(context_, panel, a);
  }

  // Factors each entry of `a` in one launch. A GPU runs the serial kernel only if TSQR has no scratch memory.
  void append_single_launch(const untyped_view& a, const untyped_view& tau) const {
    const qr_panel_args args = make_args(a, tau);
    const bool is_serial = planner_.is_serial() || needs_tree(a.layout.rows);
    context_.log("m=", a.layout.rows, " n=", a.layout.cols, " batch=", a.batch.count,
                 is_serial ? ": serial panel" : ": panel in registers");
    if (!is_serial) return add_register_launch(false, args, a.buffer, tau.buffer, nullptr);
    add_launch(context_.get_kernel(qr_serial_kernel_config{a.type, args.a.k_major != 0}), a.batch.count, args,
               a.buffer, tau.buffer, nullptr);
  }

 private:
  bool needs_tree(index_t rows) const {
    return !planner_.is_serial() && rows > planner_.get_max_register_rows();
  }

  // A multiple of `cols`, so that no block of a stack splits a triangle.
  index_t get_block_rows(index_t rows, index_t cols) const {
    return planner_.get_leaf_rows(rows) / cols * cols;
  }
  index_t get_block_count(index_t rows, index_t cols) const {
    return ceil_div(rows - cols, get_block_rows(rows, cols));
  }

  // The scratch memory of append_tsqr(), in elements.
  index_t get_tree_size(index_t rows, index_t cols) const {
    index_t size = 0;
    while (rows > planner_.get_max_leaf_rows()) {
      rows = (get_block_count(rows, cols) + 1) * cols;
      size += qr_scratch::get_size(rows, 1) + qr_scratch::get_size(rows, cols);
    }
    return size;
  }

  // Factors the row blocks below the top square of A, which gives A = D S. S is the stack of that square and
  // the blocks' R factors, and the unitary D leaves the top rows unchanged. So if S has the Householder
  // vectors V, then A has the vectors D V, with the same tau and R.
  //
  // NOLINTNEXTLINE(misc-no-recursion): the stack has at most half as many rows
  void append_tsqr(qr_scratch scratch, const untyped_view& a, const untyped_view& tau) const {
    const index_t rows = a.layout.rows, cols = a.layout.cols;
    if (rows <= planner_.get_max_leaf_rows()) return append_single_launch(a, tau);
    const index_t block_rows = get_block_rows(rows, cols), block_count = get_block_count(rows, cols);
    const untyped_view stack = scratch.allocate((block_count + 1) * cols, cols),
                       block_tau = scratch.allocate(block_count * cols, 1);
    qr_panel_args args = make_args(a, block_tau);
    args.a.offset += cols * a.layout.row_stride;
    args.a.rows = to_int32(block_rows);
    args.a.stride = block_rows * a.layout.row_stride;
    args.a.entry_count = to_int32(block_count);
    args.last_entry_rows = to_int32(rows - cols - (block_count - 1) * block_rows);
    args.tau.stride = cols;
    args.stack_offset = stack.layout.offset;
    args.stack_ld = stack.layout.col_stride;
    context_.log("m=", rows, " n=", cols, ": TSQR in ", block_count, " blocks");
    add_register_launch(false, args, a.buffer, block_tau.buffer, stack.buffer);
    append_tsqr(scratch, stack, tau);
    add_register_launch(true, args, a.buffer, block_tau.buffer, stack.buffer);
  }

  qr_panel_args make_args(const untyped_view& a, const untyped_view& tau) const {
    return {context_.make_matrix_operand(a).args, make_vector_args(context_.commands, tau), -1, 0,
            to_int32(a.layout.rows)};
  }

  void add_register_launch(bool expands, qr_panel_args args, cl_mem a, cl_mem tau, cl_mem stack) const {
    const auto config =
        make_qr_register_kernel_config(planner_, context_.type, args.a.rows, args.a.k_major != 0, expands);
    const index_t groups_per_entry =
        planner_.is_pipelined(args.a.entry_count) ? ceil_div(args.a.k_extent, config.block_width) : 1;
    args.is_pipelined = groups_per_entry > 1 ? 1 : 0;
    add_launch(context_.get_kernel(config), args.a.entry_count * groups_per_entry, args, a, tau, stack);
  }

  void add_launch(const compiled_kernel& kernel, index_t group_count, const qr_panel_args& args, cl_mem a,
                  cl_mem tau, cl_mem stack) const {
    command_list& commands = context_.commands;
    commands.add_launch(kernel, group_count, args, a, tau, stack, commands.get_table_buffer(),
                        args.is_pipelined != 0 ? commands.reserve_counters() : nullptr);
  }

  call_context& context_;
  qr_planner planner_;
};

}  // namespace gpublas::detail
