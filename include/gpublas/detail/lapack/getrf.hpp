// Recursive LU factorization with partial pivoting, from laswp, trsm, gemm and one kernel for panels.
#pragma once

#include "../level3/trsm.hpp"
#include "getrf_kernels.hpp"
#include "info.hpp"
#include "recursion.hpp"
#include "views.hpp"

namespace gpublas::detail {

// The steps of append_recursive_factorization(), for one matrix or batch.
class lu_factorizer {
 public:
  // The factors of a conjugated view are those of the stored matrix.
  lu_factorizer(call_context& context, untyped_view a, const untyped_view& pivots, const info_location& infos)
      : context_(context),
        a_(std::move(a)),
        pivots_(pivots),
        infos_(infos),
        problem_{a_.type,
                 a_.layout.rows,
                 a_.layout.cols,
                 a_.batch.count,
                 !make_matrix_descriptor(a_.layout).is_column_major,
                 has_ptx_feature(context.settings.state->device, ptx_helpers),
                 context.workspace_limit} {
    a_.layout.conjugate = false;
  }

  void append_factorization() {
    const index_range diagonal{0, std::min(problem_.row_count, problem_.col_count)};
    if (diagonal.count == 0) return append_panel_launch(get_panel_kernel(0), a_, 0);
    const getrf_tiling tiling = get_panel_kernel(0).plan.tiling;
    if (tiling.method == getrf_method::warp && problem_.col_count <= tiling.panel_width)
      return append_panel({0, problem_.col_count});

    append_recursive_factorization(*this, diagonal);
    append_update(diagonal, {diagonal.count, problem_.col_count - diagonal.count});
  }

  index_t choose_left_width(index_range cols) {
    return get_left_width(cols.count, get_panel_kernel(cols.first).plan.tiling.panel_width);
  }

  void append_panel(index_range cols) {
    const panel_kernel kernel = get_panel_kernel(cols.first);
    const untyped_view panel = get_block(a_, get_rows_from(cols.first), cols);
    if (kernel.plan.copies_panel) {
      const untyped_view copy = make_panel_copy(panel);
      context_.commands.add_scratch_launches([&] { append_block_copy(context_, panel, copy); });
      append_panel_launch(kernel, copy, cols.first);
      append_block_copy(context_, copy, panel);
    } else {
      append_panel_launch(kernel, panel, cols.first);
    }
    const getrf_method method = kernel.plan.tiling.method;
    is_panel_unpermuted_ = method == getrf_method::pipelined || method == getrf_method::grid;
  }

  // `right_cols` may be empty.
  void append_update(index_range left_cols, index_range right_cols) {
    append_interchanges(left_cols, right_cols);
    if (right_cols.count == 0) return;
    const untyped_view top = get_block(a_, left_cols, right_cols);
    append_trsm(context_, {1}, get_lu_factor(get_block(a_, left_cols, left_cols), lower), top);
    const index_range bottom = get_rows_from(left_cols.get_end());
    if (bottom.count > 0)
      append_product(context_, {-1}, get_block(a_, bottom, left_cols), top, {1},
                     get_block(a_, bottom, right_cols));
  }

  void append_merge(index_range left_cols, index_range right_cols) {
    append_interchanges(right_cols, left_cols);
  }

 private:
  struct panel_kernel {
    getrf_plan plan;
    compiled_kernel kernel;
    int team_count;  // in one work-group
  };

  index_range get_rows_from(index_t first_row) const { return {first_row, problem_.row_count - first_row}; }

  // Only the standard kernels adapt to a smaller work-group than their plan's.
  panel_kernel get_panel_kernel(index_t first_col) {
    for (;; problem_.uses_ptx = false) {
      const getrf_plan plan = plan_getrf(context_.properties, problem_, problem_.row_count - first_col);
      getrf_kernel_config config = make_getrf_kernel_config(problem_, plan);
      const compiled_kernel kernel = context_.get_kernel(config);
      config.group_size = kernel.group_size;
      if (!problem_.uses_ptx || kernel.group_size == plan.group_size)
        return {plan, kernel, kernel.group_size / config.get_team_size()};
    }
  }

