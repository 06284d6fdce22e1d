#include "lu.hpp"

#include <numeric>

#include "../support/checks.hpp"

namespace detail = gpublas::detail;

namespace test {
namespace {

using index_vector = std::vector<index_t>;

// The indices of one call's pivots or infos, with sentinels between and around them.
class stored_indices {
 public:
  stored_indices(const gb::queue& q, index_t size, index_t batch_count, std::mt19937& random,
                 const index_vector& values = {})
      : size_(size),
        batch_count_(batch_count),
        increment_(pick_random(random, 1, 1, 2, -1)),
        stride_(2 * size + 1),
        contents_(3 + stride_ * std::max<index_t>(batch_count, 1), sentinel) {
    for (index_t i = 0; i < std::ssize(values); ++i) contents_[get_offset(i / size, i % size)] = values[i];
    buffer_ = upload(contents_, q);
  }

  gb::vector_view<index_t> make_view() const {
    const auto view = gb::vector<index_t>(buffer_, size_, increment_, 2);
    if (batch_count_ % 2 == 1) return gb::batch(view, batch_count_, stride_);
    index_vector offsets(batch_count_);
    for (index_t entry = 0; entry < batch_count_; ++entry) offsets[entry] = entry * stride_;
    return batch_count_ == 0 ? view : gb::batch(view, offsets);
  }

  // Downloads the buffer, and returns whether its sentinels are intact.
  bool download_results(const gb::queue& q) {
    contents_ = download<index_t>(buffer_, q);
    return std::ssize(contents_) - std::ranges::count(contents_, sentinel) ==
           size_ * std::max<index_t>(batch_count_, 1);
  }

  index_vector get_entry(index_t entry) const {
    index_vector values(size_);
    for (index_t i = 0; i < size_; ++i) values[i] = contents_[get_offset(entry, i)];
    return values;
  }

 private:
  static constexpr index_t sentinel = -777;

  index_t get_offset(index_t entry, index_t i) const {
    return 2 + entry * stride_ + (increment_ < 0 ? size_ - 1 - i : i * increment_);
  }

