// Cholesky factorization: kernels for small matrices, panels and diagonal blocks, with herk and gemm between.
#pragma once

#include "../level3/trsm.hpp"
#include "calls.hpp"
#include "potrf_kernels.hpp"
#include "recursion.hpp"
#include "views.hpp"

namespace gpublas::detail {

// Checks the structure of `a`, and returns its stored triangle as a triangular view: the factor L or U.
inline untyped_view validate_cholesky_factor(const operand_validator& validator, untyped_view a) {
  validator.require_dense("A", a);
  layout& matrix = a.layout;
  if (matrix.structure == structure::general || matrix.diagonal == unit ||
      (matrix.structure == structure::symmetric && is_complex(a.type)))
    validator.reject(errc::invalid_argument, "A must be a ", is_complex(a.type) ? "hermitian" : "symmetric",
                     " view, or a triangular one with its diagonal");
  matrix.structure = structure::triangular;
  return a;
}

// What all methods share of the steps of append_recursive_factorization(), for the lower triangle `a`. It
// starts at `first_row` of the whole matrix, and is float for the copies of a 16-bit call.
struct cholesky_steps {
  static constexpr index_t split_multiple = 256;  // a whole number of GEMM's tiles

  call_context& context;
  untyped_view a;
  info_location infos;
  index_t first_row;

  index_range get_rows_from(index_t row) const { return {row, a.layout.rows - row}; }

  void append_update(index_range left_cols, index_range right_cols) const {
    const untyped_view panel = get_block(a, right_cols, left_cols);
    untyped_view diagonal_block = get_block(a, right_cols, right_cols);
    diagonal_block.layout.structure = get_self_adjoint_structure(a.type);
    append_product(context, {-1}, panel, make_adjoint(panel), {1}, diagonal_block);
    if (const index_range bottom = get_rows_from(right_cols.get_end()); bottom.count > 0)
      append_product(context, {-1}, get_block(a, bottom, left_cols), make_adjoint(panel), {1},
                     get_block(a, bottom, right_cols));
  }

  static void append_merge(index_range, index_range) {}
};

// The kernel of potrf_family, for the caller's type or float.
struct potrf_block_kernel {
  compiled_kernel compiled;
  index_t max_order;

  potrf_block_kernel(call_context& context, data_type type) {
    const auto parameters = context.get_tuned<potrf_family>(context.type);
    compiled = context.get_kernel(potrf_kernel_config{type, parameters, parameters.get_group_size()});
    const potrf_family fitted = parameters.fit_group_size(compiled.group_size);
    compiled.group_size = fitted.get_group_size();
    max_order = fitted.get_block_order();
  }

  // Whether one launch factors `order` rows in the caller's type, and so stores no intermediate result.
  static bool fits_one_launch(call_context& context, index_t order) {
    return order <= context.get_tuned<potrf_family>(context.type).get_block_order() &&
           order <= potrf_block_kernel(context, context.type).max_order;
  }
};

// The method for every device: a panel is its square top, down to blocks that one work-group factors, and
// then one trsm.
struct cholesky_block_steps : cholesky_steps {
  const potrf_block_kernel& kernel;

  index_t choose_left_width(index_range cols) const {
    const bool is_square = cols.get_end() == a.layout.rows;
    return get_left_width(cols.count,
                          is_square && cols.count <= split_multiple ? kernel.max_order : split_multiple);
  }

  // NOLINTNEXTLINE(misc-no-recursion): the top has no rows below it
  void append_panel(index_range cols) const {
    const untyped_view top = get_block(a, cols, cols);
    const index_range bottom = get_rows_from(cols.get_end());
    if (bottom.count == 0) {
      context.log("order=", cols.count, " batch=", a.batch.count, ": one work-group");
      return append_potrf_launch(context, kernel.compiled, a.batch.count, top, infos, first_row + cols.first);
    }
    const cholesky_block_steps top_steps{{context, top, infos, first_row + cols.first}, kernel};
    append_recursive_factorization(top_steps, {0, cols.count});
    append_trsm(context, {1}, top, make_adjoint(get_block(a, bottom, cols)));
  }
};

// The method that factors a whole panel in one launch.
struct cholesky_tile_steps : cholesky_steps {
  compiled_kernel kernel;
  index_t tile_order;
  bool is_cooperative;

  index_t choose_left_width(index_range cols) const {
    return is_one_potrf_panel(context.properties, a.type, get_rows_from(cols.first).count, cols.count,
                              a.batch.count)
               ? 0
               : get_left_width(cols.count, split_multiple);
  }

