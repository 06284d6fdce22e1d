// Block reflectors I - V T V^H, which apply many Householder reflectors through GEMM.
#pragma once

#include "../level3/product.hpp"
#include "qr_kernels.hpp"
#include "qr_plan.hpp"
#include "qr_scratch.hpp"

namespace gpublas::detail {

inline qr_planner make_qr_planner(const call_context& context) {
  return {context.properties, context.type, has_ptx_feature(context.settings.state->device, ptx_helpers)};
}

class block_reflector {
 public:
  // The most reflectors, up to `count`, for which `scratch` suffices.
  static index_t fit_reflector_count(const qr_scratch& scratch, index_t count) {
    while (count > 1 && square_count * qr_scratch::get_size(count, count) > scratch.get_free_size())
      count = round_up_to_power_of_two(count) / 2;
    return count;
  }

  // `reflectors` holds V below its diagonal.
  block_reflector(call_context& context, qr_scratch scratch, const untyped_view& reflectors, untyped_view tau)
      : context_(context),
        scratch_(scratch),
        count_(reflectors.layout.cols),
        top_rows_{0, choose_copied_row_count(scratch, reflectors.layout.rows, count_)},
        bottom_rows_{top_rows_.count, reflectors.layout.rows - top_rows_.count},
        top_(scratch_.allocate(top_rows_.count, count_)),
        bottom_(get_row_block(reflectors, bottom_rows_)),
        factor_adjoint_(scratch_.allocate(count_, count_)),
        tau_(std::move(tau)) {
    append_block_copy(context, make_unit_lower_view(get_row_block(reflectors, top_rows_)), top_);
  }

  // C = (I - V T V^H) C, or the same with the adjoint.
  void append_application(const untyped_view& c, bool is_adjoint) {
    const index_t free_cols =
                      (scratch_.get_free_size() - 2 * qr_scratch::alignment) / qr_scratch::get_ld(count_),
                  max_width = (free_cols - count_) / 2;
    for_each_panel(c, 1, max_width, [&](index_range /*entries*/, const untyped_view& panel) {
      qr_scratch scratch = scratch_;
      const untyped_view products = scratch.allocate(count_, count_ + panel.layout.cols),
                         weights = scratch.allocate(count_, panel.layout.cols);
      const untyped_view projection = append_projection(panel, products);
      append_product(context_, {1}, is_adjoint ? factor_adjoint_ : make_adjoint(factor_adjoint_), projection,
                     {0}, weights);
      append_product(context_, {-1}, top_, weights, {1}, get_row_block(panel, top_rows_));
      if (bottom_rows_.count > 0)
        append_product(context_, {-1}, bottom_, weights, {1}, get_row_block(panel, bottom_rows_));
    });
  }

  // Overwrites `reflectors`, the constructor's, with the leading columns of I - V T V^H.
  void append_leading_columns(const untyped_view& reflectors) {
    if (!has_factor_)
      append_projection(get_columns(reflectors, {0, 0}), qr_scratch(scratch_).allocate(count_, count_));
    qr_scratch scratch = scratch_;
    const untyped_view weights = scratch.allocate(count_, count_), top = get_row_block(reflectors, top_rows_);
    append_product(context_, {1}, make_adjoint(factor_adjoint_),
                   make_adjoint(get_row_block(top_, {0, count_})), {0}, weights);
    append_identity(context_, top_, top);
    append_product(context_, {-1}, top_, weights, {1}, top);
    // The rest of V is in place, so it is copied before it is overwritten.
    const index_t free_rows = (scratch.get_free_size() - qr_scratch::alignment) / count_,
                  max_rows = qr_scratch::fit_rows(free_rows);
    for (index_t row = 0; row < bottom_rows_.count; row += max_rows) {
      const untyped_view block = get_row_block(bottom_, {row, std::min(max_rows, bottom_rows_.count - row)}),
                         copy = qr_scratch(scratch).allocate(block.layout.rows, count_);
      append_block_copy(context_, block, copy);
      append_product(context_, {-1}, copy, weights, {0}, block);
    }
  }

 private:
  static constexpr index_t square_count = 6;  // of the order of T, in the least scratch memory

  // The top of V is copied, with its ones and zeros. Copying all of it saves launches, unless V is very tall.
  static index_t choose_copied_row_count(const qr_scratch& scratch, index_t rows, index_t count) {
    const index_t max_rows = 65536;
    const index_t size =
        qr_scratch::get_size(rows, count) + (square_count - 1) * qr_scratch::get_size(count, count);
    return rows <= max_rows && 2 * size <= scratch.get_free_size() ? rows : count;
  }

