// Float copies of blocks of 16-bit matrices, on which level 3 routines keep their intermediate results.
#pragma once

#include <algorithm>
#include <cmath>

#include "../copies.hpp"
#include "../gemm/driver.hpp"
#include "../step_list.hpp"
#include "parts.hpp"

namespace gpublas::detail {

// A copy's dimensions are padded to whole 32-byte sectors, unless they are shorter than one.
inline index_t pad_dimension(index_t size) { return size < 8 ? size : round_up(size, 8); }

// The floats that a copy of one `rows` x `cols` matrix takes.
inline index_t get_copy_size(index_t rows, index_t cols) { return pad_dimension(rows) * pad_dimension(cols); }

// `size` if it is at most `max_size` with its padding, and otherwise a smaller size in whole GEMM tiles or
// sectors.
inline index_t fit_dimension(index_t size, index_t max_size) {
  if (pad_dimension(size) <= max_size) return size;
  const index_t multiple = max_size >= 1024 ? 256 : max_size >= 8 ? 8 : 1;
  return max_size / multiple * multiple;
}

// The same for the order of a square copy that may take `capacity` floats.
inline index_t fit_order(index_t order, index_t capacity) {
  return fit_dimension(order, static_cast<index_t>(std::sqrt(static_cast<double>(capacity))));
}

// The floats for a routine that works in panels. It leaves half of the workspace to GEMM.
inline index_t get_panel_capacity(const queue& q) { return get_float_capacity(q.workspace_limit() / 2); }

// c = alpha a b + beta c, where `in` is the precision of a and b, and `out` that of c.
inline void add_product(step_list& plan, precision in, precision out, const untyped_coefficient& alpha,
                        const untyped_view& a, const untyped_view& b, const untyped_coefficient& beta,
                        const untyped_view& c) {
  gemm_call product{in, out, a, b, c, alpha, beta};
  product.names.routine = plan.routine;
  plan.steps.push_back(gemm_step(plan.q, product));
}

// Reserves `float_count` floats for a call, and adds the steps that move blocks into and out of them.
class float_copies {
 public:
  // GEMM's packed operands take up to 6 bytes for each float, and its split sums a few MiB.
  float_copies(step_list& plan, index_t float_count)
      : plan_(plan), scratch_(plan.reserve_floats(float_count, 8 * float_count + (index_t{32} << 20))) {
    // math::tf32 is a setting for float operands.
    if (plan.q.math() == math::tf32) plan.q = plan.q.math(math::accurate);
  }

  // An uninitialized copy of `original` from float `offset` on, with its structure, entry count and
  // orientation.
  untyped_view make_view(const untyped_view& original, index_t offset) const {
    untyped_view copy{scratch_.buffer, index_max, original.layout, {}};
    layout& l = copy.layout;
    l.by_rows = matrix_operand(original).args.k_major != 0;
    l.row_stride = l.by_rows ? pad_dimension(l.cols) : 1;
    l.col_stride = l.by_rows ? 1 : pad_dimension(l.rows);
    l.offset = scratch_.offset + offset;
    if (original.batch.batched)
      copy.batch = {true, original.batch.count, get_copy_size(l.rows, l.cols), nullptr};
    return copy;
  }

  // The same, after a step that fills it.
  untyped_view add_load(const untyped_view& original, index_t offset) {
    untyped_view copy = make_view(original, offset);
    plan_.steps.push_back({0, [load = make_conversion(plan_.type, precision::float32, {1}, original, copy)](
                                  launch_chain& chain) { chain.prepare([&] { load.enqueue(chain); }); }});
    return copy;
  }

  // original = alpha copy, rounded once.
  void add_store(const untyped_coefficient& alpha, const untyped_view& copy, const untyped_view& original) {
    plan_.steps.push_back(make_conversion(precision::float32, plan_.type, alpha, copy, original));
  }

 private:
  step make_conversion(precision in, precision out, const untyped_coefficient& alpha,
                       const untyped_view& from, const untyped_view& to) const {
    const index_t origin = operand_checker(plan_.routine, plan_.q.context())
                               .output("a block", to, element_bytes(out), access::write);
    return make_matrix_map_step(plan_.call, in, out, alpha, matrix_operand(from), {0}, nullptr,
                                matrix_operand(to), origin);
  }

  step_list& plan_;
  float_scratch scratch_;
};

}  // namespace gpublas::detail
