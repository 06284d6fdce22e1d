// Estimates the residual of a factorization from one random vector x: it compares A x with the product of the
// factors and x, which takes time in proportion to the matrix's size.
#include <gpublas/detail/core/host_array.hpp>
#include <span>
#include <thread>

#include "checks.hpp"

namespace bench {
namespace {

using enum factorization_routine;

// Calls visit(first, end) on several threads, for ranges that cover `row_count` rows of `col_count` elements.
void for_each_row_range(index_t row_count, index_t col_count,
                        const std::function<void(index_t, index_t)>& visit) {
  const index_t thread_count =
      std::clamp<index_t>(row_count * col_count >> 20, 1, std::max(std::thread::hardware_concurrency(), 1U));
  std::vector<std::jthread> threads;
  for (index_t i = 1; i < thread_count; ++i)
    threads.emplace_back(visit, row_count * i / thread_count, row_count * (i + 1) / thread_count);
  visit(0, row_count / thread_count);
}

template <class T>
class residual_estimator {
  static constexpr bool is_complex = detail::is_complex(gpublas::precision_of<T>);
  using wide_real = std::conditional_t<sizeof(gpublas::real_t<T>) == 4, double, long double>;
  using wide = std::conditional_t<is_complex, std::complex<wide_real>, wide_real>;
  using wide_vector = std::vector<wide>;
  enum class part { whole, upper, lower, strictly_lower };

 public:
  residual_estimator(const factorization_case& call, std::vector<unsigned char>& storage)
      : call_(call), storage_(storage), probe_(call.n) {
    std::mt19937 engine(1);
    for (wide& value : probe_) value = std::uniform_real_distribution<double>(-1, 1)(engine);
  }

  // The norm of the residuals of sampled entries over that of their products A x, in roundings.
  double estimate(backend& target) {
    const index_t count = std::min(std::clamp<index_t>(8192 / call_.m, 8, 200), call_.batch_count);
    long double squared_residual = 0, squared_norm = 0;
    for (index_t i = 0; i < count; ++i) {
      const index_t entry = i * (call_.batch_count - 1) / std::max<index_t>(count - 1, 1);
      if (i == std::ssize(expected_)) expected_.push_back(multiply_input(target, entry));
      const wide_vector actual = multiply_factors(target, entry);
      for (index_t row = 0; row < call_.m; ++row) {
        squared_residual += std::norm(actual[row] - expected_[i][row]);
        squared_norm += std::norm(expected_[i][row]);
      }
    }
    return static_cast<double>(2 * std::sqrt(squared_residual / squared_norm) /
                               std::numeric_limits<gpublas::real_t<T>>::epsilon());
  }

 private:
  static wide conjugate(const wide& value) {
    if constexpr (is_complex)
      return std::conj(value);
    else
      return value;
  }

  template <class Value>
  std::vector<Value> read_entry_vector(backend& target, index_t entry) const {
    std::vector<Value> values(call_.get_diagonal_size());
    const auto byte_count = static_cast<index_t>(values.size() * sizeof(Value));
    target.read_buffer(b, entry * byte_count, values.data(), byte_count);
    return values;
  }

  void read_matrix(backend& target, buffer_id id, index_t entry) {
    const index_t byte_count = call_.m * call_.n * static_cast<index_t>(sizeof(T));
    storage_.resize(std::max<size_t>(storage_.size(), byte_count));
    target.read_buffer(id, entry * byte_count, storage_.data(), byte_count);
  }

  wide get_element(index_t row, index_t col) const {
    return wide(reinterpret_cast<const T*>(storage_.data())[row + col * call_.m]);
  }

  // The rows of column `col` that lie in `region`: from .first up to .second.
  std::pair<index_t, index_t> get_row_range(part region, index_t col) const {
    if (region == part::whole) return {0, call_.m};
    if (region == part::upper) return {0, std::min(col + 1, call_.m)};
    return {region == part::lower ? col : col + 1, call_.m};
  }

