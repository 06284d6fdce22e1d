// Triangular solves with many right-hand sides: halve the triangle, with GEMM between the halves, down to
// blocks that one launch solves by substitution.
#pragma once

#include <vector>

#include "../level2/solve.hpp"
#include "products.hpp"

namespace gpublas::detail {

struct trsm_args {
  matrix_args t, x;
  coefficient_args alpha;
  std::int32_t scales, strips;
};

// The kernel for diagonal blocks: see kernels/trsm.cl. On a CPU there is one block, and `group` is 1.
struct trsm_variant {
  int block, blocks, width, group;

  index_t order() const { return index_t{block} * blocks; }
};

inline trsm_variant gpu_trsm_variant(const device_facts& facts, const trsm_family& most, index_t order,
                                     index_t sides, index_t count) {
  trsm_variant v{std::min(order <= 8    ? 8
                          : order <= 16 ? 16
                                        : 32,
                          most.block),
                 1, std::min(trsm_family::width, most.group), 0};
  // Narrower strips end sooner, as long as each has a compute unit.
  while (v.width > 8 && (sides <= v.width / 2 || ceil_div(sides, v.width / 2) * count <= facts.compute_units))
    v.width /= 2;
  if (order > v.block) v.blocks = std::min(order <= 64 ? 64 : most.order, most.order) / v.block;
  // With one block there is nothing to subtract, and most work-items would only wait.
  v.group = std::min({most.group, v.block * v.block,
                      v.blocks > 1 ? v.block * v.width : std::max(v.block * v.width / 4, 32)});
  return v;
}

inline gemm_variant cpu_trsm_tile(const device_facts& facts, precision type) {
  return cpu_variant(facts, {type, type}, gemm_cpu_family::defaults(facts, type));
}

inline program_source trsm_source(const device_facts& facts, precision type, const trsm_variant& v) {
  const bool cpu = v.group == 1;
  const gemm_variant tile = cpu_trsm_tile(facts, type);
  program_source source =
      numbers_source(facts, {type, type, type, cpu ? tile.run : 1, cpu, facts.cpu, false}, sizeof(trsm_args));
  source.define("GROUP", v.group);
  source.include(kernel_files::operands);
  source.include(kernel_files::trsm_args);
  if (cpu) {
    source.define("NEGATED_PRODUCTS", !is_complex(type));
    source.define("ITEM_M", tile.item_m);
    source.define("ITEM_N", tile.item_n);
    source.define("LOAD_BITS", bits_type(tile.run * element_bytes(type)));
    source.include(kernel_files::squares_cpu);
    source.include(kernel_files::panels_cpu);
    source.include(kernel_files::trsm_cpu);
  } else {
    if (scalar_bytes(type) == 4) source.limit_registers(facts, 128);  // so that two work-groups fit
    source.define("BLOCK", v.block);
    source.define("BLOCKS", v.blocks);
    source.define("WIDTH", v.width);
    source.include(kernel_files::quads);
    source.include(kernel_files::trsm);
  }
  return source;
}

// The size of the first of two halves, in whole blocks.
inline index_t first_half(index_t order, index_t block) {
  return ceil_div(ceil_div(order, block), 2) * block;
}

// Adds the steps that solve T X = alpha X, for checked views that have elements. `type` is their precision,
// which is float for the copies of a 16-bit call.
class trsm_steps {
 public:
  trsm_steps(step_list& plan, precision type) : plan_(plan), call_(plan.call), type_(type) {}

  // Whether one launch solves the system, and so stores no intermediate result.
  bool fits_one_launch(const untyped_view& t, const untyped_view& x) {
    if (t.layout.rows > get_settings().order) return false;
    choose_kernel(t.layout.rows, x.layout.cols, x.batch.count);
    return t.layout.rows <= variant_.order();
  }

  // Without `scales`, X has been multiplied by alpha already, and a zero alpha only clears it.
  void add(untyped_coefficient alpha, untyped_view t, untyped_view x, bool scales = true) {
    if (std::exchange(x.layout.conjugate, false)) {
      t.layout.conjugate = !t.layout.conjugate;
      alpha.conjugate = !alpha.conjugate;
    }
    choose_kernel(t.layout.rows, x.layout.cols, x.batch.count);
    solve(alpha, t, x, scales);
  }

 private:
  trsm_family get_settings() const { return call_.tuned<trsm_family>(family::trsm, plan_.type); }

  index_t cpu_scratch_bytes(index_t order) const {
    const index_t run = vector_bytes(call_.facts()) / scalar_bytes(type_), padded = round_up(order, run);
    return padded * (padded + run + variant_.width + 1) * scalar_bytes(type_);
  }

