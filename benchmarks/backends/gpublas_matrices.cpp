// Runs the matrix cases on gpublas.
#include <gpublas/extras.hpp>
#include <gpublas/level3.hpp>

#include "gpublas_backend.hpp"

namespace gb = gpublas;

namespace bench {
namespace {

using enum matrix_routine;

template <class T>
void run_convolution(const gb::queue& q, const boost::compute::buffer* buffers, const matrix_case& call) {
  const auto make_batch = [&](buffer_id id, index_t row_count, index_t column_count) {
    return gb::batch(gb::row_major<T>(buffers[id], row_count, column_count), call.batch_count,
                     row_count * column_count);
  };
  const index_t pixel_count = call.get_pixel_count();
  if (call.routine == im2col)
    gb::im2col(q, call.get_window(), make_batch(b, call.n, pixel_count),
               make_batch(c, call.get_tap_count(), call.get_window_count()));
  if (call.routine == col2im)
    gb::col2im(q, call.get_window(), make_batch(b, call.get_tap_count(), call.get_window_count()), 0,
               make_batch(c, call.n, pixel_count));
  if (call.routine == convgemm)
    gb::convgemm(q, call.get_window(), 1, gb::row_major<T>(buffers[a], call.n, call.get_tap_count()),
                 make_batch(b, call.n, pixel_count), 0, make_batch(c, call.n, call.get_window_count()));
}

template <class T>
void run_matrix_routine(const gb::queue& q, const boost::compute::buffer* buffers, const matrix_case& call) {
  const auto make_matrix = [&](buffer_id id, index_t row_count, index_t column_count,
                               bool is_transposed = false) {
    const auto first_entry = is_transposed ? gb::row_major<T>(buffers[id], row_count, column_count)
                                           : gb::col_major<T>(buffers[id], row_count, column_count);
    return call.batch_count == 1 ? first_entry
                                 : gb::batch(first_entry, call.batch_count,
                                             id == d ? call.get_square_stride() : row_count * column_count);
  };
  const gb::side side = call.is_right_side ? gb::right : gb::left;
  const gb::triangle uplo = call.is_upper ? gb::upper : gb::lower;
  const auto make_square = [&](buffer_id id) {
    const auto full_matrix = make_matrix(id, call.n, call.n);
    return call.is_hermitian() || call.is_in_place() ? gb::hermitian(full_matrix, uplo)
                                                     : gb::symmetric(full_matrix, uplo);
  };
  const auto x = make_matrix(a, call.n, call.other_extent, call.is_transposed),
             y = make_matrix(b, call.n, call.other_extent, call.is_transposed),
             output = make_matrix(c, call.get_row_count(), call.get_column_count());
  auto triangle = gb::triangular(make_matrix(d, call.n, call.n), uplo);
  if (call.is_transposed) triangle = gb::transposed(triangle);
  switch (call.routine) {
    case symm:
      gb::symm(q, side, 1, make_square(a), make_matrix(b, call.get_row_count(), call.get_column_count()), 0,
               output);
      break;
    case hemm:
      gb::hemm(q, side, 1, make_square(a), make_matrix(b, call.get_row_count(), call.get_column_count()), 0,
               output);
      break;
    case syrk: gb::syrk(q, 1, x, 0, make_square(c)); break;
    case herk: gb::herk(q, 1, call.is_transposed ? gb::conjugated(x) : x, 0, make_square(c)); break;
    case syr2k: gb::syr2k(q, 1, x, y, 0, make_square(c)); break;
    case her2k:
      gb::her2k(q, 1, call.is_transposed ? gb::conjugated(x) : x, call.is_transposed ? gb::conjugated(y) : y,
                0, make_square(c));
      break;
    case gemmt: gb::gemmt(q, 1, x, gb::transposed(y), 0, make_square(c)); break;
    case trmm: gb::trmm(q, side, 1, triangle, output); break;
    case trsm: gb::trsm(q, side, 1, triangle, output); break;
    case potrf: gb::potrf(q, make_square(d), gb::scalar<index_t>(buffers[c])); break;
    case potrs: gb::potrs(q, make_square(d), output); break;
    case omatcopy: gb::omatcopy(q, 1, x, output); break;
    case convert: gb::convert(q, make_square(a), output); break;
    case pad: gb::pad(q, x.block(0, 0, call.n - 1, call.other_extent - 1), output); break;
    default: gb::geam(q, 1, x, 1, make_matrix(b, call.n, call.other_extent), output);
  }
}

}  // namespace

void gpublas_backend::run_case(const matrix_case& call) {
  detail::visit_type(call.type, [&](auto zero) {
    using T = decltype(zero);
    (call.is_convolution() ? run_convolution<T> : run_matrix_routine<T>)(q_, buffers_, call);
  });
}

}  // namespace bench
