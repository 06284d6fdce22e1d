// Runs the level 1 and level 2 cases on gpublas.
#include <gpublas/level1.hpp>
#include <gpublas/level2.hpp>

#include "gpublas_backend.hpp"

namespace gb = gpublas;
namespace bc = boost::compute;

namespace bench {
namespace {

using enum vector_routine;

template <class T>
constexpr bool is_real = !detail::is_complex(gb::precision_of<T>);

template <class T>
void run_level1(const gb::queue& q, const bc::buffer* buffers, const vector_case& call) {
  const auto make_vector = [&](buffer_id id, index_t offset) {
    const auto first_entry = gb::vector<T>(buffers[id], call.n, 1, offset);
    return call.batch_count == 1 ? first_entry : gb::batch(first_entry, call.batch_count, call.n);
  };
  const auto x = make_vector(a, call.offset), y = make_vector(c, call.get_y_offset()),
             second_x = make_vector(a, call.get_second_offset()),
             second_y = make_vector(c, call.get_second_offset());
  const auto make_scalar = [&](index_t offset) { return gb::scalar<T>(buffers[d], offset); };
  const auto result = gb::scalar<gb::scalar_t<T>>(buffers[d]);
  const auto real_result = gb::scalar<gb::real_t<T>>(buffers[d]);
  const auto index_result = gb::scalar<index_t>(buffers[d]);
  switch (call.routine) {
    case copy: gb::copy(q, x, y); break;
    case fill: gb::fill(q, case_alpha, y); break;
    case scal: gb::scal(q, -1, y); break;
    case axpy: gb::axpy(q, case_alpha, x, y); break;
    case axpby: gb::axpby(q, case_alpha, x, case_beta, y); break;
    case hadamard: gb::hadamard(q, case_alpha, x, second_x, case_beta, y); break;
    case swap: gb::swap(q, second_y, y); break;
    case rot: gb::rot(q, second_y, y, case_cosine, case_sine); break;
    case rotg:
      gb::rotg(q, make_scalar(0), make_scalar(1), gb::scalar<gb::real_t<T>>(buffers[d], 6), make_scalar(2));
      break;
    case dot: gb::dotc(q, x, second_x, result); break;
    case dotu: gb::dotu(q, x, second_x, result); break;
    case nrm2: gb::nrm2(q, x, real_result); break;
    case asum: gb::asum(q, x, real_result); break;
    case sum: gb::sum(q, x, result); break;
    case iamax: gb::iamax(q, x, index_result); break;
    case iamin: gb::iamin(q, x, index_result); break;
    default: break;
  }
  if constexpr (is_real<T>) {
    if (call.routine == rotm) gb::rotm(q, second_y, y, gb::vector<T>(buffers[d], 5));
    if (call.routine == rotmg)
      gb::rotmg(q, make_scalar(2), make_scalar(3), make_scalar(0), make_scalar(1),
                gb::vector<T>(buffers[d], 5, 1, 4));
    if (call.routine == imax) gb::imax(q, x, index_result);
    if (call.routine == imin) gb::imin(q, x, index_result);
  }
  if constexpr (std::is_same_v<T, float>) {
    if (call.routine == dsdot) gb::dsdot(q, x, second_x, gb::scalar<double>(buffers[d]));
    if (call.routine == sdsdot) gb::sdsdot(q, 0, x, second_x, result);
  }
}

template <class T>
void run_level2(const gb::queue& q, const bc::buffer* buffers, const vector_case& call) {
  const auto make_batch = [&](const auto& first_entry, index_t stride) {
    return call.batch_count == 1 ? first_entry : gb::batch(first_entry, call.batch_count, stride);
  };
  auto matrix = gb::col_major<T>(buffers[get_matrix_buffer(call)], call.n, call.get_column_count(),
                                 call.get_ld(), call.offset);
  if (call.is_symmetric()) matrix = gb::hermitian(matrix, call.is_upper() ? gb::upper : gb::lower);
  if (call.is_triangular())
    matrix = gb::triangular(matrix, gb::lower, call.has_unit_diagonal() ? gb::unit : gb::non_unit);
  if (call.is_banded())
    matrix = call.routine == gbmv ? gb::banded(matrix, call.bandwidth, call.bandwidth)
                                  : gb::banded(matrix, call.bandwidth);
  if (call.is_packed()) matrix = gb::packed(matrix);
  matrix = make_batch(call.is_transposed && !call.is_symmetric() ? gb::transposed(matrix) : matrix,
                      call.n * call.n);
  const index_t x_length = call.is_rank_update() ? call.n : call.get_input_length();
  const index_t y_length = call.is_rank_update() ? call.get_column_count() : call.get_output_length();
  const auto x = make_batch(gb::vector<T>(buffers[d], x_length), call.n);
  const auto y = make_batch(gb::vector<T>(buffers[d], y_length, 1, call.get_second_offset()), call.n);
  switch (call.routine) {
    case gemv: gb::gemv(q, 1, matrix, x, 0, y); break;
    case gbmv: gb::gbmv(q, 1, matrix, x, 0, y); break;
    case symv: gb::hemv(q, 1, matrix, x, 0, y); break;
    case sbmv: gb::hbmv(q, 1, matrix, x, 0, y); break;
    case spmv: gb::hpmv(q, 1, matrix, x, 0, y); break;
    case trmv: gb::trmv(q, matrix, x); break;
    case tbmv: gb::tbmv(q, matrix, x); break;
    case tpmv: gb::tpmv(q, matrix, x); break;
    case trsv: gb::trsv(q, matrix, x); break;
    case tbsv: gb::tbsv(q, matrix, x); break;
    case tpsv: gb::tpsv(q, matrix, x); break;
    case ger: gb::gerc(q, case_alpha, x, y, matrix); break;
    case syr: gb::her(q, case_alpha, x, matrix); break;
    case spr: gb::hpr(q, case_alpha, x, matrix); break;
    case syr2: gb::her2(q, case_alpha, x, y, matrix); break;
    default: gb::hpr2(q, case_alpha, x, y, matrix);
  }
}

template <class T>
void run_cg_iteration(const gb::queue& q, const bc::buffer* buffers, index_t n, index_t iteration) {
  const auto vectors = gb::col_major<T>(buffers[d], n, 4);
  const auto p = vectors.col(0), r = vectors.col(1), x = vectors.col(2), ap = vectors.col(3);
  const auto make_scalar = [&](index_t i) {
    return gb::scalar<gb::scalar_t<T>>(buffers[d], 4 * n * sizeof(T) / sizeof(gb::scalar_t<T>) + i);
  };
  const auto rr = make_scalar(iteration % 2), next_rr = make_scalar(1 - iteration % 2),
             curvature = make_scalar(2);
  gb::gemv(q, 1, gb::col_major<T>(buffers[a], n, n), p, 0, ap);
  gb::dotc(q, p, ap, curvature);
  gb::axpy(q, rr / curvature, p, x);
  gb::axpy(q, -rr / curvature, ap, r);
  gb::dotc(q, r, r, next_rr);
  gb::axpby(q, 1, r, next_rr / rr, p);
}

}  // namespace

void gpublas_backend::run_case(const vector_case& call) {
  detail::visit_type(call.type, [&](auto zero) {
    using T = decltype(zero);
    if (call.routine == cg) return run_cg_iteration<T>(q_, buffers_, call.n, cg_iteration_++);
    call.is_level1() ? run_level1<T>(q_, buffers_, call) : run_level2<T>(q_, buffers_, call);
  });
}

}  // namespace bench