  void append_panel(index_range cols) const {
    const index_range rows = get_rows_from(cols.first);
    const index_t group_count =
        is_cooperative ? choose_potrf_group_count(context.properties, ceil_div(rows.count, tile_order),
                                                  ceil_div(cols.count, tile_order), a.batch.count)
                       : a.batch.count;
    context.log("rows=", rows.count, " cols=", cols.count, " batch=", a.batch.count, ": tiles in ",
                group_count, " work-groups");
    append_potrf_launch(context, kernel, group_count, get_block(a, rows, cols), infos, first_row + cols.first,
                        is_cooperative);
  }
};

// Appends the factorization by tiles, unless the device or the shape does not suit it. Returns whether it
// did.
inline bool try_append_tile_method(const cholesky_steps& problem) {
  const call_context& context = problem.context;
  const untyped_view& a = problem.a;
  const int tile_order = choose_potrf_tile_order(context.properties, a.type);
  if (tile_order == 0 || is_16_bit(a.type)) return false;
  const bool uses_ptx = has_ptx_feature(context.settings.state->device, ptx_helpers);
  const index_t tile_row_count = ceil_div(a.layout.rows, tile_order);
  const bool is_cooperative =
      uses_ptx && prefers_cooperative_potrf(context.properties, tile_row_count, a.batch.count);
  const bool fills_device = a.batch.count > 1 && a.batch.count >= context.properties.compute_units;
  if (!is_cooperative && !fills_device && !(uses_ptx && tile_row_count == 1)) return false;
  const compiled_kernel kernel = context.get_kernel(
      potrf_tiles_kernel_config{a.type, uses_ptx, make_matrix_args(a).k_major != 0, tile_order});
  if (kernel.group_size != potrf_tiles_group_size) return false;
  const cholesky_tile_steps steps{problem, kernel, tile_order, is_cooperative};
  append_recursive_factorization(steps, {0, a.layout.rows});
  return true;
}

inline void append_cholesky(const cholesky_steps& problem) {
  if (problem.a.layout.rows > 0 && try_append_tile_method(problem)) return;
  const potrf_block_kernel kernel(problem.context, problem.a.type);
  const cholesky_block_steps steps{problem, kernel};
  append_recursive_factorization(steps, {0, problem.a.layout.rows});
}

// Appends the one launch for a batch of small lower triangles, if the device has it. Returns whether it did.
inline bool try_append_small_potrf(call_context& context, const untyped_view& a, const info_location& infos) {
  if (a.layout.rows == 0 || a.batch.count == 1) return false;
  const potrf_rows_tiling tiling = choose_potrf_rows_tiling(context.properties, a.type, a.layout.rows,
                                                            context.properties.max_work_group_size);
  if (tiling.entry_count == 0) return false;
  potrf_rows_kernel_config config{a.type, has_ptx_feature(context.settings.state->device, ptx_helpers),
                                  tiling.max_order, tiling.get_group_size()};
  const compiled_kernel kernel = context.get_kernel(config);
  config.group_size = kernel.group_size;
  const int entries_per_group = config.get_entries_per_group(context.properties);
  if (entries_per_group == 0) return false;
  context.log("order=", a.layout.rows, " batch=", a.batch.count, ": ", entries_per_group,
              " in each work-group");
  append_potrf_launch(context, kernel, ceil_div(a.batch.count, entries_per_group), a, infos, 0);
  return true;
}

// Factors the 16-bit lower triangles `batch` in float, as many at a time as the workspace limit allows. If
// the copy of one exceeds it, the method is left-looking on square tiles: each tile subtracts the products of
// the stored factor, and is stored once.
inline void append_16_bit_potrf(call_context& context, const untyped_view& batch,
                                const info_location& infos) {
  const index_t order = batch.layout.rows;
  const bool is_one_tile = get_copy_size(order, order) <= get_float_capacity(context.workspace_limit);
  const index_t tile_order = is_one_tile ? order : fit_order(order, get_panel_capacity(context) / 2);
  const index_t tile_size = get_copy_size(tile_order, tile_order), tile_count = ceil_div(order, tile_order);
  const index_t entry_count =
      is_one_tile ? std::clamp<index_t>(get_panel_capacity(context) / tile_size, 1, batch.batch.count) : 1;
  const float_copies copies(context, (is_one_tile ? entry_count : 2) * tile_size);
  for_each_panel(batch, entry_count, order, [&](index_range entries, const untyped_view& a) {
    for (index_t j = 0; j < tile_count; ++j) {
      const index_range cols = get_block_range(order, tile_order, j, false), factored{0, cols.first};
      const untyped_view diagonal_tile = copies.make_view(get_block(a, cols, cols), 0);
      for (index_t i = j; i < tile_count; ++i) {
        const index_range rows = get_block_range(order, tile_order, i, false);
        const untyped_view tile = get_block(a, rows, cols),
                           copy = copies.append_load(tile, i == j ? 0 : tile_size);
        if (j > 0)
          append_product(context, {-1}, get_block(a, rows, factored),
                         make_transpose(get_block(a, cols, factored)), {1}, copy);
        if (i == j) {
          append_cholesky({context, diagonal_tile, infos.skip_entries(entries.first), cols.first});
        } else {
          append_trsm(context, {1}, diagonal_tile, make_transpose(copy));
        }
        copies.append_conversion({1}, copy, tile);
      }
    }
  });
}

inline void append_call(call_context& context, const potrf_call& call) {
  const untyped_view factor = validate_cholesky_factor(context.validator, call.a);
  context.validator.check_matrix("A", call.a, call.a.batch.count);
  context.validator.check_output("A", call.a, access::read_write);
  const info_location infos = validate_info(context, call.a, call.info, call.infos);
  // The transpose of an upper triangle is the lower triangle of conj(A), whose factor is the transpose of U.
  const untyped_view a = factor.layout.triangle == lower ? factor : make_transpose(factor);
  if (a.batch.count == 0 || try_append_small_potrf(context, a, infos)) return;
  if (is_16_bit(a.type) && !potrf_block_kernel::fits_one_launch(context, a.layout.rows))
    return append_16_bit_potrf(context, a, infos);
  append_cholesky({context, a, infos, 0});
}

}  // namespace gpublas::detail
