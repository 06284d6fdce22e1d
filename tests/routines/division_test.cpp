// Quotients and square roots at both ends of the range, and the signs of the zeros that solves return.
#include <cmath>
#include <limits>

#include "../reference/error_bounds.hpp"
#include "../support/checks.hpp"

using namespace test;
using complex_double = std::complex<double>;

namespace {

template <class T>
struct division {
  T dividend, divisor;
};

template <class T>
using division_list = std::vector<division<T>>;

template <class T>
bc::buffer upload_operands(const division_list<T>& cases, T division<T>::* operand, const gb::queue& q) {
  std::vector<T> values;
  for (const division<T>& operands : cases) values.push_back(operands.*operand);
  return upload(values, q);
}

// The quotients from a diagonal tbsv and from a batch of 1 x 1 trsm, on the device's own and the portable
// kernels.
template <class T>
std::vector<std::vector<T>> divide_by_solves(const division_list<T>& cases) {
  const index_t count = std::ssize(cases);
  std::vector<std::vector<T>> results;
  // The precisions share their source, so double takes the portable kernels only with more rounds.
  const bool is_double = gb::detail::is_double(gb::precision_of<T>);
  for (const gb::queue& q : is_double&& get_round_count() == 1 ? std::vector{get_shared_queue()}
                                                               : get_shared_and_portable_queues()) {
    const bc::buffer a = upload_operands(cases, &division<T>::divisor, q),
                     x = upload_operands(cases, &division<T>::dividend, q),
                     b = upload_operands(cases, &division<T>::dividend, q);
    gb::tbsv(q, gb::banded(gb::triangular(gb::col_major<T>(a, count, count, 1), gb::lower), 0),
             gb::vector<T>(x, count));
    gb::trsm(q, gb::left, 1, gb::batch(gb::triangular(gb::col_major<T>(a, 1, 1), gb::lower), count, 1),
             gb::batch(gb::col_major<T>(b, 1, 1), count, 1));
    results.push_back(download<T>(x, q));
    results.push_back(download<T>(b, q));
  }
  return results;
}

template <class T>
std::vector<T> divide_device_scalars(const division_list<T>& cases) {
  const gb::queue& q = get_shared_queue();
  const bc::buffer dividends = upload_operands(cases, &division<T>::dividend, q),
                   divisors = upload_operands(cases, &division<T>::divisor, q),
                   quotients = upload(std::vector<T>(cases.size()));
  for (index_t i = 0; i < std::ssize(cases); ++i)
    gb::fill(q, gb::scalar<T>(dividends, i) / gb::scalar<T>(divisors, i), gb::vector<T>(quotients, 1, 1, i));
  return download<T>(quotients);
}

// Calls check(index, quotient) for each case and each way to divide.
template <class T, class Check>
void check_quotients(const division_list<T>& cases, Check&& check) {
  std::vector<std::vector<T>> results = divide_by_solves(cases);
  results.push_back(divide_device_scalars(cases));
  for (size_t method = 0; method < results.size(); ++method)
    for (size_t index = 0; index < cases.size(); ++index) {
      INFO("method ", method, ": ", cases[index].dividend, " / ", cases[index].divisor, " gives ",
           results[method][index]);
      check(index, results[method][index]);
    }
}

// Unlike ==, this distinguishes signed zeros and treats NaN as equal to NaN.
bool are_identical(wide_complex x, wide_complex y) {
  const auto are_components_identical = [](long double left, long double right) {
    return std::isnan(left) ? std::isnan(right) : left == right && std::signbit(left) == std::signbit(right);
  };
  return are_components_identical(x.real(), y.real()) && are_components_identical(x.imag(), y.imag());
}

template <class T>
wide_complex compute_quotient(const division<T>& operands) {
  const wide_complex x(operands.dividend), y(operands.divisor);
  return x * std::conj(y) / std::norm(y);
}

// Divisions with a representable quotient. The first half of the divisors are within the fast path's range.
template <class T>
division_list<T> make_random_divisions(size_t count) {
  using limits = std::numeric_limits<gb::real_t<T>>;
  const int min_exponent = limits::min_exponent - limits::digits, max_exponent = limits::max_exponent - 1;
  std::mt19937 random(15);
  const auto draw_integer = [&](int low, int high) {
    return low + static_cast<int>(random() % (high - low + 1));
  };
  const auto draw_value = [&](int exponent) {
    const auto draw_component = [&](int component_exponent) {
      const long double significand =
          pick_random(random, 1.0L, 1.5L, std::uniform_real_distribution<long double>(1, 1.999L)(random));
      return std::ldexp(pick_random(random, 1, -1) * significand, component_exponent);
    };
    const long double larger = draw_component(exponent),
                      smaller = draw_component(exponent -
                                               pick_random(random, 0, 0, 1, draw_integer(0, max_exponent)));
    return round_to<T>(random() % 2 == 0 ? wide_complex(larger, smaller) : wide_complex(smaller, larger));
  };
  const auto draw_exponent = [&] {
    return pick_random(
        random, draw_integer(min_exponent, max_exponent), draw_integer(min_exponent, min_exponent + 3),
        draw_integer(min_exponent, min_exponent + 60), draw_integer(max_exponent - 3, max_exponent));
  };
  division_list<T> cases;
  while (cases.size() < count) {
    const division<T> operands{
        draw_value(draw_exponent()),
        draw_value(cases.size() < count / 2 ? draw_integer(-99, 98) : draw_exponent())};
    const long double magnitude = std::abs(compute_quotient(operands));
    if (magnitude >= limits::denorm_min() && magnitude <= 0.99L * limits::max()) cases.push_back(operands);
  }
  return cases;
}

template <class T>
void check_random_divisions() {
  using limits = std::numeric_limits<gb::real_t<T>>;
  const division_list<T> cases = make_random_divisions<T>(scale_call_count(3000));
  check_quotients(cases, [&](size_t index, T actual) {
    const wide_complex expected = compute_quotient(cases[index]);
    REQUIRE(std::abs(wide_complex(actual) - expected) <=
            3 * limits::epsilon() * std::abs(expected) + 2.0L * limits::denorm_min());
  });
}

template <class T>
void check_exact_quotients(const division_list<T>& cases, const std::vector<T>& expected) {
  check_quotients(cases, [&](size_t index, T actual) {
    CHECK(are_identical(wide_complex(actual), wide_complex(expected[index])));
  });
}

// Each component of the dividend is divided as a real number is.
template <class T>
void check_signed_zeros() {
  division_list<T> cases;
  std::vector<T> expected;
  const long double tiny = std::numeric_limits<gb::real_t<T>>::denorm_min();
  for (const long double divisor : {4.0L, -4.0L, 1.0L})
    for (const long double x : {-1.0L, -0.0L, 0.0L, -tiny, 1.0L})
      for (const long double y : {-0.0L, 0.0L, -1.0L}) {
        cases.push_back({round_to<T>({x, y}), round_to<T>(divisor)});
        expected.push_back(round_to<T>({x / divisor, y / divisor}));
      }
  check_exact_quotients(cases, expected);
}

}  // namespace