  index_t size_, batch_count_, increment_, stride_;
  index_vector contents_;
  bc::buffer buffer_;
};

template <class Visitor>
void visit_lu_type(precision type, Visitor&& visitor) {
  detail::visit_type(type, [&](auto zero) {
    if constexpr (sizeof zero > 2) visitor(zero);
  });
}

// A value in [-1, 1) that depends only on the arguments.
long double hash_to_uniform(unsigned seed, index_t i, index_t j) {
  std::uint64_t bits = seed;
  for (const index_t word : {i, j, index_t{0}}) {
    bits = (bits + static_cast<std::uint64_t>(word) + 1) * 0x9E3779B97F4A7C15;
    bits ^= bits >> 29;
  }
  return static_cast<long double>(bits >> 11) * 0x1p-52L - 1;
}

wide_complex generate_element(const lu_case& problem, unsigned seed, index_t i, index_t j) {
  const auto draw = [&](index_t row, index_t col) {
    return wide_complex(hash_to_uniform(seed, row, col), hash_to_uniform(~seed, row, col));
  };
  const auto draw_index = [&](index_t row, index_t col, index_t count) {
    return static_cast<index_t>((hash_to_uniform(seed, row, col) + 1) / 2 * static_cast<long double>(count));
  };
  const int max_exponent = detail::is_double(problem.type) ? 1023 : 127;
  switch (problem.kind) {
    case lu_matrix_kind::ill_conditioned:
      return draw(i, -1).real() * draw(-1, j) + draw(i, -2).real() * draw(-2, j) +
             512 * get_unit_roundoff(problem.type) * draw(i, j);
    case lu_matrix_kind::rank_deficient: return j >= problem.cols / 2 && j % 3 == 0 ? 0 : draw(i - i % 2, j);
    case lu_matrix_kind::badly_scaled:
      return draw(i, j) *
             std::ldexp(1.0L, static_cast<int>(draw_index(i, -1, 41) + draw_index(-1, j, 41) - 40));
    case lu_matrix_kind::tiny: return draw(i, j) * std::ldexp(1.0L, (j == 0 ? -4 : 26) - max_exponent);
    case lu_matrix_kind::huge: return draw(i, j) * std::ldexp(1.0L, max_exponent - (j == 0 ? 1 : 12));
    case lu_matrix_kind::unimodular: {
      const index_t x = draw_index(i, -1, problem.cols), y = draw_index(i, -2, problem.cols);
      return j < std::min(x, y) || j > std::max(x, y) ? 0 : draw(i, -3).real() < 0 ? -1 : 1;
    }
    case lu_matrix_kind::non_finite:
      if (draw_index(i, j, 4 * problem.rows) == 0 || (i == j && i % 8 == 1))
        return (i + j) % 2 == 0 ? NAN : INFINITY;
      return draw(i, j);
    default: return draw(i, j);
  }
}

matrix_spec make_spec(const lu_case& problem, index_t rows, index_t cols, std::mt19937& random) {
  matrix_spec spec = make_random_matrix_spec(random, rows, cols, false);
  if (problem.is_row_major) spec.is_row_major = *problem.is_row_major != spec.is_transposed;
  spec.batch_count = problem.batch_count;
  return spec;
}

wide_complex get_value(const full_matrix& matrix, index_t i, index_t j) {
  return matrix.at(i, j).value.value_or(0);
}

long double get_magnitude(wide_complex x) { return std::fabs(x.real()) + std::fabs(x.imag()); }

// x y, without the special cases of std::complex, which are slow.
wide_complex multiply(wide_complex x, wide_complex y) {
  return {x.real() * y.real() - x.imag() * y.imag(), x.real() * y.imag() + x.imag() * y.real()};
}

void swap_rows(full_matrix& matrix, index_t row, index_t other_row) {
  for (index_t j = 0; j < matrix.cols; ++j) std::swap(matrix.at(row, j), matrix.at(other_row, j));
}

std::string compare_exactly(const full_matrix& actual, const full_matrix& expected) {
  for (index_t i = 0; i < actual.rows; ++i)
    for (index_t j = 0; j < actual.cols; ++j)
      if (get_value(actual, i, j) != get_value(expected, i, j))
        return format_text("(", i, ", ", j, ") is ", get_value(actual, i, j), " instead of ",
                           get_value(expected, i, j));
  return "";
}

// The textbook algorithm, for a real matrix whose pivots are 1, -1 or 0.
std::string verify_exact_factors(full_matrix a, const full_matrix& factors, const index_vector& pivots) {
  for (index_t j = 0; j < std::ssize(pivots); ++j) {
    index_t pivot_row = j;
    for (index_t i = j; i < a.rows; ++i)
      if (get_magnitude(get_value(a, i, j)) > get_magnitude(get_value(a, pivot_row, j))) pivot_row = i;
    if (pivots[j] != pivot_row) return format_text("pivot ", j, " is ", pivots[j], " instead of ", pivot_row);
    swap_rows(a, j, pivot_row);
    for (index_t i = j + 1; i < a.rows; ++i) {
      if (get_value(a, i, j).real() == 0) continue;
      const long double multiplier = get_value(a, i, j).real() / get_value(a, j, j).real();
      a.at(i, j).value = multiplier;
      for (index_t col = j + 1; col < a.cols; ++col)
        a.at(i, col).value = get_value(a, i, col) - multiplier * get_value(a, j, col);
    }
  }
  return compare_exactly(factors, a);
}

// LAPACK's tests accept residual ratios below 30.
constexpr long double max_ratio = 30;

// Checks that no multiplier exceeds partial pivoting's bound, and LAPACK's ratio |P A - L U| / (n |A| u) in
// the 1-norm. It also checks each element against |L| |U|, which a bad scaling does not hide. A large matrix
// gets a sample of columns.
std::string verify_factors(precision type, full_matrix a, const full_matrix& factors,
                           const index_vector& pivots) {
  const index_t diagonal_size = std::ssize(pivots),
                col_step = 1 + a.rows * a.cols * diagonal_size / 8'000'000;
  const long double roundoff = get_unit_roundoff(type),
                    max_multiplier = (detail::is_complex(type) ? std::sqrt(2.0L) : 1) * (1 + 8 * roundoff),
                    min_subnormal = detail::is_double(type) ? 0x1p-1074L : 0x1p-149L;
  for (index_t i = 0; i < diagonal_size; ++i) swap_rows(a, i, pivots[i]);
  for (index_t i = 0; i < a.rows; ++i)
    for (index_t j = 0; j < std::min(i, a.cols); ++j)
      if (!(std::norm(get_value(factors, i, j)) <= max_multiplier * max_multiplier))
        return format_text("the multiplier at (", i, ", ", j, ") is ", get_value(factors, i, j));

  long double matrix_norm = 0, residual_norm = 0;
  for (index_t j = a.cols - 1; j >= 0; j -= col_step) {
    std::vector<wide_complex> upper_column(std::min(j + 1, diagonal_size));
    for (index_t k = 0; k < std::ssize(upper_column); ++k) upper_column[k] = get_value(factors, k, j);
    long double matrix_sum = 0, residual_sum = 0;
    for (index_t i = 0; i < a.rows; ++i) {
      wide_complex residual = get_value(a, i, j);
      long double scale = 0;
      for (index_t k = 0; k < std::min(i + 1, std::ssize(upper_column)); ++k) {
        const wide_complex term = multiply(k == i ? 1 : get_value(factors, i, k), upper_column[k]);
        residual -= term;
        scale += get_magnitude(term);
      }
      if (!(get_magnitude(residual) <=
            (8 + 2 * std::sqrt(diagonal_size)) * (roundoff * scale + min_subnormal)))
        return format_text("the residual at (", i, ", ", j, ") is ", residual, " where |L| |U| is ", scale);
      matrix_sum += std::abs(get_value(a, i, j));
      residual_sum += std::abs(residual);
    }
    matrix_norm = std::max(matrix_norm, matrix_sum);
    residual_norm = std::max(residual_norm, residual_sum);
  }
  // A single subnormal column has no relative accuracy to spare.
  if (residual_norm <= max_ratio * a.cols * (matrix_norm * roundoff + min_subnormal)) return "";
  return format_text("the residual ratio is ", residual_norm / (a.cols * matrix_norm * roundoff));
}

std::string verify_entry(const lu_case& problem, const full_matrix& a, const full_matrix& factors,
                         const index_vector& pivots, index_t info) {
  index_t expected_info = 0;
  for (index_t i = std::ssize(pivots) - 1; i >= 0; --i) {
    if (pivots[i] < i || pivots[i] >= a.rows) return format_text("pivot ", i, " is ", pivots[i]);
    if (get_value(factors, i, i) == wide_complex(0)) expected_info = i + 1;
  }
  if (info != expected_info) return format_text("info is ", info, " instead of ", expected_info);
  if (problem.kind == lu_matrix_kind::non_finite) return "";
  return problem.kind == lu_matrix_kind::unimodular ? verify_exact_factors(a, factors, pivots)
                                                    : verify_factors(problem.type, a, factors, pivots);
}

long double compute_one_norm(const full_matrix& matrix) {
  long double norm = 0;
  for (index_t j = 0; j < matrix.cols; ++j) {
    long double sum = 0;
    for (index_t i = 0; i < matrix.rows; ++i) sum += std::abs(get_value(matrix, i, j));
    norm = std::max(norm, sum);
  }
  return norm;
}

// LAPACK's ratio |X Y - expected| / (`order` |X| |Y| u), in the 1-norm.
std::string verify_product(const char* routine, precision type, const full_matrix& x, const full_matrix& y,
                           full_matrix expected, index_t order) {
  for (index_t i = 0; i < expected.rows; ++i)
    for (index_t j = 0; j < expected.cols; ++j) {
      wide_complex residual = get_value(expected, i, j);
      for (index_t k = 0; k < x.cols; ++k) residual -= multiply(get_value(x, i, k), get_value(y, k, j));
      if (!is_finite(residual))
        return format_text(routine, ": the residual at (", i, ", ", j, ") is ", residual);
      expected.at(i, j).value = residual;
    }
  const long double residual_norm = compute_one_norm(expected),
                    scale = order * compute_one_norm(x) * compute_one_norm(y) * get_unit_roundoff(type);
  return residual_norm <= max_ratio * scale
             ? ""
             : format_text(routine, ": the residual ratio is ", residual_norm / scale);
}

// `a` holds the factors on the device.
std::string run_getrs(const gb::queue& q, const lu_case& problem, const stored_matrix& a,
                      const stored_indices& pivots, gb::transposition operation, std::mt19937& random) {
  stored_matrix b(q, problem.type, make_spec(problem, problem.rows, pick_random(random, 1, 5), random), true,
                  random);
  visit_lu_type(problem.type, [&]<class T>(T) {
    gb::getrs(q, a.make_view<T>(), pivots.make_view(), b.make_view<T>(), operation);
  });
  b.values.download(q);
  std::string failure = b.values.are_sentinels_intact() ? "" : "getrs overwrote a sentinel";
  for (index_t entry = 0; entry < std::max<index_t>(problem.batch_count, 1) && failure.empty(); ++entry) {
    full_matrix matrix = a.get_input(entry);
    if (operation != gb::transposition::none)
      matrix = matrix.make_transpose(operation == gb::transposition::adjoint);
    failure = verify_product("getrs", problem.type, matrix, b.get_result(entry), b.get_input(entry), 1);
  }
  return failure;
}

std::string run_getri(const gb::queue& q, const lu_case& problem, const stored_matrix& a,
                      const stored_indices& pivots, std::mt19937& random) {
  matrix_spec spec = make_spec(problem, problem.rows, problem.rows, random);
  spec.generator = generate_nan;
  stored_matrix x(q, problem.type, spec, true, random);
  visit_lu_type(problem.type,
                [&]<class T>(T) { gb::getri(q, a.make_view<T>(), pivots.make_view(), x.make_view<T>()); });
  x.values.download(q);
  full_matrix identity{problem.rows, problem.rows};
  for (index_t i = 0; i < problem.rows; ++i) identity.at(i, i).value = 1;
  std::string failure = x.values.are_sentinels_intact() ? "" : "getri overwrote a sentinel";
  for (index_t entry = 0; entry < std::max<index_t>(problem.batch_count, 1) && failure.empty(); ++entry)
    failure = verify_product("getri", problem.type, x.get_result(entry), a.get_input(entry), identity,
                             problem.rows);
  return failure;
}

}  // namespace

std::string run_lu(const gb::queue& q, lu_case problem, unsigned seed) {
  problem.rows = clamp_size_for_oclgrind(problem.rows, 80);
  problem.cols = clamp_size_for_oclgrind(problem.cols, 80);
  std::mt19937 random(seed);
  const index_t entry_count = std::max<index_t>(problem.batch_count, 1);
  matrix_spec spec = make_spec(problem, problem.rows, problem.cols, random);
  // Elements are generated entry by entry.
  spec.generator = [&, count = index_t{0}](index_t i, index_t j) mutable {
    return generate_element(
        problem, 1000 * seed + static_cast<unsigned>(count++ / (problem.rows * problem.cols)), i, j);
  };
  stored_matrix a(q, problem.type, spec, true, random);
  stored_indices pivots(q, std::min(problem.rows, problem.cols), problem.batch_count, random),
      infos(q, entry_count, 0, random);
  index_vector info_values(1);
  visit_lu_type(problem.type, [&]<class T>(T) {
    if (problem.batch_count == 0 && seed % 3 == 0) {
      info_values[0] = gb::getrf(q, a.make_view<T>(), pivots.make_view());
      return;
    }
    if (problem.batch_count == 0 && seed % 3 == 1) {
      const auto view = infos.make_view();
      gb::getrf(q, a.make_view<T>(), pivots.make_view(),
                gb::scalar<index_t>(view.buffer, view.layout.offset));
    } else {
      gb::getrf(q, a.make_view<T>(), pivots.make_view(), infos.make_view());
    }
    info_values = infos.download_results(q) ? infos.get_entry(0) : index_vector{};
  });
  a.values.download(q);
  if (!a.values.are_sentinels_intact() || !pivots.download_results(q) || info_values.empty())
    return "a sentinel was overwritten, or a pivot or an info was not written";
  for (index_t entry = 0; entry < entry_count; ++entry) {
    const std::string failure = verify_entry(problem, a.get_input(entry), a.get_result(entry),
                                             pivots.get_entry(entry), info_values[entry]);
    if (!failure.empty()) return format_text("entry ", entry, ": ", failure);
  }
  if (!problem.solves) return "";
  for (const auto operation :
       {gb::transposition::none, gb::transposition::transpose, gb::transposition::adjoint})
    if (const std::string failure = run_getrs(q, problem, a, pivots, operation, random); !failure.empty())
      return failure;
  return run_getri(q, problem, a, pivots, random);
}

std::string run_laswp(const gb::queue& q, const lu_case& problem, index_t pivot_count, unsigned seed) {
  std::mt19937 random(seed);
  const index_t entry_count = std::max<index_t>(problem.batch_count, 1),
                first_row = static_cast<index_t>(random() % (problem.rows - pivot_count + 1));
  const bool is_backward = seed % 2 == 1;
  index_vector values(entry_count * pivot_count);
  for (index_t& pivot : values) {
    pivot = static_cast<index_t>(random() % problem.rows);
    if (random() % 16 == 0)
      pivot = pick_random<index_t>(random, -1, problem.rows, pivot + (index_t{1} << 32));
  }
  const stored_indices pivots(q, pivot_count, problem.batch_count, random, values);
  stored_matrix a(q, problem.type, make_spec(problem, problem.rows, problem.cols, random), true, random);
  visit_lu_type(problem.type, [&]<class T>(T) {
    gb::laswp(q, a.make_view<T>(), pivots.make_view(),
              is_backward ? gb::direction::backward : gb::direction::forward, first_row);
  });
  a.values.download(q);
  std::string failure = a.values.are_sentinels_intact() ? "" : "a sentinel was overwritten";
  for (index_t entry = 0; entry < entry_count && failure.empty(); ++entry) {
    full_matrix expected = a.get_input(entry);
    for (index_t step = 0; step < pivot_count; ++step) {
      const index_t i = is_backward ? pivot_count - 1 - step : step, pivot = values[entry * pivot_count + i];
      if (pivot >= 0 && pivot < problem.rows) swap_rows(expected, first_row + i, pivot);
    }
    failure = compare_exactly(a.get_result(entry), expected);
  }
  return failure;
}

}  // namespace test