  static untyped_view get_columns(const untyped_view& matrix, index_range cols) {
    return get_block(matrix, {0, matrix.layout.rows}, cols);
  }

  // Whether the columns of `x` directly follow those of bottom_ in one matrix.
  bool follows_bottom(const untyped_view& x) const {
    const layout& v = bottom_.layout;
    return x.buffer == bottom_.buffer && x.layout.conjugate == v.conjugate &&
           x.layout.row_stride == v.row_stride && x.layout.col_stride == v.col_stride &&
           x.layout.offset == v.offset + count_ * v.col_stride;
  }

  // Returns V^H X, which it stores in `products` after count_ columns. The first call stores the Gram matrix
  // V^H V in those columns, and computes T from it.
  untyped_view append_projection(const untyped_view& x, const untyped_view& products) {
    const untyped_view gram = get_columns(products, {0, count_}),
                       projection = get_columns(products, {count_, x.layout.cols}),
                       x_bottom = get_row_block(x, bottom_rows_);
    const auto add_bottom_terms = [&](const untyped_view& operand, const untyped_view& sums) {
      if (bottom_rows_.count > 0) append_product(context_, {1}, make_adjoint(bottom_), operand, {1}, sums);
    };
    if (!has_factor_) append_product(context_, {1}, make_adjoint(top_), top_, {0}, gram);
    append_product(context_, {1}, make_adjoint(top_), get_row_block(x, top_rows_), {0}, projection);
    if (!has_factor_ && follows_bottom(x_bottom)) {  // one pass over V then gives both products
      untyped_view both = bottom_;
      both.layout.cols += x.layout.cols;
      add_bottom_terms(both, products);
    } else {
      if (!has_factor_) add_bottom_terms(bottom_, gram);
      add_bottom_terms(x_bottom, projection);
    }
    if (!std::exchange(has_factor_, true)) add_larft_launch(gram);
    return projection;
  }

  void add_larft_launch(const untyped_view& gram) const {
    const larft_kernel_config config{context_.type,
                                     to_int32(make_qr_planner(context_).get_max_reflector_count()),
                                     context_.properties.is_cpu ? 1 : 256};
    const larft_args args{make_vector_args(context_.commands, tau_), gram.layout.offset,
                          factor_adjoint_.layout.offset, gram.layout.col_stride, count_};
    context_.commands.add_launch(context_.get_kernel(config), count_, args, tau_.buffer, gram.buffer,
                                 cl_mem{});
  }

  call_context& context_;
  qr_scratch scratch_;
  index_t count_;
  index_range top_rows_, bottom_rows_;
  untyped_view top_, bottom_;    // of V: a copy, and a view of the caller's matrix
  untyped_view factor_adjoint_;  // T^H, once has_factor_ is set
  untyped_view tau_;
  bool has_factor_ = false;
};

// Calls visit(reflector, rows, cols) for each block reflector of Q, from the first or from the last. `rows`
// and `cols` locate it in `a`. It will be applied to `target_cols` columns.
template <class Visitor>
void for_each_block_reflector(call_context& context, const qr_scratch& scratch, const untyped_view& a,
                              const untyped_view& tau, index_t target_cols, bool is_reversed,
                              Visitor&& visit) {
  // The cost of T grows with the block, and only a wide target repays it.
  const index_t count = tau.layout.rows,
                preferred_count =
                    std::min({count, make_qr_planner(context).get_reflector_count(a.layout.rows),
                              round_up(target_cols, 128)});
  const index_t block_count = block_reflector::fit_reflector_count(scratch, preferred_count);
  for (index_t i = 0; i * block_count < count; ++i) {
    const index_range cols = get_block_range(count, block_count, i, is_reversed),
                      rows{cols.first, a.layout.rows - cols.first};
    block_reflector reflector(context, scratch, get_block(a, rows, cols), get_subvector(tau, cols));
    visit(reflector, rows, cols);
  }
}

// C = Q C or C = Q^H C, for the reflectors in `a` and `tau`. No view may be empty.
inline void append_reflections(call_context& context, const qr_scratch& scratch, const untyped_view& a,
                               const untyped_view& tau, const untyped_view& c, bool is_adjoint) {
  for_each_block_reflector(context, scratch, a, tau, c.layout.cols, !is_adjoint,
                           [&](block_reflector& reflector, index_range rows, index_range /*cols*/) {
                             reflector.append_application(get_row_block(c, rows), is_adjoint);
                           });
}

}  // namespace gpublas::detail
