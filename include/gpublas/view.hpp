// Typed views of OpenCL buffers. A view does not keep its buffer alive.
#pragma once

#include <initializer_list>
#include <iterator>
#include <utility>

#include "detail/core/data_type.hpp"
#include "detail/runtime/opencl.hpp"
#include "layout.hpp"

namespace gpublas {
namespace detail {

// A view whose element type is a run-time value. Routines validate it; creating one checks nothing.
struct untyped_view {
  cl_mem buffer = nullptr;
  data_type type = data_type::float32;
  index_t limit = index_max;  // a container's size()
  gpublas::layout layout;
  batching batch;
};

// `Container` may be a reference.
template <class Container>
using element_type_of =
    std::enable_if_t<wraps<std::decay_t<decltype(std::declval<Container>().get_buffer())>, cl_mem>,
                     typename std::decay_t<Container>::value_type>;
template <class T, class Buffer>
using if_buffer = std::enable_if_t<wraps<Buffer, cl_mem>, T>;

template <class T>
constexpr data_type get_data_type() {
  if constexpr (std::is_integral_v<T>) {
    static_assert(sizeof(T) == 8, "indices have 64 bits");
    return data_type::int64;
  } else {
    return precision_of<T>;
  }
}

template <class Source>
untyped_view make_untyped_view(const Source& source, data_type type, const layout& shape) {
  if constexpr (wraps<Source, cl_mem>) {
    return {native<Source>::get(source), type, index_max, shape, {}};
  } else {
    return {source.get_buffer().get(), type, static_cast<index_t>(source.size()), shape, {}};
  }
}

inline untyped_view get_view_block(untyped_view view, index_t row, index_t col, index_t rows, index_t cols) {
  layout& matrix = view.layout;
  if (row < 0 || col < 0 || rows < 0 || cols < 0 || row > matrix.rows || col > matrix.cols ||
      rows > matrix.rows - row || cols > matrix.cols - col)
    throw_error(errc::out_of_bounds, "block", rows, " x ", cols, " at (", row, ", ", col,
                ") does not fit in ", matrix.rows, " x ", matrix.cols);
  if (!matrix.is_plain() && (row != col || rows != cols))
    throw_error(errc::invalid_argument, "block", "a view with structure has blocks only on its diagonal");
  if (matrix.offset < 0 || matrix.row_stride < 0 || matrix.col_stride < 0)
    throw_error(errc::invalid_argument, "block", "the matrix has a negative offset or leading dimension");
  matrix.offset = saturating_multiply_add(saturating_multiply_add(matrix.offset, row, matrix.row_stride), col,
                                          matrix.col_stride);
  if (matrix.storage == storage::packed && matrix.offset != index_max) {
    matrix.offset += (matrix.row_stride_increment + matrix.col_stride_increment) * (row * (row + 1) / 2);
    matrix.row_stride += matrix.row_stride_increment * row;
    matrix.col_stride += matrix.col_stride_increment * col;
  }
  matrix.rows = rows;
  matrix.cols = cols;
  return view;
}

inline untyped_view make_transpose(untyped_view view) {
  layout& matrix = view.layout;
  std::swap(matrix.rows, matrix.cols);
  std::swap(matrix.row_stride, matrix.col_stride);
  std::swap(matrix.row_stride_increment, matrix.col_stride_increment);
  std::swap(matrix.lower_bandwidth, matrix.upper_bandwidth);
  matrix.is_row_major = !matrix.is_row_major;
  if (matrix.triangle != triangle::both) matrix.triangle = matrix.triangle == upper ? lower : upper;
  return view;
}

// The transpose, or if `kind` is hermitian the adjoint.
inline untyped_view make_transpose_or_adjoint(const untyped_view& view, structure kind) {
  untyped_view result = make_transpose(view);
  result.layout.conjugate = result.layout.conjugate != (kind == structure::hermitian);
  return result;
}

// As in Netlib, `offset` is the lowest address, so a negative increment starts from the far end.
inline layout make_vector_layout(index_t size, index_t increment, index_t offset) {
  const bool is_reversed = increment < 0 && size > 0 && offset >= 0;
  const index_t first =
      is_reversed ? saturating_multiply_add(offset, size - 1, -std::max(increment, -index_max)) : offset;
  return {size, 1, increment, 1, first};
}

template <class View>
using if_view = std::enable_if_t<std::is_base_of_v<untyped_view, View>, View>;

inline untyped_view make_batch_view(untyped_view view, batching batch) {
  if (view.batch.batched) throw_error(errc::invalid_argument, "batch", "the view is a batch already");
  view.batch = std::move(batch);
  return view;
}

}  // namespace detail

// The views that routines take as inputs.

template <class T>
struct const_vector_view : detail::untyped_view {
  using value_type = T;

  index_t size() const { return layout.rows; }
};

template <class T>
struct const_matrix_view : detail::untyped_view {
  using value_type = T;

  index_t rows() const { return layout.rows; }
  index_t cols() const { return layout.cols; }

  const_matrix_view block(index_t first_row, index_t first_col, index_t row_count, index_t col_count) const {
    return {detail::get_view_block(*this, first_row, first_col, row_count, col_count)};
  }
  const_vector_view<T> row(index_t i) const { return {detail::make_transpose(block(i, 0, 1, cols()))}; }
  const_vector_view<T> col(index_t j) const { return {block(0, j, rows(), 1)}; }
};

// The views that can also be outputs.

template <class T>
struct vector_view : const_vector_view<T> {};

template <class T>
struct matrix_view : const_matrix_view<T> {
  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the parts of a writable view are writable
  matrix_view block(index_t first_row, index_t first_col, index_t row_count, index_t col_count) const {
    return {const_matrix_view<T>::block(first_row, first_col, row_count, col_count)};
  }
  vector_view<T> row(index_t i) const { return {const_matrix_view<T>::row(i)}; }
  vector_view<T> col(index_t j) const { return {const_matrix_view<T>::col(j)}; }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)
};

