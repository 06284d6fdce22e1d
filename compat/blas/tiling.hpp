// Partitions a level 3 problem into output tiles, each computed by a sequence of level 3 steps on blocks.
#pragma once

#include <vector>

#include "level3_problem.hpp"

namespace gpublas::compat {

// A tile requires all earlier tiles to be complete, and all later ones unmodified. So the device may compute
// any prefix of the tiles, and the host the rest.
class tiling {
 public:
  tiling(const level3_problem& problem, index_t tile_size) : problem_(problem), tile_size_(tile_size) {}

  index_t get_tile_count() const { return count_blocks(problem_.m) * count_blocks(problem_.n); }

  // Empty for a tile outside the stored triangle. All steps of a tile have the same `c`.
  std::vector<level3_problem> get_steps(index_t tile_index) const {
    const bool is_row_wise = problem_.is_in_place() && problem_.side == blas_side::right;
    const index_t inner_count = count_blocks(is_row_wise ? problem_.n : problem_.m),
                  outer = tile_index / inner_count;
    const bool is_reversed =
        problem_.is_in_place() && depends_on_later_blocks() == (problem_.routine == routine::trsm);
    const index_t inner = is_reversed ? inner_count - 1 - tile_index % inner_count : tile_index % inner_count;
    const index_t i = is_row_wise ? outer : inner, j = is_row_wise ? inner : outer;
    std::vector<level3_problem> steps;
    if (problem_.is_in_place()) {
      append_triangular_steps(i, j, steps);
    } else if (!problem_.updates_triangle() || is_stored(i, j)) {
      for (index_t k = 0; k < std::max<index_t>(count_blocks(problem_.k), 1); ++k)
        append_product_steps(i, j, k, steps);
      for (size_t step = 1; step < steps.size(); ++step) steps[step].beta = 1;
    }
    return steps;
  }

 private:
  // In this class, i, j and k are block indices.
  index_t count_blocks(index_t extent) const { return ceil_div(extent, tile_size_); }
  index_t get_block_extent(index_t extent, index_t index) const {
    return std::min(tile_size_, extent - index * tile_size_);
  }
  bool is_stored(index_t i, index_t j) const { return problem_.uplo == blas_uplo::upper ? i <= j : i >= j; }
  // Whether the triangular A couples a block of B to blocks with larger indices.
  bool depends_on_later_blocks() const {
    return ((problem_.uplo == blas_uplo::upper) == (problem_.a.op == blas_op::none)) ==
           (problem_.side == blas_side::left);
  }

  // Block (i, j) of op(matrix).
  host_matrix get_block(const host_matrix& matrix, index_t i, index_t j) const {
    return problem_.get_submatrix(matrix, i * tile_size_, j * tile_size_);
  }
  host_matrix make_transpose_or_adjoint(const host_matrix& matrix) const {
    return {matrix.data, matrix.ld, matrix.op == blas_op::none ? problem_.get_symmetry_op() : blas_op::none};
  }

  level3_problem make_step(routine kind, index_t i, index_t j, index_t k, const host_matrix& a,
                           const host_matrix& b) const {
    level3_problem step = problem_;
    std::tie(step.routine, step.m, step.n, step.k) =
        std::tuple(kind, get_block_extent(problem_.m, i), get_block_extent(problem_.n, j),
                   get_block_extent(problem_.k, k));
    std::tie(step.a, step.b, step.c) = std::tuple(a, b, get_block(problem_.c, i, j));
    return step;
  }

  void append_product_steps(index_t i, index_t j, index_t k, std::vector<level3_problem>& steps) const {
    const auto append_gemm = [&](const host_matrix& x, const host_matrix& y) {
      steps.push_back(make_step(routine::gemm, i, j, k, get_block(x, i, k), get_block(y, k, j)));
    };
    const host_matrix &a = problem_.a, &b = problem_.b;
    const bool is_left = problem_.side == blas_side::left;
    if (problem_.has_general_operands()) {
      append_gemm(a, b);
      if (i == j) steps.back().routine = problem_.routine;
    } else if (problem_.updates_triangle() && i == j) {
      steps.push_back(make_step(problem_.routine, i, j, k, get_block(a, i, k), get_block(b, i, k)));
    } else if (problem_.updates_triangle()) {
      append_gemm(a, make_transpose_or_adjoint(problem_.has_two_terms() ? b : a));
      if (problem_.has_two_terms()) append_gemm(b, make_transpose_or_adjoint(a));
      if (problem_.routine == routine::her2k) steps.back().alpha = std::conj(problem_.alpha);
    } else if (k == (is_left ? i : j)) {
      steps.push_back(make_step(problem_.routine, i, j, k, get_block(a, k, k), get_block(b, i, j)));
    } else if (is_left) {
      append_gemm(is_stored(i, k) ? a : make_transpose_or_adjoint(a), b);
    } else {
      append_gemm(b, is_stored(k, j) ? a : make_transpose_or_adjoint(a));
    }
  }

  // trmm starts with its diagonal block, and trsm ends with it.
  void append_triangular_steps(index_t i, index_t j, std::vector<level3_problem>& steps) const {
    const bool is_left = problem_.side == blas_side::left, is_solve = problem_.routine == routine::trsm;
    const index_t diagonal_index = is_left ? i : j;
    const index_t k_begin = depends_on_later_blocks() ? diagonal_index + 1 : 0;
    const index_t k_end = depends_on_later_blocks() ? count_blocks(problem_.k) : diagonal_index;
    for (index_t k = k_begin; k < k_end; ++k) {
      level3_problem step =
          make_step(routine::gemm, i, j, k, get_block(is_left ? problem_.a : problem_.c, i, k),
                    get_block(is_left ? problem_.c : problem_.a, k, j));
      step.alpha = is_solve ? -1 : problem_.alpha;
      step.beta = is_solve && steps.empty() ? problem_.alpha : 1;
      steps.push_back(step);
    }
    level3_problem diagonal_step = make_step(problem_.routine, i, j, diagonal_index,
                                             get_block(problem_.a, diagonal_index, diagonal_index), {});
    if (is_solve && !steps.empty()) diagonal_step.alpha = 1;
    steps.insert(is_solve ? steps.end() : steps.begin(), diagonal_step);
  }

  level3_problem problem_;
  index_t tile_size_;
};

}  // namespace gpublas::compat
