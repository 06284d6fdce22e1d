#include "qr.hpp"

#include <algorithm>

#include "../support/checks.hpp"

namespace detail = gpublas::detail;

namespace test {
namespace {

using wide_vector = std::vector<wide_complex>;
using column_list = std::vector<wide_vector>;

template <class Visitor>
void visit_qr_type(precision type, Visitor&& visit) {
  detail::visit_type(type, [&]<class T>(T zero) {
    if constexpr (sizeof(T) > 2) visit(zero);
  });
}

int get_max_exponent(precision type) { return detail::is_double(type) ? 1024 : 128; }

// This is stricter than the 30 `size` rounding errors of `scale` that LAPACK's tests accept.
// A rounding error among subnormals is absolute.
bool is_negligible(long double error, long double scale, precision type, index_t size) {
  const long double min_normal = std::ldexp(1.0L, 2 - get_max_exponent(type));
  return error <= 8 * std::sqrt(size + 1.0L) * get_unit_roundoff(type) * (scale + min_normal * size);
}

long double compute_norm(const wide_vector& x, index_t first = 0) {
  long double sum = 0;
  for (index_t i = first; i < std::ssize(x); ++i)
    sum += x[i].real() * x[i].real() + x[i].imag() * x[i].imag();
  return std::sqrt(sum);
}

long double compute_distance(wide_vector x, const wide_vector& y) {
  std::ranges::transform(x, y, x.begin(), std::minus{});
  return compute_norm(x);
}

wide_complex compute_dot(const wide_vector& x, const wide_vector& y) {
  wide_complex sum = 0;
  for (size_t i = 0; i < x.size(); ++i) sum += std::conj(x[i]) * y[i];
  return sum;
}

void add_multiple(wide_complex factor, const wide_vector& x, wide_vector& y) {
  for (size_t i = 0; i < x.size(); ++i) y[i] += factor * x[i];
}

column_list get_columns(const full_matrix& matrix) {
  column_list columns(matrix.cols, wide_vector(matrix.rows));
  for (index_t i = 0; i < matrix.rows; ++i)
    for (index_t j = 0; j < matrix.cols; ++j) columns[j][i] = matrix.get_term(i, j).value;
  return columns;
}

// The indices of the columns to check, each at the cost of `column_cost` products: all of them in a small
// matrix, and otherwise evenly spaced ones that include the last.
std::vector<index_t> sample_columns(index_t count, index_t column_cost) {
  const index_t step = std::clamp<index_t>(count * column_cost / 1'000'000, 1, count / 3 + 1) | 1;
  std::vector<index_t> indices;
  for (index_t j = count - 1; j >= 0; j -= step) indices.push_back(j);
  return indices;
}

// Q, as its reflectors.
struct reflector_product {
  column_list vectors;
  wide_vector tau;

  reflector_product(column_list factored, wide_vector factors)
      : vectors(std::move(factored)), tau(std::move(factors)) {
    for (size_t j = 0; j < tau.size(); ++j) {
      std::fill_n(vectors[j].begin(), j, 0);
      vectors[j][j] = 1;
    }
  }

