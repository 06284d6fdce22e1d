// The flags that CBLAS and CLBlast number alike, and the views that they describe.
#pragma once

#include <gpublas/structure.hpp>

namespace gpublas::compat {

enum class blas_layout { row_major = 101, column_major };
enum class blas_op { none = 111, transpose, adjoint };
enum class blas_uplo { upper = 121, lower };
enum class blas_diag { non_unit = 131, unit };
enum class blas_side { left = 141, right };

constexpr bool is_valid(blas_layout x) {
  return x == blas_layout::row_major || x == blas_layout::column_major;
}
constexpr bool is_valid(blas_op x) {
  return x == blas_op::none || x == blas_op::transpose || x == blas_op::adjoint;
}
constexpr bool is_valid(blas_uplo x) { return x == blas_uplo::upper || x == blas_uplo::lower; }
constexpr bool is_valid(blas_diag x) { return x == blas_diag::non_unit || x == blas_diag::unit; }
constexpr bool is_valid(blas_side x) { return x == blas_side::left || x == blas_side::right; }

constexpr triangle to_triangle(blas_uplo x) { return x == blas_uplo::upper ? upper : lower; }
constexpr diagonal to_diagonal(blas_diag x) { return x == blas_diag::unit ? unit : non_unit; }
constexpr side to_side(blas_side x) { return x == blas_side::left ? left : right; }

struct shape {
  index_t rows, cols;

  // Maps the shape of A to that of op(A), and the reverse.
  shape apply_op(blas_op op) const { return op == blas_op::none ? *this : shape{cols, rows}; }
  // The shape in which `rows` is the contiguous dimension.
  shape to_column_major(blas_layout layout) const {
    return layout == blas_layout::column_major ? *this : shape{cols, rows};
  }
};

template <class T>
matrix_view<T> make_dense_view(blas_layout layout, cl_mem buffer, shape size, index_t ld,
                               index_t offset = 0) {
  return layout == blas_layout::row_major ? row_major<T>(buffer, size.rows, size.cols, ld, offset)
                                          : col_major<T>(buffer, size.rows, size.cols, ld, offset);
}

template <class T>
matrix_view<T> apply_op(blas_op op, const matrix_view<T>& a) {
  return op == blas_op::none ? a : op == blas_op::transpose ? transposed(a) : adjoint(a);
}

// A square matrix of order n, of which the triangle `uplo` is stored.
struct square_descriptor {
  blas_layout layout;
  gpublas::structure structure;
  blas_uplo uplo;
  index_t n;
  gpublas::storage storage = storage::dense;
  index_t bandwidth = 0;  // of band storage, excluding the main diagonal
  blas_diag diag = blas_diag::non_unit;

  index_t get_min_ld() const {
    return storage == storage::band ? bandwidth + 1 : storage == storage::dense ? n : 0;
  }

  template <class T>
  matrix_view<T> make_view(cl_mem buffer, index_t ld, index_t offset = 0) const {
    const matrix_view<T> full =
        make_dense_view<T>(layout, buffer, {n, n}, storage == storage::packed ? n : ld, offset);
    const matrix_view<T> structured =
        structure == structure::triangular  ? triangular(full, to_triangle(uplo), to_diagonal(diag))
        : structure == structure::hermitian ? hermitian(full, to_triangle(uplo))
                                            : symmetric(full, to_triangle(uplo));
    return storage == storage::band     ? banded(structured, bandwidth)
           : storage == storage::packed ? packed(structured)
                                        : structured;
  }
};

}  // namespace gpublas::compat
