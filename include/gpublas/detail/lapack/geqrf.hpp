// Recursive QR factorization, from panels and block reflectors.
#pragma once

#include "qr_calls.hpp"
#include "qr_panel.hpp"
#include "qr_validation.hpp"
#include "recursion.hpp"

namespace gpublas::detail {

// The steps of append_recursive_factorization(), for one matrix that is not conjugated.
class qr_steps {
 public:
  qr_steps(call_context& context, const qr_scratch& scratch, const untyped_view& a, const untyped_view& tau)
      : context_(context),
        planner_(make_qr_planner(context)),
        panels_(context),
        scratch_(scratch),
        a_(a),
        tau_(tau) {}

  index_t choose_left_width(index_range cols) const {
    const index_t rows = get_rows(cols).count;
    if (rows == 0 || planner_.is_one_launch(rows, cols.count, 1)) return 0;
    const index_t width = get_left_width(cols.count, panels_.get_max_width(scratch_, rows));
    return std::min({width, planner_.get_reflector_count(rows), rows});
  }

  void append_panel(index_range cols) const {
    const index_range rows = get_rows(cols);
    if (rows.count > 0)
      panels_.append_panel(scratch_, get_block(a_, rows, cols),
                           get_subvector(tau_, {cols.first, std::min(rows.count, cols.count)}));
  }

  void append_update(index_range left_cols, index_range right_cols) const {
    const index_range rows = get_rows(left_cols);
    append_reflections(context_, scratch_, get_block(a_, rows, left_cols), get_subvector(tau_, left_cols),
                       get_block(a_, rows, right_cols), true);
  }

  // Each update computes its own T, so the halves need no merging.
  static void append_merge(index_range /*left_cols*/, index_range /*right_cols*/) {}

 private:
  index_range get_rows(index_range cols) const { return {cols.first, a_.layout.rows - cols.first}; }

  call_context& context_;
  qr_planner planner_;
  qr_panel_factorizer panels_;
  qr_scratch scratch_;
  untyped_view a_, tau_;
};

// For validated views that have elements.
inline void append_geqrf(call_context& context, const qr_scratch& scratch, untyped_view a, untyped_view tau) {
  // The factorization of conj(A) is the conjugate of that of A.
  if (std::exchange(a.layout.conjugate, false)) tau.layout.conjugate = !tau.layout.conjugate;
  if (a.batch.count > 1 &&
      make_qr_planner(context).is_one_launch(a.layout.rows, a.layout.cols, a.batch.count))
    return qr_panel_factorizer(context).append_single_launch(a, tau);
  for (index_t entry = 0; entry < a.batch.count; ++entry) {
    qr_steps steps(context, scratch, slice_batch(a, {entry, 1}), slice_batch(tau, {entry, 1}));
    append_recursive_factorization(steps, {0, a.layout.cols});
  }
}

inline void append_call(call_context& context, const geqrf_call& call) {
  operand_validator& validator = context.validator;
  const layout& a = call.a.layout;
  validate_qr_matrix(validator, "A", call.a, true);
  validator.check_vector("tau", call.tau, std::min(a.rows, a.cols), call.a.batch.count, "the diagonal of A");
  validator.check_output("A", call.a, access::read_write);
  validator.check_output("tau", call.tau, access::read_write);
  if (a.rows > 0 && a.cols > 0 && call.a.batch.count > 0)
    append_geqrf(context, {context, a.rows * a.cols}, call.a, call.tau);
}

}  // namespace gpublas::detail