  void choose_kernel(index_t order, index_t sides, index_t count) {
    const device_facts& facts = call_.facts();
    trsm_family most = get_settings();
    variant_ = {most.order, 1, cpu_trsm_tile(facts, type_).item_n, 1};
    const bool cpu =
        facts.cpu && cpu_scratch_bytes(std::min(order, variant_.order())) <= plan_.q.workspace_limit();
    if (facts.cpu) most = {64, 8, 64};  // for when there is no workspace
    const auto variant_for = [&](int group) {
      return cpu ? variant_
                 : gpu_trsm_variant(facts, group < most.group ? most.fitted(facts, type_, group) : most,
                                    order, sides, count);
    };
    const trsm_variant wanted = variant_for(most.group);
    const auto within = [&](int group) { return group == wanted.group ? wanted : variant_for(group); };
    // The CPU's kernel takes any order.
    const sized_kernel made =
        call_.kernel("trsm", {cpu ? 0 : wanted.block, wanted.blocks, wanted.width, static_cast<int>(type_)},
                     wanted.group, [&](int group) { return trsm_source(facts, type_, within(group)); });
    kernel_ = made.kernel;
    variant_ = within(made.group);
  }

  // NOLINTNEXTLINE(misc-no-recursion): the order halves
  void solve(const untyped_coefficient& alpha, const untyped_view& t, const untyped_view& x, bool scales) {
    const index_t order = t.layout.rows, sides = x.layout.cols;
    if (order <= variant_.order()) return substitute(alpha, t, x, scales);
    const index_t half = first_half(order, variant_.order());
    const bool backwards = t.layout.triangle == upper;
    const index_t early = backwards ? half : 0, early_size = backwards ? order - half : half;
    const index_t late = backwards ? 0 : half, late_size = order - early_size;
    const untyped_view known = block_of(x, early, 0, early_size, sides),
                       rest = block_of(x, late, 0, late_size, sides);
    const untyped_view between = block_of(without_structure(t), late, early, late_size, early_size);

    solve(alpha, block_of(t, early, early, early_size, early_size), known, scales);
    add_product(plan_, type_, type_, {-1}, between, known, scales ? alpha : untyped_coefficient{1}, rest);
    solve(alpha, block_of(t, late, late, late_size, late_size), rest, false);
  }

  void substitute(const untyped_coefficient& alpha, const untyped_view& t, const untyped_view& x,
                  bool scales) {
    call_arguments arguments(type_, alpha, {0});
    const trsm_args g{matrix_operand(t).args_in(arguments),
                      matrix_operand(transpose_of(x)).args_in(arguments), arguments.alpha,
                      scales && !alpha.is_always(1) ? 1 : 0, narrow(ceil_div(x.layout.cols, variant_.width))};
    const bool cpu = variant_.group == 1;
    const index_t limit = plan_.q.workspace_limit(), each = cpu ? cpu_scratch_bytes(t.layout.rows) : 0;
    const index_t pieces = g.strips * x.batch.count,
                  groups =
                      cpu ? std::min<index_t>({pieces, call_.facts().compute_units, limit / each}) : pieces;
    call_.log("order=", t.layout.rows, " sides=", x.layout.cols, " batch=", x.batch.count, ": substitution");
    plan_.steps.push_back({groups * each, [=, kernel = kernel_, group = variant_.group, t = t.buffer,
                                           x = x.buffer](launch_chain& chain) mutable {
                             arguments.launch(chain, kernel, groups, group, g, t, x,
                                              chain.workspace(groups * each, limit),
                                              cpu ? chain.counters() : nullptr);
                           }});
  }

