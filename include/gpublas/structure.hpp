// Views of symmetric, Hermitian, triangular, band and packed matrices.
#pragma once

#include <algorithm>

#include "view.hpp"

namespace gpublas {
namespace detail {

inline void restrict_to_triangle(const char* routine, layout& shape, triangle stored) {
  if (stored == triangle::both)
    throw_error(errc::invalid_argument, routine, "the triangle must be upper or lower");
  if (shape.triangle != triangle::both && shape.triangle != stored)
    throw_error(errc::invalid_argument, routine, "the view holds only the other triangle");
  if (shape.rows != shape.cols)
    throw_error(errc::shape_mismatch, routine, "the matrix is ", shape.rows, " x ", shape.cols,
                ", not square");
  shape.triangle = stored;
  (stored == upper ? shape.lower_bandwidth : shape.upper_bandwidth) = 0;
}

inline untyped_view make_structured_view(const char* routine, untyped_view view, structure kind,
                                         triangle stored, diagonal diagonal_kind) {
  restrict_to_triangle(routine, view.layout, stored);
  view.layout.structure = kind;
  view.layout.diagonal = diagonal_kind;
  return view;
}

inline untyped_view make_band_view(untyped_view view, index_t subdiagonals, index_t superdiagonals) {
  layout& shape = view.layout;
  if (shape.storage != storage::dense)
    throw_error(errc::invalid_argument, "banded", "the view is band or packed already");
  index_t& ld = shape.is_row_major ? shape.row_stride : shape.col_stride;
  if (subdiagonals < 0 || superdiagonals < 0 || ld <= subdiagonals || ld - subdiagonals <= superdiagonals ||
      shape.offset < 0)
    throw_error(errc::invalid_argument, "banded", subdiagonals, " subdiagonals and ", superdiagonals,
                " superdiagonals do not fit the leading dimension ", ld, " at offset ", shape.offset);
  shape.offset = saturating_multiply_add(shape.offset, 1, shape.is_row_major ? subdiagonals : superdiagonals);
  ld -= 1;
  shape.lower_bandwidth = std::min(shape.lower_bandwidth, subdiagonals);
  shape.upper_bandwidth = std::min(shape.upper_bandwidth, superdiagonals);
  shape.storage = storage::band;
  return view;
}

inline untyped_view make_packed_view(untyped_view view, triangle stored) {
  layout& shape = view.layout;
  if (shape.storage != storage::dense)
    throw_error(errc::invalid_argument, "packed", "the view is band or packed already");
  restrict_to_triangle("packed", shape, stored);
  const bool is_column_major = !shape.is_row_major, is_increasing = is_column_major == (stored == upper);
  (is_column_major ? shape.col_stride : shape.row_stride) = is_increasing ? 0 : shape.rows;
  (is_column_major ? shape.col_stride_increment : shape.row_stride_increment) = is_increasing ? 1 : -1;
  shape.storage = storage::packed;
  return view;
}

}  // namespace detail

// Only the named triangle is read or written.
template <class View>
detail::if_matrix<View> symmetric(const View& matrix, triangle stored) {
  return {detail::make_structured_view("symmetric", matrix, structure::symmetric, stored, non_unit)};
}

// The diagonal's imaginary parts are never read.
template <class View>
detail::if_matrix<View> hermitian(const View& matrix, triangle stored) {
  const structure kind = detail::is_complex(precision_of<typename View::value_type>) ? structure::hermitian
                                                                                     : structure::symmetric;
  return {detail::make_structured_view("hermitian", matrix, kind, stored, non_unit)};
}

template <class View>
detail::if_matrix<View> triangular(const View& matrix, triangle stored, diagonal diagonal_kind = non_unit) {
  return {detail::make_structured_view("triangular", matrix, structure::triangular, stored, diagonal_kind)};
}

// BLAS band storage. The view has the whole matrix's sizes, and the band array's leading dimension and
// offset.
template <class View>
detail::if_matrix<View> banded(const View& matrix, index_t subdiagonals, index_t superdiagonals) {
  return {detail::make_band_view(matrix, subdiagonals, superdiagonals)};
}

// The same for a symmetric, Hermitian or triangular view, with so many diagonals beside the main one.
template <class View>
detail::if_matrix<View> banded(const View& matrix, index_t diagonals) {
  const triangle stored = matrix.layout.triangle;
  if (stored == triangle::both)
    detail::throw_error(errc::invalid_argument, "banded", "a general matrix needs both band widths");
  return banded(matrix, stored == lower ? diagonals : 0, stored == upper ? diagonals : 0);
}

// BLAS packed storage, by columns for a column-major view and by rows for a row-major one.
template <class View>
detail::if_matrix<View> packed(const View& matrix, triangle stored) {
  return {detail::make_packed_view(matrix, stored)};
}

// The same for a symmetric, Hermitian or triangular view, which knows its triangle.
template <class View>
detail::if_matrix<View> packed(const View& matrix) {
  return packed(matrix, matrix.layout.triangle);
}

}  // namespace gpublas