TEST_SUITE_BEGIN("division");

TEST_CASE("random quotients over the whole range are accurate to a few rounding errors") {
  check_random_divisions<float>();
  if (get_round_count() > 1) check_random_divisions<double>();
  check_random_divisions<complex_float>();
  check_random_divisions<complex_double>();
}

TEST_CASE("complex quotients at the ends of the range") {
  constexpr float largest = std::numeric_limits<float>::max();
  check_exact_quotients<complex_float>({{{0x1p-149F, 0x1p-149F}, {0x1p-149F, 0x1p-149F}},
                                        {{0xFp124F, 0xFp124F}, {0x2p110F, 0x1p110F}},
                                        {{largest, largest}, {1, 1}},
                                        {{0x1p-149F, 0}, {0x1p-90F, 0x1p-90F}}},
                                       {{1, 0}, {147456, 49152}, {largest, 0}, {0x1p-60F, -0x1p-60F}});
  // In the last two, one part of the quotient is far below the other's rounding error.
  check_exact_quotients<complex_double>(
      {{{0x1p-1074, 0x1p-1074}, {0x1p-1074, 0x1p-1074}},
       {{0xFp1020, 0xFp1020}, {0x2p1006, 0x1p1006}},
       {{0x1p1023, 0x1p-1023}, {0x1p677, 0x1p-677}},
       {{0x1p-71, 0x1p1021}, {0x1p1001, 0x1p-323}}},
      {{1, 0}, {147456, 49152}, {0x1p346, -0x1p-1008}, {0x1p-1072, 0x1p20}});
}

TEST_CASE("complex quotients with Inf, NaN and a zero divisor") {
  check_exact_quotients<complex_float>({{{1, -2}, {0, 0}},
                                        {{0, 0}, {0, 0}},
                                        {{3e38F, 1e38F}, {INFINITY, INFINITY}},
                                        {{1, 2}, {1, INFINITY}},
                                        {{INFINITY, 3e38F}, {1.5, 1.5}},
                                        {{INFINITY, 1}, {1, INFINITY}},
                                        {{1, 1}, {1, NAN}},
                                        {{NAN, 1}, {1, 1}},
                                        {{0x1p100F, 0}, {0x1p-100F, 0x1p-100F}}},
                                       {{INFINITY, -INFINITY},
                                        {NAN, NAN},
                                        {0, -0.0F},
                                        {0, -0.0F},
                                        {INFINITY, -INFINITY},
                                        {NAN, NAN},
                                        {NAN, NAN},
                                        {NAN, NAN},
                                        {INFINITY, -INFINITY}});
}