  void append_panel_launch(const panel_kernel& kernel, const untyped_view& panel, index_t first_col) const {
    command_list& commands = context_.commands;
    const getrf_tiling& tiling = kernel.plan.tiling;
    const getrf_args args{
        context_.make_matrix_operand(panel).args,
        make_vector_args(commands, get_subvector(pivots_, {first_col, pivots_.layout.rows - first_col})),
        infos_.offset, infos_.step, first_col};
    index_t group_count = ceil_div(problem_.entry_count, kernel.team_count);
    cl_mem counters = nullptr, workspace = nullptr;
    if (tiling.method == getrf_method::pipelined) {
      group_count = ceil_div(panel.layout.cols, tiling.block_width);
      counters = commands.reserve_counters();
    } else if (tiling.method == getrf_method::grid) {
      group_count = ceil_div(panel.layout.rows, tiling.row_capacity);
      counters = commands.reserve_counters();
      workspace = commands.reserve_workspace(get_mailbox_bytes(a_.type, tiling.block_width));
    }
    context_.log("m=", panel.layout.rows, " n=", panel.layout.cols, " batch=", problem_.entry_count, ": ",
                 getrf_method_names[static_cast<int>(tiling.method)], " panel");
    // The buffers of an empty matrix are not validated.
    const bool is_empty = pivots_.layout.rows == 0;
    commands.add_launch(kernel.kernel, group_count, args, is_empty ? nullptr : panel.buffer,
                        is_empty ? nullptr : pivots_.buffer, infos_.buffer, commands.get_table_buffer(),
                        counters, workspace);
  }

  untyped_view make_panel_copy(const untyped_view& panel) const {
    const index_t ld = get_panel_copy_ld(panel.type, panel.layout.rows), entry_size = ld * panel.layout.cols;
    return {context_.commands.reserve_workspace(problem_.entry_count * entry_size *
                                                get_element_bytes(panel.type)),
            panel.type,
            index_max,
            {panel.layout.rows, panel.layout.cols, 1, ld},
            {panel.batch.batched, problem_.entry_count, entry_size, nullptr}};
  }

  // Applies the interchanges of the `factored` columns to the adjacent `cols`. If the former are a panel
  // whose kernel has left its rows in their original order, the same launch permutes them too.
  void append_interchanges(index_range factored, index_range cols) {
    if (std::exchange(is_panel_unpermuted_, false))
      cols = {std::min(factored.first, cols.first), factored.count + cols.count};
    append_laswp(context_, get_block(a_, get_rows_from(0), cols), get_subvector(pivots_, factored),
                 direction::forward, factored.first);
  }

  call_context& context_;
  untyped_view a_;
  const untyped_view& pivots_;
  info_location infos_;
  getrf_problem problem_;
  bool is_panel_unpermuted_ = false;
};

inline void append_call(call_context& context, const getrf_call& call) {
  operand_validator& validator = context.validator;
  const index_t entry_count = call.a.batch.count;
  validate_lu_matrix(validator, "A", call.a, entry_count);
  validator.check_vector("pivots", call.pivots, std::min(call.a.layout.rows, call.a.layout.cols), entry_count,
                         "the diagonal of A");
  validator.check_output("A", call.a, access::read_write);
  validator.check_output("pivots", call.pivots, access::read_write);
  const info_location infos = validate_info(context, call.a, call.info, call.infos);
  // The products of L and U cancel, so int8_crt's error, which is relative to norms, would dominate the
  // residual.
  if (is_double(context.type) && context.math_mode != math::plain) context.math_mode = math::native_double;
  if (entry_count > 0) lu_factorizer(context, call.a, call.pivots, infos).append_factorization();
}

}  // namespace gpublas::detail