  step_list& plan_;
  const routine_call& call_;
  precision type_;
  trsm_variant variant_{};
  bc::kernel kernel_;
};

// The float copies for a 16-bit solve: a panel of X with all its rows, and one square tile of the triangle.
struct solve_tiling {
  index_t tile_order, width, entry_count;  // the panel has `width` columns of `entry_count` entries
  index_t tile_floats, panel_floats;
};

// `width` is 0 if a column of X does not fit in `capacity` floats beside a tile.
inline solve_tiling plan_solve_tiling(index_t capacity, const untyped_view& t, const untyped_view& x) {
  const index_t order = t.layout.rows, tile_order = fit_order(order, capacity / 2),
                tile_size = get_copy_size(tile_order, tile_order);
  const index_t width = fit_dimension(x.layout.cols, (capacity - tile_size) / pad_dimension(order)),
                panel_size = get_copy_size(order, width);
  if (width < x.layout.cols) return {tile_order, width, 1, tile_size, panel_size};
  const index_t entry_count = std::min(x.batch.count, is_broadcast(t) ? (capacity - tile_size) / panel_size
                                                                      : capacity / (tile_size + panel_size));
  return {tile_order, width, entry_count, (is_broadcast(t) ? 1 : entry_count) * tile_size,
          entry_count * panel_size};
}

// Solves T X = alpha X for a float X and a 16-bit T, whose tiles are copied to the start of `copies` in turn.
inline void add_solve_by_tiles(step_list& plan, float_copies& copies, index_t tile_order,
                               const untyped_coefficient& alpha, const untyped_view& t,
                               const untyped_view& x) {
  const index_t order = t.layout.rows, tile_count = ceil_div(order, tile_order);
  const index_range cols{0, x.layout.cols};
  const auto get_rows = [&](index_t i) {
    return get_block_range(order, tile_order, i, t.layout.triangle == upper);
  };
  for (index_t j = 0; j < tile_count; ++j) {
    const untyped_view known = get_block(x, get_rows(j), cols);
    trsm_steps(plan, precision::float32)
        .add(alpha, copies.add_load(get_block(t, get_rows(j), get_rows(j)), 0), known, j == 0);
    for (index_t i = j + 1; i < tile_count; ++i)
      add_product(plan, precision::float32, precision::float32, {-1},
                  copies.add_load(get_block(t, get_rows(i), get_rows(j)), 0), known,
                  j == 0 ? alpha : untyped_coefficient{1}, get_block(x, get_rows(i), cols));
  }
}

// Solves with each of `triangles` in turn, for 16-bit types. Every method keeps the unknowns in float until
// the last solve is done. With several triangles alpha is 1.
inline void add_16_bit_solves(routine_call& call, step_list& plan, const untyped_coefficient& alpha,
                              const std::vector<untyped_view>& triangles, const untyped_view& x) {
  const untyped_view& first = triangles.front();
  const bool is_vector = x.layout.cols == 1 && x.batch.count == 1;
  if (trsm_steps direct(plan, plan.type);
      !is_vector && triangles.size() == 1 && direct.fits_one_launch(first, x))
    return direct.add(alpha, first, x);

  // A panel takes about as many launches as the triangle has tiles, and a column alone takes one.
  const solve_tiling tiling = plan_solve_tiling(get_panel_capacity(plan.q), first, x);
  const index_t tile_count = ceil_div(x.layout.rows, tiling.tile_order);
  if (is_vector || tile_count * tile_count > tiling.width * tiling.entry_count) {
    call.check.note_strides(x);
    float_vector_solves solves(plan, x.layout.rows);
    return for_each_panel(alpha, x, 1, 1, [&](index_range entries, const auto& factor, const auto& column) {
      for (const untyped_view& t : triangles)
        solves.add_solve(factor, slice_batch(t, entries), column, &t != &first);
    });
  }

  float_copies copies(plan, tiling.tile_floats + tiling.panel_floats);
  for_each_panel(alpha, x, tiling.entry_count, tiling.width,
                 [&](index_range entries, const auto& factor, const auto& panel) {
                   const untyped_view copy = copies.add_load(panel, tiling.tile_floats);
                   for (const untyped_view& t : triangles)
                     add_solve_by_tiles(plan, copies, tiling.tile_order, factor, slice_batch(t, entries),
                                        copy);
                   copies.add_store({1}, copy, panel);
                 });
}

// Solves with each of `triangles` in turn, which are views of `a`. X's columns are the right-hand sides.
inline bc::event solve_in_turn(routine_call& call, const queue& q, const char* routine, precision type,
                               const untyped_coefficient& alpha, const untyped_view& a, const untyped_view& b,
                               const std::vector<untyped_view>& triangles, const untyped_view& x) {
  const index_t count = b.batch.count;
  call.check.matrix("A", a, count);
  call.check.matrix("B", b, count);
  call.check.output("B", b, element_bytes(type), access::read_write);
  const index_t origin = call.check.input("A", a, element_bytes(type));
  call.check.coefficient("alpha", alpha, count);
  if (count == 0 || x.layout.rows == 0 || x.layout.cols == 0) return call.begin().finish();

  // Only a zero that the host can see spares A from being read.
  if (alpha.is_always(0)) return call.run({scaling_step(q, routine, type, alpha, b)});

  step_list plan{call, q, routine, type};
  if (is_16_bit(type)) {
    add_16_bit_solves(call, plan, alpha, triangles, x);
  } else if (x.layout.cols == 1 && count == 1 && !alpha.numerator && !a.batch.offsets && !b.batch.offsets) {
    // One right-hand side is trsv's job.
    call.check.note_strides(x);
    plan.steps.push_back(scaling_step(q, routine, type, alpha, b));
    for (const untyped_view& t : triangles) plan.steps.push_back(solve_step(call, type, t, origin, x));
  } else {
    for (const untyped_view& t : triangles) trsm_steps(plan, type).add(alpha, t, x);
  }
  return call.run(plan.steps);
}

inline event run_trsm(const queue& q, precision type, side from, const untyped_coefficient& alpha,
                      const untyped_view& a, const untyped_view& b, call_scope& scope) {
  check_sided("trsm", type, structure::triangular, from, a.layout, b.layout);
  return run_call(q, "trsm", type, scope, [&](routine_call& call) {
    return solve_in_turn(call, q, "trsm", type, alpha, a, b, {from == left ? a : transpose_of(a)},
                         from == left ? b : transpose_of(b));
  });
}

}  // namespace gpublas::detail
