#include "lapack.hpp"

#include "../support/checks.hpp"

namespace detail = gpublas::detail;
using gb::structure;

namespace test {
namespace {

// Compares the leading `rows` x `cols` block of the product of `left` and `right` with `expected`.
// `relative_error` is relative to the magnitudes of the terms.
std::string verify_residual(const full_matrix& left, const full_matrix& right, const full_matrix& expected,
                            index_t rows, index_t cols, long double relative_error) {
  for (index_t index = 0; index < rows * cols; ++index) {
    const reference_value product = left.compute_product_element(right, index / cols, index % cols);
    const wide_complex expected_element = expected.get_term(index / cols, index % cols).value;
    if (!(std::abs(product.value - expected_element) <=
          relative_error * (std::abs(product.scale) + 0x1p-12L)))
      return format_text("(", index / cols, ", ", index % cols, "): the product is ", product.value,
                         " instead of ", expected_element);
  }
  return "";
}

using wide_matrix = std::vector<std::vector<wide_complex>>;

wide_complex draw_element(precision type, std::mt19937& random) {
  std::uniform_real_distribution<double> uniform(-1, 1);
  return {uniform(random), detail::is_complex(type) ? uniform(random) : 0};
}

// A = H A H for a random Householder reflection H, which keeps the eigenvalues.
void apply_random_reflection(wide_matrix& a, precision type, std::mt19937& random) {
  std::vector<wide_complex> direction(a.size());
  long double squared_norm = 0;
  for (wide_complex& value : direction) squared_norm += std::norm(value = draw_element(type, random));
  for (int side = 0; side < 2; ++side) {  // each pass replaces A with the adjoint of A H
    wide_matrix adjoint = a;
    for (size_t i = 0; i < a.size(); ++i) {
      wide_complex projection = 0;
      for (size_t j = 0; j < a.size(); ++j) projection += a[i][j] * direction[j];
      for (size_t j = 0; j < a.size(); ++j)
        adjoint[j][i] = std::conj(a[i][j] - 2 / squared_norm * projection * std::conj(direction[j]));
    }
    a = std::move(adjoint);
  }
}

wide_matrix make_definite_matrix(const cholesky_batch_case& call, std::mt19937& random) {
  const index_t order = call.order;
  wide_matrix a(order, std::vector<wide_complex>(order));
  if (call.data == cholesky_data::ill_conditioned) {
    const long double min_eigenvalue =
        std::min(1.0L, 8 * std::sqrt(order + 1.0L) * get_unit_roundoff(call.type));
    for (index_t i = 0; i < order; ++i)
      a[i][i] = i % 3 == 0 ? 1 : std::pow(min_eigenvalue, (i + 1.0L) / order);
    for (int i = 0; i < 12; ++i) apply_random_reflection(a, call.type, random);
    return a;
  }
  const int max_exponent = call.data != cholesky_data::badly_scaled ? 0
                           : call.type == precision::half           ? 2
                           : detail::is_double(call.type)           ? 450
                                                                    : 45;
  std::vector<long double> scales(order);
  for (long double& scale : scales)
    scale = std::ldexp(1.0L, std::uniform_int_distribution(-max_exponent, max_exponent)(random));
  for (index_t i = 0; i < order; ++i)
    for (index_t j = 0; j <= i; ++j) {
      const wide_complex value = draw_element(call.type, random);
      a[i][j] = scales[i] * scales[j] * (i == j ? 3 + 2.5L * std::sqrt(order) + value.real() : value);
      a[j][i] = std::conj(a[i][j]);
    }
  return a;
}

// Checks |A - L L^H| <= relative_error d d^T in the leading `order` rows, where d is the root of A's
// diagonal.
std::string verify_factor(const full_matrix& a, const full_matrix& factor, index_t order,
                          long double relative_error) {
  for (index_t i = 0; i < order; ++i) {
    if (!(factor.at(i, i).value.value_or(0).real() > 0))
      return format_text("diagonal element ", i, " is not positive");
    for (index_t j = 0; j <= i; ++j) {
      wide_complex residual = a.get_term(i, j).value;
      for (index_t k = 0; k <= j; ++k)
        residual -= factor.at(i, k).value.value_or(0) * std::conj(factor.at(j, k).value.value_or(0));
      const long double bound =
          relative_error * std::sqrt(a.get_term(i, i).value.real() * a.get_term(j, j).value.real());
      if (!(std::abs(residual) <= bound))
        return format_text("(", i, ", ", j, "): the residual is ", residual, ", and its bound ", bound);
    }
  }
  return "";
}

// Checks |B - A X| <= relative_error d d^T |X|.
std::string verify_solution(const full_matrix& a, const full_matrix& x, const full_matrix& b,
                            long double relative_error) {
  const auto get_root = [&](index_t i) { return std::sqrt(a.get_term(i, i).value.real()); };
  for (index_t col = 0; col < x.cols; ++col) {
    long double scaled_norm = 0;
    for (index_t i = 0; i < x.rows; ++i) scaled_norm += get_root(i) * std::abs(x.get_term(i, col).value);
    for (index_t i = 0; i < x.rows; ++i) {
      const wide_complex residual = b.get_term(i, col).value - a.compute_product_element(x, i, col).value;
      if (!(std::abs(residual) <= relative_error * get_root(i) * scaled_norm))
        return format_text("(", i, ", ", col, "): the residual of the solution is ", residual);
    }
  }
  return "";
}

}  // namespace

std::string run_cholesky(const gb::queue& q, precision type, index_t order, unsigned seed,
                         index_t failing_pivot) {
  order = clamp_size_for_oclgrind(order, 80),
  failing_pivot = std::min(clamp_size_for_oclgrind(failing_pivot, 80), order);
  std::mt19937 random(seed);
  matrix_spec spec = make_random_matrix_spec(random, order, order, order % 8 == 0, structure::hermitian);
  // The off-diagonal part has a norm below 2 sqrt(order).
  spec.generator = [&](index_t i, index_t j) -> std::optional<wide_complex> {
    if (i != j) return {};
    return wide_complex(
        i + 1 == failing_pivot ? (seed % 2 == 0 ? -1 : NAN) : 2 + 3 * std::sqrt(order) + i % 3, NAN);
  };
  stored_matrix a(q, type, spec, true, random);
  stored_matrix b(q, type, make_random_matrix_spec(random, order, pick_random(random, 1, 9), false), true,
                  random);
  const bc::buffer info_buffer = upload<index_t>({777, 777}, q);
  index_t info = -1;
  detail::visit_type(type, [&](auto zero) {
    using T = decltype(zero);
    if (seed % 3 == 0) {
      info = gb::potrf(q, a.make_view<T>());
    } else {
      gb::potrf(q, a.make_view<T>(), gb::scalar<index_t>(info_buffer, 1));
      info = download<index_t>(info_buffer, q)[1];
    }
    gb::potrs(q, a.make_view<T>(), b.make_view<T>());
  });
  a.values.download(q);
  b.values.download(q);
  if (info != failing_pivot) return format_text("info is ", info, " instead of ", failing_pivot);
  if (!a.values.are_sentinels_intact() || !b.values.are_sentinels_intact())
    return "a sentinel was overwritten";

  // The stored triangle and its adjoint hold L and L^H. This keeps L.
  full_matrix factor = a.get_result();
  for (index_t index = 0; index < order * order; ++index)
    if (index % order > index / order) factor.elements[index] = {};
  const long double relative_error =
      (detail::is_16_bit(type) ? 6 : 8 + std::sqrt(order)) * get_unit_roundoff(type);
  const index_t factored_order = failing_pivot == 0 ? order : failing_pivot - 1;
  std::string failure = verify_residual(factor, factor.make_transpose(true), a.get_input(), factored_order,
                                        factored_order, relative_error);
  if (!failure.empty() || failing_pivot > 0) return failure;
  return verify_residual(a.get_input(), b.get_result(), b.get_input(), order, b.get_input().cols,
                         3 * relative_error);
}

std::string run_cholesky_batch(const gb::queue& q, cholesky_batch_case call) {
  const index_t order = call.order = clamp_size_for_oclgrind(call.order, 72),
                entry_count = std::max<index_t>(call.batch_count, 1);
  std::mt19937 random(call.seed);
  std::vector<wide_matrix> inputs;
  std::vector<index_t> expected_infos(entry_count);
  for (index_t entry = 0; entry < entry_count; ++entry) {
    wide_matrix& input = inputs.emplace_back(make_definite_matrix(call, random));
    if (call.data != cholesky_data::indefinite || entry % 3 == 2 || order == 0) continue;
    // The later failure must not replace the first.
    const index_t pivot = std::uniform_int_distribution<index_t>(0, order - 1)(random);
    input[order - 1][order - 1] = -1;
    input[pivot][pivot] = pick_random(random, 0.0, -1.0, NAN);
    expected_infos[entry] = pivot + 1;
  }
  const auto make_spec = [&](index_t col_count, structure kind) {
    matrix_spec spec = make_random_matrix_spec(random, order, col_count, order % 8 == 0, kind);
    spec.batch_count = call.batch_count;
    spec.batching = pick_random(random, batch_layout::strided, batch_layout::shuffled_offsets);
    return spec;
  };
  matrix_spec spec = make_spec(order, structure::hermitian);
  spec.generator = [&, index = index_t{0}](index_t i, index_t j) mutable {
    const wide_complex value = inputs[index++ / (order * (order + 1) / 2)][i][j];
    return i == j ? wide_complex(value.real(), NAN) : value;
  };
  stored_matrix a(q, call.type, spec, true, random);
  stored_matrix b(q, call.type, make_spec(pick_random(random, 1, 3), structure::general), true, random);
  const index_t increment = pick_random(random, 1, 2, -1);
  std::vector<index_t> expected_buffer(2 * entry_count + 2, 777);
  const bc::buffer infos = upload(expected_buffer, q);
  for (index_t entry = 0; entry < entry_count; ++entry)
    expected_buffer[increment < 0 ? entry_count - entry : 1 + entry * increment] = expected_infos[entry];

  detail::visit_type(call.type, [&](auto zero) {
    using T = decltype(zero);
    gb::potrf(q, a.make_view<T>(), gb::vector<index_t>(infos, entry_count, increment, 1));
    if (call.runs_potrs) gb::potrs(q, a.make_view<T>(), b.make_view<T>());
  });
  a.values.download(q);
  b.values.download(q);
  const std::vector<index_t> actual_buffer = download<index_t>(infos, q);
  if (const auto [actual, expected] = std::ranges::mismatch(actual_buffer, expected_buffer);
      actual != actual_buffer.end())
    return format_text("element ", actual - actual_buffer.begin(), " of the info buffer is ", *actual,
                       " instead of ", *expected);
  if (!a.values.are_sentinels_intact() || !b.values.are_sentinels_intact())
    return "a sentinel was overwritten";

  const long double relative_error =
      (detail::is_16_bit(call.type) ? 3 : 6 + std::sqrt(order)) * get_unit_roundoff(call.type);
  for (index_t entry = 0; entry < entry_count; ++entry) {
    const index_t info = expected_infos[entry];
    const full_matrix input = a.get_input(entry);
    std::string failure =
        verify_factor(input, a.get_result(entry), info == 0 ? order : info - 1, relative_error);
    if (failure.empty() && info == 0 && call.runs_potrs)
      failure = verify_solution(input, b.get_result(entry), b.get_input(entry), 2 * relative_error);
    if (!failure.empty()) return format_text("entry ", entry, ": ", failure);
  }
  return "";
}

}  // namespace test
