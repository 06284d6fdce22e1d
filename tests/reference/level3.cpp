#include "level3.hpp"

#include <gpublas/level3.hpp>

namespace detail = gpublas::detail;
using gb::structure;

namespace test {
namespace {

bool is_in_place(const level3_call& call) {
  return call.routine == level3_routine::trmm || call.routine == level3_routine::trsm;
}
bool is_hermitian_update(const level3_call& call) {
  return call.c.structure == structure::hermitian && call.routine != level3_routine::gemmt;
}

precision get_coefficient_type(const level3_call& call, bool is_real) {
  if (!is_real || !detail::is_complex(call.type)) return call.type;
  return detail::is_double(call.type) ? precision::float64 : precision::float32;
}

// Operands that must not be read are NaN, and the triangle of a solve keeps the solution finite.
level3_call add_generators(level3_call call) {
  if (call.routine == level3_routine::trsm && !call.a.generator)
    call.a.generator = make_triangle_generator(call.a.m, call.seed);
  if (call.alpha == wide_complex(0)) call.a.generator = call.b.generator = generate_nan;
  if ((is_in_place(call) ? call.alpha : call.beta) == wide_complex(0)) call.c.generator = generate_nan;
  return call;
}

}  // namespace

level3_call make_level3_call(precision type, level3_routine routine, index_t order, index_t other_size,
                             unsigned seed, index_t batch_count) {
  order = clamp_size_for_oclgrind(order, routine == level3_routine::trsm ? 72 : 40),
  other_size = clamp_size_for_oclgrind(other_size, 16), batch_count = clamp_size_for_oclgrind(batch_count, 8);
  std::mt19937 random(seed);
  level3_call call{type, routine, pick_random(random, gb::left, gb::right)};
  call.seed = seed;
  const bool is_aligned = order % 8 == 0 && other_size % 8 == 0;
  const structure symmetry = pick_random(random, structure::symmetric, structure::hermitian);
  const index_t rows = call.side == gb::left ? order : other_size,
                cols = call.side == gb::left ? other_size : order;
  if (routine == level3_routine::symm || is_in_place(call)) {
    call.a = make_random_matrix_spec(random, order, order, is_aligned,
                                     is_in_place(call) ? structure::triangular : symmetry);
    if (!is_in_place(call)) call.b = make_random_matrix_spec(random, rows, cols, is_aligned);
    call.c = make_random_matrix_spec(random, rows, cols, is_aligned);
  } else {
    call.a = make_random_matrix_spec(random, order, other_size, is_aligned);
    if (routine == level3_routine::syr2k)
      call.b = make_random_matrix_spec(random, order, other_size, is_aligned);
    if (routine == level3_routine::gemmt)
      call.b = make_random_matrix_spec(random, other_size, order, is_aligned);
    call.c = make_random_matrix_spec(
        random, order, order, is_aligned,
        routine == level3_routine::gemmt ? pick_random(random, symmetry, structure::triangular) : symmetry);
    call.c.diagonal = gb::non_unit;
  }
  call.c.batch_count = batch_count;
  for (matrix_spec* input : {&call.a, &call.b})
    input->batch_count = pick_random(random, batch_count, batch_count, 0);
  call.alpha = {1.5, -0.5};
  call.beta = pick_random(random, wide_complex(0), wide_complex(-0.75, 0.25));
  return call;
}

level3_call make_random_level3_call(precision type, unsigned seed, index_t block_size, index_t max_size) {
  std::mt19937 random(seed);
  const bool is_aligned = random() % 3 == 0;
  const auto draw_size = [&] {
    const index_t uniform_size = static_cast<index_t>(random()) % pick_random(random, max_size, 3, 20);
    const index_t boundary_size =
        (1 + static_cast<index_t>(random()) % (max_size / block_size)) * block_size +
        pick_random(random, -1, 0, 1);
    const index_t sample = pick_random(random, uniform_size, uniform_size, boundary_size);
    return is_aligned ? sample / 8 * 8 : sample;
  };
  const index_t order = draw_size(), other_size = draw_size();
  level3_call call =
      make_level3_call(type, level3_routines[seed % std::size(level3_routines)], order, other_size, seed,
                       order * other_size > 5000 || order > 100 ? 0 : pick_random(random, 0, 3));
  call.alpha = pick_scalar(random), call.beta = pick_scalar(random);
  call.alpha_source = pick_scalar_source(random), call.beta_source = pick_scalar_source(random);
  return call;
}

level3_fixture::level3_fixture(gb::queue q, level3_call call)
    : q_(std::move(q)),
      call_(add_generators(std::move(call))),
      random_(call_.seed),
      alpha_(q_,
             get_coefficient_type(call_, is_hermitian_update(call_) && call_.routine == level3_routine::syrk),
             call_.alpha, call_.alpha_source),
      beta_(q_, get_coefficient_type(call_, is_hermitian_update(call_)), call_.beta, call_.beta_source),
      a_(q_, call_.type, call_.a, false, random_),
      b_(q_, call_.type, call_.b, false, random_),
      output_(q_, call_.type, call_.c, true, random_) {
  if (call_.routine != level3_routine::trsm) compute_expected();
}

template <class T>
bc::event level3_fixture::enqueue() const {
  // A 16-bit device scalar is real already.
  using Real = std::conditional_t<sizeof(T) == 2, T, gb::real_t<T>>;
  const auto a = a_.make_view<T>(), b = b_.make_view<T>(), c = output_.make_view<T>();
  const bool is_hermitian =
      (call_.routine == level3_routine::symm ? call_.a : call_.c).structure == structure::hermitian;
  switch (call_.routine) {
    case level3_routine::symm:
      return (is_hermitian ? gb::hemm<T> : gb::symm<T>)(q_, call_.side, alpha_.get<T>(), a, b, beta_.get<T>(),
                                                        c, {});
    case level3_routine::syrk:
      if (is_hermitian) return gb::herk(q_, alpha_.get<Real>(), a, beta_.get<Real>(), c);
      return gb::syrk(q_, alpha_.get<T>(), a, beta_.get<T>(), c);
    case level3_routine::syr2k:
      if (is_hermitian) return gb::her2k(q_, alpha_.get<T>(), a, b, beta_.get<Real>(), c);
      return gb::syr2k(q_, alpha_.get<T>(), a, b, beta_.get<T>(), c);
    case level3_routine::gemmt: return gb::gemmt(q_, alpha_.get<T>(), a, b, beta_.get<T>(), c);
    case level3_routine::trmm: return gb::trmm(q_, call_.side, alpha_.get<T>(), a, c);
    default: return gb::trsm(q_, call_.side, alpha_.get<T>(), a, c);
  }
}

void level3_fixture::compute_expected() {
  const bool is_hermitian = call_.c.structure == structure::hermitian,
             has_side = call_.routine == level3_routine::symm || is_in_place(call_);
  const wide_complex alpha = alpha_.get_value(), beta = is_in_place(call_) ? 0 : beta_.get_value();
  const index_t entry_count = std::max<index_t>(call_.c.batch_count, 1),
                entry_size = output_.values.size() / entry_count;
  for (index_t entry = 0; entry < entry_count; ++entry) {
    const full_matrix a = a_.get_input(entry), initial_c = output_.get_input(entry),
                      b = is_in_place(call_)                      ? initial_c
                          : call_.routine == level3_routine::syrk ? a
                                                                  : b_.get_input(entry);
    const full_matrix a_transposed = a.make_transpose(is_hermitian),
                      b_transposed = b.make_transpose(is_hermitian);
    const bool has_no_terms = a.cols == 0 || alpha == wide_complex(0);
    // As in Netlib, a call that returns early does not even clear the imaginary parts of a Hermitian
    // diagonal.
    const bool returns_early = (a.cols == 0 || (has_no_terms && call_.alpha_source == scalar_source::host)) &&
                               beta == wide_complex(1) && call_.beta_source == scalar_source::host;
    for (index_t index = entry * entry_size; index < (entry + 1) * entry_size; ++index) {
      const index_t i = output_.coordinates[index].i, j = output_.coordinates[index].j;
      reference_value& element = expected_.emplace_back();
      if (!has_no_terms)
        element.add_scaled(
            alpha, has_side && call_.side == gb::right
                       ? b.compute_product_element(a, i, j)
                       : a.compute_product_element(
                             has_side || call_.routine == level3_routine::gemmt ? b : b_transposed, i, j));
      if (!has_no_terms && call_.routine == level3_routine::syr2k)
        element.add_scaled(is_hermitian ? std::conj(alpha) : alpha,
                           b.compute_product_element(a_transposed, i, j));
      element.add_scaled(beta,
                         reference_value::from_value(returns_early ? output_.values[index]
                                                                   : initial_c.at(i, j).value.value_or(0)));
      if (is_hermitian && i == j && !returns_early) element = {element.value.real(), element.scale.real()};
    }
  }
}

// A backward stable solve leaves a residual of a few rounding errors of |A| |X|.
std::string level3_fixture::verify_solution() const {
  const auto order = static_cast<long double>(call_.a.m);
  const long double rounding_count = detail::is_16_bit(call_.type) ? 3 : 6 + std::sqrt(order);
  for (index_t entry = 0; entry < std::max<index_t>(call_.c.batch_count, 1); ++entry) {
    const full_matrix a = a_.get_input(entry), b = output_.get_input(entry), x = output_.get_result(entry);
    for (index_t index = 0; index < b.rows * b.cols; ++index) {
      const index_t i = index / b.cols, j = index % b.cols;
      const bool is_alpha_zero = alpha_.get_value() == wide_complex(0);
      const wide_complex rhs = is_alpha_zero ? 0 : alpha_.get_value() * b.at(i, j).value.value_or(NAN);
      const reference_value product = is_alpha_zero ? reference_value{x.at(i, j).value.value_or(NAN)}
                                      : call_.side == gb::left ? a.compute_product_element(x, i, j)
                                                               : x.compute_product_element(a, i, j);
      bool has_non_finite_rhs = false;
      for (index_t k_index = 0; k_index < a.rows && !is_finite(product.value); ++k_index)
        has_non_finite_rhs =
            has_non_finite_rhs ||
            !is_finite((call_.side == gb::left ? b.at(k_index, j) : b.at(i, k_index)).value.value_or(0));
      if (!is_residual_within_bound(product, rhs, call_.type, rounding_count,
                                    has_non_finite_rhs && !is_alpha_zero))
        return format_text("(", i, ", ", j, ") of entry ", entry, ": the product is ", product.value,
                           " instead of ", rhs);
    }
  }
  return output_.values.are_sentinels_intact() ? "" : "a sentinel was overwritten";
}

std::string level3_fixture::run() {
  output_.values.restore(q_);
  output_.values.download(
      q_, detail::visit_type(call_.type, [&](auto zero) { return enqueue<decltype(zero)>(); }));
  const long double truncation_error =
      q_.math() == gb::math::tf32 && call_.type == precision::float32 ? 0x1p-9L : 0;
  std::string failure =
      call_.routine == level3_routine::trsm
          ? verify_solution()
          : output_.values.compare(
                expected_, {call_.a.get_col_count() * (call_.routine == level3_routine::syr2k ? 2 : 1),
                            truncation_error});
  if (failure.empty()) return failure;
  return format_text("routine ", static_cast<int>(call_.routine), " with A ", call_.a.get_row_count(), " x ",
                     call_.a.get_col_count(), " and C ", call_.c.get_row_count(), " x ",
                     call_.c.get_col_count(), ": ", failure);
}

}  // namespace test