TEST_CASE("a solve's quotient keeps the sign of zero") {
  check_signed_zeros<float>();
  if (get_round_count() > 1) check_signed_zeros<double>();
  check_signed_zeros<complex_float>();
  check_signed_zeros<complex_double>();
}

TEST_CASE("the zeros of a solve have the signs that substitution gives") {
  // The first unknown is 1 and the others are zeros. Most products are +0, and so leave a -0 as it is.
  const index_t order = 100;
  std::vector<float> matrix(order * order), rhs(order, -0.0F), expected(order);
  rhs[0] = 2;
  for (index_t row = 0; row < order; ++row) {
    float sum = rhs[row];
    for (index_t col = 0; col < row; ++col) {
      const bool negates = row % 3 == 0 && col == row / 4;
      matrix[row * order + col] =
          std::copysign(col == 0 ? 0.0F : 1.0F, negates ? -expected[col] : expected[col]);
      sum -= matrix[row * order + col] * expected[col];
    }
    matrix[row * (order + 1)] = row % 5 == 1 ? -2 : 2;
    expected[row] = sum / matrix[row * (order + 1)];
  }
  for (const gb::queue& q : get_shared_and_portable_queues()) {
    const bc::buffer a = upload(matrix, q), x = upload(rhs, q), b = upload(rhs, q),
                     alpha = upload<float>({1}, q);
    const auto triangle = gb::triangular(gb::row_major<float>(a, order, order), gb::lower);
    gb::trsv(q, triangle, gb::vector<float>(x, order));
    // A device alpha keeps a single column in trsm's own kernel.
    gb::trsm(q, gb::left, gb::scalar<float>(alpha), triangle, gb::col_major<float>(b, order, 1));
    CHECK(std::ranges::equal(download<float>(x, q), expected, are_identical));
    CHECK(std::ranges::equal(download<float>(b, q), expected, are_identical));
  }
}

TEST_CASE("potrf keeps the sign of zero, and takes subnormal and huge pivots") {
  for (const gb::queue& q : get_shared_and_portable_queues()) {
    const auto check_factor = [&](const std::vector<float>& values, index_t order,
                                  const std::vector<float>& expected) {
      const bc::buffer a = upload(values, q);
      CHECK(gb::potrf(q, gb::symmetric(gb::col_major<float>(a, order, order), gb::lower)) == 0);
      CHECK(std::ranges::equal(download<float>(a, q), expected, are_identical));
    };
    check_factor({0x1p-148F, 0x3p-148F, 0, 0xDp-148F}, 2, {0x1p-74F, 0x3p-74F, 0, 0x2p-74F});
    check_factor({0x1p126F, 0x1p126F, 0, 0x1.9p126F}, 2, {0x1p63F, 0x1p63F, 0, 0x1.8p62F});
    // Every product of two elements of L is +0, which leaves the -0 that it is subtracted from.
    const index_t order = 20;
    std::vector<float> values(order * order, -0.0F), expected = values;
    for (index_t i = 0; i < order; ++i) values[i * (order + 1)] = 4, expected[i * (order + 1)] = 2;
    check_factor(values, order, expected);
  }
}

TEST_CASE("complex rotg at the ends of the range") {
  for (const float scale : {0x1p-149F, 0x1p125F}) {
    CAPTURE(scale);
    const bc::buffer operands = upload<complex_float>({{0, 3 * scale}, {4 * scale, 0}, {}}),
                     cosine = upload<float>({0});
    gb::rotg(get_shared_queue(), gb::scalar<complex_float>(operands, 0),
             gb::scalar<complex_float>(operands, 1), gb::scalar<float>(cosine),
             gb::scalar<complex_float>(operands, 2));
    const std::vector<complex_float> results = download<complex_float>(operands);
    constexpr long double tolerance = 3 * std::numeric_limits<float>::epsilon();
    CHECK(std::abs(wide_complex(results[0]) / wide_complex(0, 5.0L * scale) - 1.0L) <= tolerance);
    CHECK(std::abs(download<float>(cosine)[0] - 0.6L) <= tolerance);
    CHECK(std::abs(wide_complex(results[2]) - wide_complex(0, 0.8L)) <= tolerance);
  }
}

TEST_SUITE_END();