  // The product of `x` with that `region` of the matrix which was read last.
  wide_vector multiply(part region, std::span<const wide> x) const {
    wide_vector y(call_.m);
    for_each_row_range(call_.m, call_.n, [&](index_t first, index_t end) {
      for (index_t col = 0; col < std::ssize(x); ++col) {
        const auto [first_row, end_row] = get_row_range(region, col);
        for (index_t row = std::max(first, first_row); row < std::min(end, end_row); ++row)
          y[row] += get_element(row, col) * x[col];
      }
    });
    return y;
  }

  // The same with the adjoint of a square matrix.
  wide_vector multiply_adjoint(part region, const wide_vector& x) const {
    wide_vector y(call_.n);
    for_each_row_range(call_.n, call_.m, [&](index_t first, index_t end) {
      for (index_t col = first; col < end; ++col) {
        wide sum = 0;
        for (auto [row, end_row] = get_row_range(region, col); row < end_row; ++row)
          sum += conjugate(get_element(row, col)) * x[row];
        y[col] = sum;
      }
    });
    return y;
  }

  wide_vector multiply_input(backend& target, index_t entry) {
    read_matrix(target, a, entry);
    if (call_.routine != potrf) return multiply(part::whole, probe_);
    const part triangle = call_.is_upper ? part::upper : part::lower;
    wide_vector y = multiply(triangle, probe_);
    const wide_vector reflected = multiply_adjoint(triangle, probe_);
    for (index_t i = 0; i < call_.n; ++i) y[i] += reflected[i] - get_element(i, i) * probe_[i];
    return y;
  }

  wide_vector multiply_factors(backend& target, index_t entry) {
    read_matrix(target, c, entry);
    if (call_.routine == potrf && !call_.is_upper)
      return multiply(part::lower, multiply_adjoint(part::lower, probe_));
    wide_vector y = multiply(part::upper, probe_);
    if (call_.routine == potrf) return multiply_adjoint(part::upper, y);
    if (call_.routine == geqrf) {
      apply_reflectors(read_entry_vector<T>(target, entry), y);
      return y;
    }
    const wide_vector terms = multiply(part::strictly_lower, std::span(y).first(call_.get_diagonal_size()));
    std::ranges::transform(y, terms, y.begin(), std::plus());
    undo_interchanges(read_pivots(target, entry), y);
    return y;
  }

  // Counted from 0.
  std::vector<index_t> read_pivots(backend& target, index_t entry) const {
    if (!target.has_lapack_pivots()) return read_entry_vector<index_t>(target, entry);
    std::vector<index_t> pivots;
    for (const int pivot : read_entry_vector<int>(target, entry)) pivots.push_back(pivot - 1);
    return pivots;
  }

  // A pivot that is out of range makes `y` NaN.
  static void undo_interchanges(const std::vector<index_t>& pivots, wide_vector& y) {
    for (index_t i = std::ssize(pivots) - 1; i >= 0; --i) {
      if (pivots[i] >= i && pivots[i] < std::ssize(y)) {
        std::swap(y[i], y[pivots[i]]);
      } else {
        y[i] = NAN;
      }
    }
  }

  // y = Q y
  void apply_reflectors(const std::vector<T>& tau, wide_vector& y) const {
    for (index_t col = std::ssize(tau) - 1; col >= 0; --col) {
      wide projection = y[col];
      for (index_t row = col + 1; row < call_.m; ++row)
        projection += conjugate(get_element(row, col)) * y[row];
      projection *= wide(tau[col]);
      y[col] -= projection;
      for (index_t row = col + 1; row < call_.m; ++row) y[row] -= get_element(row, col) * projection;
    }
  }

  const factorization_case& call_;
  std::vector<unsigned char>& storage_;
  wide_vector probe_;
  std::vector<wide_vector> expected_;  // A x for each sampled entry
};

}  // namespace

result_check make_check(const factorization_case& call, std::vector<unsigned char>& storage) {
  result_check check;
  detail::visit_type(call.type, [&](auto zero) {
    if constexpr (sizeof zero > 2)
      check = [&call,
               estimator = residual_estimator<decltype(zero)>(call, storage)](backend& target) mutable {
        restore_input(target, call);
        target.run_case(call);
        return estimator.estimate(target);
      };
  });
  return check;
}

}  // namespace bench