namespace detail {

// The view of elements of type T in `Source`, which is read-only if that is const or refers to const.
template <class Source, class T, template <class> class ReadOnly, template <class> class Writable>
using view_of =
    std::conditional_t<std::is_const_v<std::remove_reference_t<Source>>, ReadOnly<T>, Writable<T>>;
template <class Source, class T = element_type_of<Source>>
using matrix_view_of = view_of<Source, T, const_matrix_view, matrix_view>;
template <class Source, class T = element_type_of<Source>>
using vector_view_of = view_of<Source, T, const_vector_view, vector_view>;

template <class View>
using if_matrix =
    std::enable_if_t<std::is_base_of_v<const_matrix_view<typename View::value_type>, View>, View>;

template <class Container>
untyped_view make_container_view(const Container& data, const layout& shape) {
  return make_untyped_view(data, get_data_type<typename Container::value_type>(), shape);
}

}  // namespace detail

// Views of a Boost.Compute container, which gives the precision and the bounds. A view of a const container
// is read-only.

template <class Container>
detail::matrix_view_of<Container> row_major(Container&& data, index_t rows, index_t cols, index_t ld,
                                            index_t offset = 0) {
  return {detail::make_container_view(data, {rows, cols, ld, 1, offset, false, true})};
}
template <class Container>
detail::matrix_view_of<Container> row_major(Container&& data, index_t rows, index_t cols) {
  return row_major(data, rows, cols, cols);
}
template <class Container>
detail::matrix_view_of<Container> col_major(Container&& data, index_t rows, index_t cols, index_t ld,
                                            index_t offset = 0) {
  return {detail::make_container_view(data, {rows, cols, 1, ld, offset})};
}
template <class Container>
detail::matrix_view_of<Container> col_major(Container&& data, index_t rows, index_t cols) {
  return col_major(data, rows, cols, rows);
}
template <class Container>
detail::vector_view_of<Container> vector(Container&& data, index_t size, index_t increment = 1,
                                         index_t offset = 0) {
  return {detail::make_container_view(data, detail::make_vector_layout(size, increment, offset))};
}
template <class Container>
detail::vector_view_of<Container> vector(Container&& data) {
  return vector(data, static_cast<index_t>(data.size()));
}

// Views of a cl_mem, a boost::compute::buffer or a cl::Buffer. The caller names the precision.

template <class T, class Buffer>
matrix_view<detail::if_buffer<T, Buffer>> row_major(const Buffer& data, index_t rows, index_t cols,
                                                    index_t ld, index_t offset = 0) {
  return {
      detail::make_untyped_view(data, detail::get_data_type<T>(), {rows, cols, ld, 1, offset, false, true})};
}
template <class T, class Buffer>
matrix_view<detail::if_buffer<T, Buffer>> row_major(const Buffer& data, index_t rows, index_t cols) {
  return row_major<T>(data, rows, cols, cols);
}
template <class T, class Buffer>
matrix_view<detail::if_buffer<T, Buffer>> col_major(const Buffer& data, index_t rows, index_t cols,
                                                    index_t ld, index_t offset = 0) {
  return {detail::make_untyped_view(data, detail::get_data_type<T>(), {rows, cols, 1, ld, offset})};
}
template <class T, class Buffer>
matrix_view<detail::if_buffer<T, Buffer>> col_major(const Buffer& data, index_t rows, index_t cols) {
  return col_major<T>(data, rows, cols, rows);
}
template <class T, class Buffer>
vector_view<detail::if_buffer<T, Buffer>> vector(const Buffer& data, index_t size, index_t increment = 1,
                                                 index_t offset = 0) {
  return {detail::make_untyped_view(data, detail::get_data_type<T>(),
                                    detail::make_vector_layout(size, increment, offset))};
}

// The functions that derive a view keep it read-only or writable.

template <class View>
detail::if_matrix<View> transposed(const View& matrix) {
  return {detail::make_transpose(matrix)};
}

// Of a matrix or a vector.
template <class View>
detail::if_view<View> conjugated(View view) {
  if constexpr (detail::is_complex(precision_of<typename View::value_type>))
    view.layout.conjugate = !view.layout.conjugate;
  return view;
}

template <class View>
detail::if_matrix<View> adjoint(const View& matrix) {
  return conjugated(transposed(matrix));
}

// `count` matrices or vectors like `first`, `stride` elements apart. Stride 0 shares one input among all
// entries.
template <class View>
detail::if_view<View> batch(const View& first, index_t count, index_t stride) {
  return {detail::make_batch_view(first, {true, count, stride, nullptr})};
}

// One matrix or vector like `base` for each offset in a host array, counted from base's own. The view copies
// the array.
template <class View, class Offsets = std::initializer_list<index_t>>
detail::if_view<View> batch(const View& base, const Offsets& offsets) {
  auto table = std::make_shared<const std::vector<index_t>>(std::begin(offsets), std::end(offsets));
  return {detail::make_batch_view(base, {true, static_cast<index_t>(table->size()), 0, table})};
}

}  // namespace gpublas
