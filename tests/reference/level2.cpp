#include "level2.hpp"

#include <gpublas/level2.hpp>

namespace detail = gpublas::detail;
using gb::storage;
using gb::structure;

namespace test {
namespace {

// Operands that must not be read are NaN, and the triangle of a solve keeps the solution finite.
matrix_spec add_generators(level2_call call) {
  if (call.operation == level2_operation::product && call.alpha == wide_complex(0))
    call.generator = generate_nan;
  if (call.operation == level2_operation::solve && !call.generator)
    call.generator = make_triangle_generator(call.n, call.seed);
  return call;
}

// A x for each batch entry. get_x returns the element of x at an index.
std::vector<reference_value> compute_matrix_vector_product(
    const level2_call& call, const stored_matrix& a, const std::function<wide_complex(index_t)>& get_x) {
  const index_t rows = call.get_row_count(), cols = call.get_col_count();
  std::vector<reference_value> sums(rows * std::max<index_t>(call.batch_count, 1));
  const bool is_real = !detail::is_complex(call.type), is_hermitian = call.structure == structure::hermitian;
  for (index_t index = 0; index < a.values.size(); ++index) {
    const auto [entry, i, j] = a.coordinates[index];
    sums[entry * rows + i].add(a.values[index], reference_value::from_value(get_x(entry * cols + j)),
                               is_real || (is_hermitian && i == j));
    if (call.is_symmetric_or_hermitian() && i != j)
      sums[entry * rows + j].add(is_hermitian ? std::conj(a.values[index]) : a.values[index],
                                 reference_value::from_value(get_x(entry * cols + i)), is_real);
  }
  for (size_t i = 0; i < sums.size() && call.diagonal == gb::unit; ++i)
    sums[i].add(1, reference_value::from_value(get_x(i)), true);
  return sums;
}

template <class T>
void call_named_routine(const gb::queue& q, const level2_call& call, const gb::matrix_view<T>& a,
                        const gb::vector_view<T>& x, const gb::vector_view<T>& y,
                        const test_coefficient& alpha, const test_coefficient& beta) {
  const bool is_band = call.storage == storage::band, is_packed = call.storage == storage::packed;
  const bool is_hermitian = call.structure == structure::hermitian,
             is_symmetric = call.structure == structure::symmetric;
  const auto select_by_storage = [&](auto dense_routine, auto band_routine, auto packed_routine) {
    return is_band ? band_routine : is_packed ? packed_routine : dense_routine;
  };
  switch (call.operation) {
    case level2_operation::product: {
      const auto routine = is_hermitian   ? select_by_storage(gb::hemv<T>, gb::hbmv<T>, gb::hpmv<T>)
                           : is_symmetric ? select_by_storage(gb::symv<T>, gb::sbmv<T>, gb::spmv<T>)
                                          : select_by_storage(gb::gemv<T>, gb::gbmv<T>, gb::gemv<T>);
      routine(q, alpha.get<T>(), a, x, beta.get<T>(), y, {});
      break;
    }
    case level2_operation::in_place_product:
      select_by_storage(gb::trmv<T>, gb::tbmv<T>, gb::tpmv<T>)(q, a, x, {});
      break;
    case level2_operation::solve:
      select_by_storage(gb::trsv<T>, gb::tbsv<T>, gb::tpsv<T>)(q, a, x, {});
      break;
    case level2_operation::rank_1:
      if (is_hermitian) (is_packed ? gb::hpr<T> : gb::her<T>)(q, alpha.get<gb::real_t<T>>(), x, a, {});
      if (is_symmetric) (is_packed ? gb::spr<T> : gb::syr<T>)(q, alpha.get<T>(), x, a, {});
      if (!call.is_symmetric_or_hermitian())
        (call.seed % 2 == 0   ? gb::gerc<T>
         : call.seed % 4 == 1 ? gb::geru<T>
                              : gb::ger<T>)(q, alpha.get<T>(), x, y, a, {});
      break;
    case level2_operation::rank_2:
      (is_hermitian ? (is_packed ? gb::hpr2<T> : gb::her2<T>) : (is_packed ? gb::spr2<T> : gb::syr2<T>))(
          q, alpha.get<T>(), x, y, a, {});
  }
}

std::vector<reference_value> compute_rank_update(const level2_call& call, const stored_matrix& a,
                                                 const device_array& x, const device_array& y,
                                                 wide_complex alpha, index_t rows, index_t cols) {
  const bool is_hermitian = call.structure == structure::hermitian,
             conjugate = is_hermitian || (!call.is_symmetric_or_hermitian() && call.seed % 2 == 0);
  std::vector<reference_value> expected(a.values.size());
  for (index_t index = 0; index < a.values.size(); ++index) {
    const auto [entry, i, j] = a.coordinates[index];
    const auto add_term = [&](wide_complex factor, const device_array& left, const device_array& right) {
      reference_value term;
      term.add(left[entry * rows + i],
               reference_value::from_value(conjugate ? std::conj(right[entry * cols + j])
                                                     : right[entry * cols + j]),
               false);
      expected[index].add_scaled(factor, term);
    };
    expected[index] = reference_value::from_value(a.values[index]);
    add_term(alpha, x,
             call.operation == level2_operation::rank_1 && call.is_symmetric_or_hermitian() ? x : y);
    if (call.operation == level2_operation::rank_2) add_term(is_hermitian ? std::conj(alpha) : alpha, y, x);
    if (is_hermitian && i == j && alpha != wide_complex(0))
      expected[index] = {expected[index].value.real(), expected[index].scale.real()};
  }
  return expected;
}

// A backward stable solve leaves a residual of a few rounding errors of |A| |x|.
std::string verify_solution(const level2_call& call, const stored_matrix& a, const device_array& x) {
  const std::vector<reference_value> products =
      compute_matrix_vector_product(call, a, [&](index_t i) { return x.get_result(i); });
  const long double rounding_count =
      detail::is_16_bit(call.type) ? 2.5L : 6 + std::sqrt(static_cast<long double>(call.n));
  bool has_non_finite_rhs = false;
  for (index_t i = 0; i < call.n; ++i) has_non_finite_rhs = has_non_finite_rhs || !is_finite(x[i]);
  for (index_t i = 0; i < call.n; ++i)
    if (!is_residual_within_bound(products[i], x[i], call.type, rounding_count, has_non_finite_rhs))
      return format_text("row ", i, ": the product is ", products[i].value, " instead of ", x[i]);
  return x.are_sentinels_intact() ? "" : "a sentinel was overwritten";
}

}  // namespace

level2_call make_random_level2_call(precision type, unsigned seed, index_t max_size) {
  std::mt19937 random(seed);
  const bool is_aligned = pick_random(random, false, true);
  const auto draw_size = [&] {
    const index_t sample =
        static_cast<index_t>(random()) % pick_random(random, max_size, max_size, 3, 20, 70);
    return is_aligned ? sample / 8 * 8 : sample;
  };
  const level2_operation operation = pick_random(random, level2_operation::product, level2_operation::product,
                                                 level2_operation::in_place_product, level2_operation::solve,
                                                 level2_operation::rank_1, level2_operation::rank_2);
  level2_call call{{draw_size(), draw_size()}, type, operation};
  call.seed = seed;
  call.structure =
      pick_random(random, structure::symmetric, structure::hermitian,
                  call.operation == level2_operation::rank_2 ? structure::hermitian : structure::general,
                  call.operation == level2_operation::rank_2 ? structure::symmetric : structure::general);
  const bool is_in_place =
      call.operation == level2_operation::in_place_product || call.operation == level2_operation::solve;
  if (is_in_place || (call.operation == level2_operation::product && random() % 8 == 0))
    call.structure = structure::triangular;
  if (call.structure == structure::triangular) call.diagonal = pick_random(random, gb::unit, gb::non_unit);
  if (call.structure != structure::general) call.n = call.m;
  call.storage = pick_random(random, storage::dense, storage::band,
                             call.structure == structure::general ? storage::dense : storage::packed);
  call.triangle = pick_random(random, gb::upper, gb::lower);
  call.lower_bandwidth = draw_size(), call.upper_bandwidth = draw_size();
  for (bool* flag : {&call.is_row_major, &call.is_transposed, &call.is_conjugated})
    *flag = pick_random(random, false, true);
  call.padding = pick_random(random, 0, is_aligned ? 8 : 3),
  call.offset = pick_random(random, 0, is_aligned ? 16 : 1);
  call.batch_count = is_in_place || call.m * call.n > 10000 ? 0 : pick_random(random, 0, 0, 3, 4);
  call.x = make_random_vector_spec(random, is_in_place),
  call.y = make_random_vector_spec(random, call.operation == level2_operation::product);
  call.alpha = pick_scalar(random), call.beta = pick_scalar(random);
  call.alpha_source = pick_scalar_source(random), call.beta_source = pick_scalar_source(random);
  return call;
}

std::string run_level2(const gb::queue& q, level2_call call) {
  std::mt19937 random(call.seed);
  const index_t rows = call.get_row_count(), cols = call.get_col_count();
  const bool is_product = call.operation == level2_operation::product,
             is_in_place = call.operation == level2_operation::in_place_product ||
                           call.operation == level2_operation::solve;
  const bool has_real_alpha =
      call.operation == level2_operation::rank_1 && call.structure == structure::hermitian;
  const test_coefficient alpha(q,
                               !has_real_alpha                ? call.type
                               : detail::is_double(call.type) ? precision::float64
                                                              : precision::float32,
                               call.alpha, call.alpha_source);
  const test_coefficient beta(q, call.type, call.beta, call.beta_source);
  if (is_product && call.beta == wide_complex(0)) call.y.generator = generate_nan;
  stored_matrix a(q, call.type, add_generators(call), call.operation >= level2_operation::rank_1, random);
  stored_vector x(q, call.type, is_product ? cols : rows, call.batch_count, call.x, is_in_place, random);
  stored_vector y(q, call.type, is_product ? rows : cols, call.batch_count, call.y, is_product, random);
  detail::visit_type(call.type, [&](auto zero) {
    using T = decltype(zero);
    call_named_routine(q, call, a.make_view<T>(), x.make_view<T>(), y.make_view<T>(), alpha, beta);
  });

  device_array& output = is_product ? y : is_in_place ? x : a.values;
  output.download(q);
  std::string failure;
  if (call.operation == level2_operation::solve) {
    failure = verify_solution(call, a, x);
  } else if (is_product || is_in_place) {
    const std::vector<reference_value> sums =
        compute_matrix_vector_product(call, a, [&](index_t i) { return x[i]; });
    std::vector<reference_value> expected(sums.size());
    for (size_t i = 0; i < sums.size(); ++i) {
      expected[i].add_scaled(is_product ? alpha.get_value() : 1, sums[i]);
      if (is_product) expected[i].add_scaled(beta.get_value(), reference_value::from_value(y[i]));
    }
    failure = output.compare(expected, {cols});
  } else {
    failure = output.compare(compute_rank_update(call, a, x, y, alpha.get_value(), rows, cols), {2});
  }
  if (failure.empty()) return failure;
  return format_text("operation ", static_cast<int>(call.operation), " on ", rows, " x ", cols,
                     ", structure ", static_cast<int>(call.structure), ", storage ",
                     static_cast<int>(call.storage), ": ", failure);
}

}  // namespace test