  wide_vector multiply(wide_vector x, bool is_adjoint) const {
    for (size_t step = 0; step < tau.size(); ++step) {
      const size_t j = is_adjoint ? step : tau.size() - 1 - step;
      add_multiple(-(is_adjoint ? std::conj(tau[j]) : tau[j]) * compute_dot(vectors[j], x), vectors[j], x);
    }
    return x;
  }
};

// The factor by which `data` scales element (i, j).
long double get_scale(precision type, qr_data data, index_t i, index_t j) {
  const int max_exponent = get_max_exponent(type), span = max_exponent - 12;
  switch (data) {
    case qr_data::scaled_columns: return std::ldexp(1.0L, static_cast<int>(j * 389 % (2 * span + 1)) - span);
    case qr_data::scaled_rows: return std::ldexp(1.0L, static_cast<int>(i * 389 % (2 * span + 1)) - span);
    case qr_data::near_overflow: return std::ldexp(1.0L, span);
    case qr_data::near_underflow: return std::ldexp(1.0L, -span);
    case qr_data::subnormal: return std::ldexp(1.0L, -max_exponent - 4);
    default: return 1;
  }
}

// A uniform value that depends only on the arguments.
wide_complex draw_element(unsigned seed, index_t i, index_t j) {
  std::uint64_t state = (std::uint64_t{seed} << 44) + (static_cast<std::uint64_t>(j) << 24) + i;
  for (int round = 0; round < 3; ++round) state = (state ^ state >> 29) * 0x9E3779B97F4A7C15 + 1;
  return {static_cast<std::int32_t>(state >> 32) * 0x1p-31L,
          static_cast<std::int32_t>(state >> 8) * 0x1p-31L};
}

stored_matrix make_matrix(const gb::queue& q, const qr_case& problem, std::mt19937& random) {
  matrix_spec spec = make_random_matrix_spec(random, problem.rows, problem.cols, problem.seed % 2 == 0);
  if (problem.is_row_major) spec.is_row_major = *problem.is_row_major != spec.is_transposed;
  spec.batch_count = problem.batch_count;
  if (problem.data != qr_data::uniform)
    spec.generator = [problem, seed = static_cast<unsigned>(random())](index_t i, index_t j) -> wide_complex {
      switch (problem.data) {
        case qr_data::ill_conditioned:
          return draw_element(seed, i, 0) + 64 * get_unit_roundoff(problem.type) * draw_element(seed, i, j);
        case qr_data::rank_deficient: return j % 7 == 2 ? 0 : draw_element(seed, i, j % 5);
        case qr_data::constant: return {1, -1};
        default: return draw_element(seed, i, j) * get_scale(problem.type, problem.data, i, j);
      }
    };
  return {q, problem.type, spec, true, random};
}

// A matrix and its tau, after geqrf.
struct factored_matrix {
  factored_matrix(const gb::queue& q, const qr_case& problem)
      : random(problem.seed),
        reflector_count(std::min(problem.rows, problem.cols)),
        a(make_matrix(q, problem, random)),
        tau(q, problem.type, reflector_count, problem.batch_count, make_random_vector_spec(random, true),
            true, random) {
    visit_qr_type(problem.type, [&]<class T>(T) { gb::geqrf(q, a.make_view<T>(), tau.make_view<T>()); });
    a.values.download(q);
    tau.download(q);
  }

  reflector_product get_q(index_t entry, index_t count) const {
    wide_vector factors(count);
    for (index_t j = 0; j < count; ++j) factors[j] = tau.get_result(entry * reflector_count + j);
    return {get_columns(a.get_result(entry)), factors};
  }

