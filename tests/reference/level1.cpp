#include "level1.hpp"

#include <algorithm>
#include <gpublas/level1.hpp>

namespace detail = gpublas::detail;

namespace test {
namespace {

enum class elementwise_routine { copy, fill, scal, axpy, axpby, hadamard, swap, rot, rotm };

template <class T>
std::string run_elementwise(const gb::queue& q, elementwise_routine routine, index_t n,
                            std::mt19937& random) {
  constexpr precision type = gb::precision_of<T>;
  constexpr bool is_real = !detail::is_complex(type);
  const index_t batch_count = n < 1000 ? pick_random(random, 0, 0, 3, 4) : 0;
  const bool is_rotation = routine >= elementwise_routine::rot,
             has_two_outputs = routine >= elementwise_routine::swap;
  const test_coefficient alpha(q, is_rotation ? gb::precision_of<gb::real_t<T>> : type, pick_scalar(random),
                               pick_scalar_source(random));
  const test_coefficient beta(q, type, pick_scalar(random), pick_scalar_source(random));
  vector_spec x_spec = make_random_vector_spec(random, has_two_outputs),
              y_spec = make_random_vector_spec(random, true);
  const bool is_accumulation = routine >= elementwise_routine::axpy && !has_two_outputs;
  if (is_accumulation && alpha.get_value() == wide_complex(0)) x_spec.generator = generate_nan;
  if (routine <= elementwise_routine::fill ||
      (is_accumulation && routine != elementwise_routine::axpy && beta.get_value() == wide_complex(0)))
    y_spec.generator = generate_nan;
  stored_vector x(q, type, n, batch_count, x_spec, has_two_outputs, random),
      y(q, type, n, batch_count, y_spec, true, random);
  const stored_vector z(q, type, n, batch_count, make_random_vector_spec(random, false), false, random);
  const long double flag = pick_random(random, -2, -1, 0, 1);
  const stored_vector param(
      q, type, 5, 0,
      {2, 1, false, [&](index_t i) { return i == 0 ? std::optional<wide_complex>(flag) : std::nullopt; }},
      false, random);

  // Every routine maps (x, y) to (h[0] x + h[1] y, h[2] x + h[3] y). For hadamard, x is first multiplied by
  // z.
  const wide_complex a = alpha.get_value(), b = beta.get_value();
  std::array<wide_complex, 4> h = {1, 0, a, b};
  const auto x_view = x.make_view<T>(), y_view = y.make_view<T>();
  switch (routine) {
    case elementwise_routine::copy: gb::copy(q, x_view, y_view), h = {1, 0, 1, 0}; break;
    case elementwise_routine::fill: gb::fill(q, alpha.get<T>(), y_view), h[3] = 0; break;
    case elementwise_routine::scal: gb::scal(q, alpha.get<T>(), y_view), h = {1, 0, 0, a}; break;
    case elementwise_routine::axpy: gb::axpy(q, alpha.get<T>(), x_view, y_view), h[3] = 1; break;
    case elementwise_routine::axpby: gb::axpby(q, alpha.get<T>(), x_view, beta.get<T>(), y_view); break;
    case elementwise_routine::hadamard:
      gb::hadamard(q, alpha.get<T>(), x_view, z.make_view<T>(), beta.get<T>(), y_view);
      break;
    case elementwise_routine::swap: gb::swap(q, x_view, y_view), h = {0, 1, 1, 0}; break;
    case elementwise_routine::rot:
      gb::rot(q, x_view, y_view, alpha.get<gb::real_t<T>>(), beta.get<T>()), h = {a, b, -std::conj(b), a};
      break;
    case elementwise_routine::rotm:
      if constexpr (is_real) gb::rotm(q, x_view, y_view, param.make_view<T>());
      h = {flag == 0 ? 1 : param[1], flag == 1 ? 1 : param[3], flag == 1 ? -1 : param[2],
           flag == 0 ? 1 : param[4]};
      if (flag == -2) h = {1, 0, 0, 1};
  }
  std::vector<reference_value> expected_x(x.size()), expected_y(y.size());
  for (index_t i = 0; i < y.size(); ++i) {
    reference_value term;
    term.add(routine == elementwise_routine::hadamard ? z[i] : 1,
             reference_value::from_value(routine == elementwise_routine::fill ? 1 : x[i]),
             is_real || routine != elementwise_routine::hadamard);
    // Rotations and scal multiply even by zero.
    const bool multiplies_by_zero = is_rotation && (routine == elementwise_routine::rot || flag != -2);
    for (const int h_index : {0, 1, 2, 3})
      if (h[h_index] != wide_complex(0) || multiplies_by_zero ||
          (routine == elementwise_routine::scal && h_index == 3))
        (h_index < 2 ? expected_x : expected_y)[i].add(
            h[h_index], h_index == 2 ? term : reference_value::from_value(h_index == 0 ? x[i] : y[i]),
            h[h_index].imag() == 0);
  }
  x.download(q);
  y.download(q);
  return x.compare(expected_x, {1}) + y.compare(expected_y, {1});
}

enum class sum_routine { dotu, dotc, sum, asum, nrm2 };

template <class T>
std::string run_sum(const gb::queue& q, sum_routine routine, index_t n, std::mt19937& random) {
  constexpr precision type = gb::precision_of<T>;
  const stored_vector x(q, type, n, 0, make_random_vector_spec(random, false), false, random),
      y(q, type, n, 0, make_random_vector_spec(random, false), false, random);
  reference_value expected;
  for (index_t i = 0; i < n; ++i) {
    if (routine <= sum_routine::dotc)
      expected.add(routine == sum_routine::dotc ? std::conj(x[i]) : x[i], reference_value::from_value(y[i]),
                   false);
    if (routine == sum_routine::sum) expected.add(1, reference_value::from_value(x[i]), true);
    if (routine == sum_routine::asum)
      expected.add(1, reference_value::from_value(std::fabs(x[i].real()) + std::fabs(x[i].imag())), true);
    if (routine == sum_routine::nrm2) expected.add(1, reference_value::from_value(std::norm(x[i])), true);
  }
  if (routine == sum_routine::nrm2) expected = reference_value::from_value(std::sqrt(expected.value));

  // The call runs twice: with its result in a device scalar of the vector's real or complex type, and on the
  // host.
  using Real = std::conditional_t<detail::is_complex(type), gb::real_t<T>, T>;
  device_array result(q, routine >= sum_routine::asum ? gb::precision_of<Real> : type, {3}, true, false,
                      random, generate_nan);
  const auto element_result = gb::scalar<T>(result.get_buffer(), 3);
  const auto real_result = gb::scalar<Real>(result.get_buffer(), 3);
  const auto x_view = x.make_view<T>(), y_view = y.make_view<T>();
  wide_complex host_result;
  switch (routine) {
    case sum_routine::dotu:
      gb::dotu(q, x_view, y_view, element_result), host_result = gb::dotu(q, x_view, y_view);
      break;
    case sum_routine::dotc:
      gb::dotc(q, x_view, y_view, element_result), host_result = gb::dotc(q, x_view, y_view);
      break;
    case sum_routine::sum: gb::sum(q, x_view, element_result), host_result = gb::sum(q, x_view); break;
    case sum_routine::asum: gb::asum(q, x_view, real_result), host_result = gb::asum(q, x_view); break;
    case sum_routine::nrm2: gb::nrm2(q, x_view, real_result), host_result = gb::nrm2(q, x_view);
  }
  result.download(q);
  const bool is_correct = is_within_bound(host_result, expected, gb::precision_of<gb::scalar_t<T>>, {n});
  return result.compare({expected}, {n}) +
         (is_correct ? "" : format_text("returned ", host_result, " instead of ", expected.value));
}

template <class T>
std::string run_search(const gb::queue& q, index_t n, std::mt19937& random) {
  constexpr bool is_real = !detail::is_complex(gb::precision_of<T>);
  const bool finds_max = pick_random(random, false, true),
             uses_magnitude = !is_real || pick_random(random, false, true);
  // Few distinct values, so that there are ties, and sometimes NaNs.
  const unsigned value_count = pick_random(random, 3, 200), nan_count = pick_random(random, 0, 0, 2);
  vector_spec spec = make_random_vector_spec(random, false);
  spec.generator = [&](index_t) {
    const auto draw_component = [&] {
      return static_cast<long double>(random() % value_count) - value_count / 2.0L;
    };
    return random() % (n + 1) < nan_count ? wide_complex(NAN, 0)
                                          : wide_complex{draw_component(), draw_component()};
  };
  const stored_vector x(q, gb::precision_of<T>, n, 0, spec, false, random);
  const auto get_key = [&](index_t i) {
    return (uses_magnitude ? std::fabs(x[i].real()) + std::fabs(x[i].imag()) : x[i].real()) *
           (finds_max ? 1 : -1);
  };
  index_t expected = 0, actual = -1;
  for (index_t i = 1; i < n && !std::isnan(get_key(expected)); ++i)
    if (std::isnan(get_key(i)) || get_key(i) > get_key(expected)) expected = i;
  if (uses_magnitude) actual = finds_max ? gb::iamax(q, x.make_view<T>()) : gb::iamin(q, x.make_view<T>());
  if constexpr (is_real) {
    if (!uses_magnitude) actual = finds_max ? gb::imax(q, x.make_view<T>()) : gb::imin(q, x.make_view<T>());
  }
  return actual == expected ? "" : format_text("found ", actual, " instead of ", expected);
}

}  // namespace

std::string run_random_level1_call(const gb::queue& q, precision type, unsigned seed, index_t max_size) {
  std::mt19937 random(seed);
  const auto sample = static_cast<index_t>(random());
  const index_t n = sample % std::min(pick_random(random, max_size, 3, 40, 300, 5000), max_size);
  const int routine = static_cast<int>(random() % 17);
  const std::string failure = detail::visit_type(type, [&](auto zero) {
    using T = decltype(zero);
    if (routine < 9)
      return run_elementwise<T>(
          q, static_cast<elementwise_routine>(std::min(routine, detail::is_complex(type) ? 7 : 8)), n,
          random);
    return routine < 14 ? run_sum<T>(q, static_cast<sum_routine>(routine - 9), n, random)
                        : run_search<T>(q, n, random);
  });
  return failure.empty() ? "" : format_text("routine ", routine, " with n = ", n, ": ", failure);
}

}  // namespace test