  std::mt19937 random;
  index_t reflector_count;
  stored_matrix a;
  stored_vector tau;
};

// Checks that each reflector is unitary, and that Q R is close to A in each column.
std::string verify_factorization(const qr_case& problem, const column_list& a, column_list r,
                                 const reflector_product& q) {
  const precision type = problem.type;
  const index_t rows = problem.rows;
  // The rounding errors of a sum of equal terms have one sign, so they grow with the number of terms.
  const long double growth = problem.data == qr_data::constant ? std::sqrt(rows) : 1;
  for (size_t j = 0; j < q.tau.size(); ++j) {
    const long double defect = std::norm(q.tau[j] * compute_norm(q.vectors[j])) - 2 * q.tau[j].real();
    if (!is_negligible(std::abs(defect), 2 * growth, type, rows))
      return format_text("reflector ", j, " is not unitary: tau is ", q.tau[j], " and the defect is ",
                         defect);
    if (r[j][j].imag() != 0) return format_text("R(", j, ", ", j, ") is not real: ", r[j][j]);
  }
  for (const index_t j : sample_columns(std::ssize(a), rows * std::ssize(q.tau))) {
    std::fill(r[j].begin() + std::min(j + 1, rows), r[j].end(), 0);
    const long double error = compute_distance(q.multiply(r[j], false), a[j]), norm = compute_norm(a[j]);
    if (!is_negligible(error, growth * norm, type, rows))
      return format_text("column ", j, " of Q R - A has the norm ", error, ", and that of A has ", norm);
  }
  return "";
}

// Checks that the columns of `actual` are those of `input` multiplied by Q or Q^H.
std::string verify_product(precision type, const reflector_product& q, bool is_adjoint,
                           const column_list& input, const column_list& actual, index_t rows) {
  for (const index_t j : sample_columns(std::ssize(input), rows * std::ssize(q.tau))) {
    const long double error = compute_distance(q.multiply(input[j], is_adjoint), actual[j]);
    if (!is_negligible(error, compute_norm(input[j]), type, rows))
      return format_text("vector ", j, " of the product is off by ", error);
  }
  return "";
}

// The distance of x from the span of `basis`, by Gram-Schmidt orthogonalization.
long double compute_distance_from_span(column_list basis, wide_vector x) {
  basis.push_back(std::move(x));
  for (size_t i = 0; i + 1 < basis.size(); ++i)
    for (size_t j = i + 1; j < basis.size(); ++j)
      add_multiple(-compute_dot(basis[i], basis[j]) / compute_dot(basis[i], basis[i]), basis[i], basis[j]);
  return compute_norm(basis.back());
}

// `result` is the column of B that held the right-hand side `b`.
std::string verify_solution(const qr_case& problem, const full_matrix& matrix, wide_vector b,
                            const wide_vector& result) {
  const auto [type, rows, cols] = std::tuple(problem.type, problem.rows, problem.cols);
  const column_list a = get_columns(matrix);
  b.resize(rows);
  long double scale = compute_norm(b);
  wide_vector residual = b;
  for (index_t j = 0; j < cols; ++j) {
    add_multiple(-result[j], a[j], residual);
    scale += std::abs(result[j]) * compute_norm(a[j]);
  }
  const long double expected_norm = compute_norm(result, cols), actual_norm = compute_norm(residual);
  if (!is_negligible(std::abs(actual_norm - expected_norm), scale, type, rows))
    return format_text("the residual has the norm ", actual_norm, " instead of ", expected_norm);
  for (index_t j = 0; j < cols; ++j)
    if (!is_negligible(std::abs(compute_dot(a[j], residual)) / compute_norm(a[j]), scale, type, rows))
      return format_text("the residual is not orthogonal to column ", j);
  // The least norm is that of a solution in the row space. The distance grows with the condition number.
  if (rows < cols && problem.data != qr_data::ill_conditioned) {
    const long double distance = compute_distance_from_span(get_columns(matrix.make_transpose(true)), result),
                      condition = 2.0L * cols / (cols - rows);
    if (!is_negligible(distance, condition * compute_norm(result), type, cols))
      return format_text("the solution is ", distance, " away from the row space");
  }
  return "";
}

}  // namespace

std::string run_geqrf(const gb::queue& q, const qr_case& problem) {
  const factored_matrix factored(q, problem);
  if (!factored.a.values.are_sentinels_intact() || !factored.tau.are_sentinels_intact())
    return "a sentinel was overwritten";
  for (index_t entry = 0; entry < std::max<index_t>(problem.batch_count, 1); ++entry) {
    const std::string failure = verify_factorization(problem, get_columns(factored.a.get_input(entry)),
                                                     get_columns(factored.a.get_result(entry)),
                                                     factored.get_q(entry, factored.reflector_count));
    if (!failure.empty()) return format_text("entry ", entry, ": ", failure);
  }
  return "";
}

std::string run_ormqr(const gb::queue& q, const qr_case& problem, gb::side q_side,
                      gb::transposition operation, index_t other_size) {
  factored_matrix factored(q, problem);
  const bool is_left = q_side == gb::left;
  stored_matrix c = make_matrix(
      q,
      {problem.type, is_left ? problem.rows : other_size, is_left ? other_size : problem.rows, problem.seed},
      factored.random);
  visit_qr_type(problem.type, [&]<class T>(T) {
    gb::ormqr(q, q_side, operation, factored.a.make_view<T>(), factored.tau.make_view<T>(), c.make_view<T>());
  });
  const std::vector<char> factor_bytes = factored.a.values.get_result_bytes();
  factored.a.values.download(q);
  c.values.download(q);
  if (factored.a.values.get_result_bytes() != factor_bytes) return "A was overwritten";
  if (!c.values.are_sentinels_intact()) return "a sentinel was overwritten";

  // Q^T is the adjoint of conj(Q), and C X is the adjoint of X^H C^H.
  reflector_product product = factored.get_q(0, factored.reflector_count);
  if (operation == gb::transposition::transpose) {
    for (wide_complex& factor : product.tau) factor = std::conj(factor);
    for (wide_vector& vector : product.vectors)
      for (wide_complex& element : vector) element = std::conj(element);
  }
  const auto get_vectors = [&](const full_matrix& x) {
    return get_columns(is_left ? x : x.make_transpose(true));
  };
  return verify_product(problem.type, product, (operation != gb::transposition::none) == is_left,
                        get_vectors(c.get_input()), get_vectors(c.get_result()), problem.rows);
}

std::string run_orgqr(const gb::queue& q, const qr_case& problem, index_t reflector_count) {
  factored_matrix factored(q, problem);
  const reflector_product product = factored.get_q(0, reflector_count);
  visit_qr_type(problem.type, [&]<class T>(T) {
    gb::vector_view<T> tau = factored.tau.make_view<T>();
    tau.layout.rows = reflector_count;
    gb::orgqr(q, factored.a.make_view<T>(), tau);
  });
  factored.a.values.download(q);
  if (!factored.a.values.are_sentinels_intact()) return "a sentinel was overwritten";
  column_list identity(problem.cols, wide_vector(problem.rows));
  for (index_t j = 0; j < problem.cols; ++j) identity[j][j] = 1;
  return verify_product(problem.type, product, false, identity, get_columns(factored.a.get_result()),
                        problem.rows);
}

std::string run_gels(const gb::queue& q, const qr_case& problem, index_t rhs_count, qr_data rhs_data) {
  std::mt19937 random(problem.seed);
  stored_matrix a = make_matrix(q, problem, random);
  stored_matrix b = make_matrix(
      q, {problem.type, std::max(problem.rows, problem.cols), rhs_count, problem.seed, rhs_data}, random);
  const bc::buffer info_buffer = upload<index_t>({777, 777}, q);
  index_t info = -1;
  visit_qr_type(problem.type, [&]<class T>(T) {
    if (problem.seed % 3 == 0) {
      info = gb::gels(q, a.make_view<T>(), b.make_view<T>());
    } else {
      gb::gels(q, a.make_view<T>(), b.make_view<T>(), gb::scalar<index_t>(info_buffer, 1));
      info = download<index_t>(info_buffer, q)[1];
    }
  });
  a.values.download(q);
  b.values.download(q);
  if (info != 0) return format_text("info is ", info);
  if (!a.values.are_sentinels_intact() || !b.values.are_sentinels_intact())
    return "a sentinel was overwritten";

  // The first column of R has the norm of the first column of A, or of its adjoint.
  const full_matrix matrix = a.get_input();
  const long double norm =
      compute_norm(get_columns(problem.rows < problem.cols ? matrix.make_transpose(true) : matrix)[0]);
  const wide_complex corner = a.get_result().get_term(0, 0).value;
  if (!is_negligible(std::abs(std::abs(corner) - norm), norm, problem.type, problem.rows + problem.cols))
    return format_text("R(0, 0) is ", corner, ", and its column has the norm ", norm);
  const column_list inputs = get_columns(b.get_input()), results = get_columns(b.get_result());
  for (index_t j = 0; j < rhs_count; ++j)
    if (const std::string failure = verify_solution(problem, matrix, inputs[j], results[j]); !failure.empty())
      return format_text("right-hand side ", j, ": ", failure);
  return "";
}

}  // namespace test
