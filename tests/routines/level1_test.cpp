// Level 1: seeded random calls, and inputs that break other libraries.
#include "../reference/level1.hpp"

#include <boost/compute/container/vector.hpp>

#include "../support/checks.hpp"

using namespace test;

namespace {

// A vector view that owns its buffer.
template <class T>
struct owning_vector : gb::vector_view<T> {
  owning_vector(const std::vector<T>& host_values, index_t increment = 1, index_t size = -1)
      : buffer(upload(host_values)) {
    static_cast<gb::vector_view<T>&>(*this) =
        gb::vector<T>(buffer, size < 0 ? static_cast<index_t>(host_values.size()) : size, increment);
  }
  std::vector<T> read_values() const { return download<T>(buffer); }
  gb::scalar_view<T> get_scalar(index_t i) const { return gb::scalar<T>(buffer, i); }

  bc::buffer buffer;
};

using owning_floats = owning_vector<float>;

template <class T>
std::vector<T> run_rotg(T a, T b) {
  const owning_vector<T> x({a, b, 7});
  const owning_vector<gb::real_t<T>> c({7});
  gb::rotg(get_shared_queue(), x.get_scalar(0), x.get_scalar(1), c.get_scalar(0), x.get_scalar(2));
  const std::vector<T> result = x.read_values();
  return {result[0], result[1], c.read_values()[0], result[2]};
}

template <class T>
bool are_all_close(const std::vector<T>& actual, const std::vector<T>& expected) {
  return std::equal(actual.begin(), actual.end(), expected.begin(),
                    [](T x, T y) { return std::abs(x - y) <= 1e-6F * std::abs(y); });
}

}  // namespace

TEST_SUITE_BEGIN("level1");

TEST_EACH_PRECISION("random vector calls", check_random_level1_calls) {
  // The portable kernels differ only in how they merge partial results, so they run in only two precisions.
  const bool tests_portable_kernels = type == precision::half || type == precision::complex128;
  for (int call = 0; call < scale_call_count(300); ++call) {
    const unsigned seed = 100000 * static_cast<unsigned>(type) + call;
    CAPTURE(seed);
    CHECK(run_random_level1_call(
              tests_portable_kernels && call % 2 == 0 ? get_portable_queue() : get_shared_queue(), type, seed,
              call % 5 == 0 ? clamp_size_for_oclgrind(400000, 40000) : 9000) == "");
  }
}

TEST_CASE("scal by zero keeps NaN") {
  const owning_floats x({NAN, INFINITY, 1});
  gb::scal(get_shared_queue(), 0, x);
  const float_vector result = x.read_values();
  CHECK((std::isnan(result[0]) && std::isnan(result[1]) && result[2] == 0));
}

TEST_CASE("a real alpha scales each component of a complex Inf separately") {
  const owning_vector<complex_float> x({complex_float(INFINITY, 1)});
  const owning_floats two({2});
  gb::scal(get_shared_queue(), 3, x);
  gb::scal(get_shared_queue(), two.get_scalar(0), x);
  CHECK(x.read_values()[0] == complex_float(INFINITY, 6));
}

TEST_CASE("empty reductions give zero") {
  const owning_floats empty({1}, 1, 0), result({777});
  bc::vector<index_t> index_result(size_t{1}, index_t{777}, get_shared_queue());
  gb::dot(get_shared_queue(), empty, empty, result.get_scalar(0));
  gb::iamax(get_shared_queue(), empty, gb::scalar(index_result));
  CHECK(result.read_values()[0] == 0);
  CHECK(download<index_t>(index_result.get_buffer())[0] == 0);
}

TEST_CASE("nrm2 neither overflows nor underflows") {
  const gb::queue& q = get_shared_queue();
  const auto get_norm_ratio = [&](const auto& x, double expected) { return gb::nrm2(q, x) / expected; };
  CHECK(get_norm_ratio(owning_floats({3e20F, 4e20F}), 5e20) == doctest::Approx(1).epsilon(2e-7));
  CHECK(get_norm_ratio(owning_floats({3e-30F, 4e-30F}), 5e-30) == doctest::Approx(1).epsilon(2e-7));
  CHECK(get_norm_ratio(owning_floats({0x3p42F, 0x4p42F, 0xCp42F}), 0xDp42) ==
        doctest::Approx(1).epsilon(2e-7));
  CHECK(get_norm_ratio(owning_floats({0x3p-46F, 0x4p-46F, 0xCp-46F}), 0xDp-46) ==
        doctest::Approx(1).epsilon(2e-7));
  CHECK(get_norm_ratio(owning_floats(float_vector(1 << 20, 0x1p117F)), 0x1p127) == 1);
  CHECK(gb::nrm2(q, owning_vector<gb::half>({49152, 49152, 49152, 49152})) == 98304);
  CHECK(gb::nrm2(q, owning_vector<gb::bfloat16>({0x3p100, 0x4p100})) == 0x5p100F);
  CHECK(gb::nrm2(q, owning_floats({-INFINITY, 0, INFINITY})) == INFINITY);
  CHECK(std::isnan(gb::nrm2(q, owning_floats({INFINITY, NAN, 1e-30F}))));
}

TEST_CASE("nrm2 neither overflows nor underflows in double") {
  skip_unless_supported(precision::float64);
  const gb::queue& q = get_shared_queue();
  CHECK(gb::nrm2(q, owning_vector<double>({3e300, 1e-300, 4e300})) / 5e300 ==
        doctest::Approx(1).epsilon(4e-16));
  CHECK(gb::nrm2(q, owning_vector<double>({0x3p-1074, 0x4p-1074})) == 0x5p-1074);
}

TEST_CASE("index searches return the first of equal elements, and the first NaN") {
  const gb::queue& q = get_shared_queue();
  CHECK(gb::iamax(q, owning_floats({1, -7, 7, 7})) == 1);
  CHECK(gb::iamax(q, owning_floats({0, NAN, 2})) == 1);
  CHECK(gb::iamax(q, owning_floats({NAN, 0, 2})) == 0);
  CHECK(gb::iamin(q, owning_floats({INFINITY, -INFINITY})) == 0);
  CHECK(gb::imin(q, owning_floats({1, 0.0F, -0.0F})) == 1);
  const index_t size = clamp_size_for_oclgrind(3000000, 30000),
                first_index = clamp_size_for_oclgrind(1234567, 12345),
                second_index = clamp_size_for_oclgrind(2345678, 23456);
  float_vector elements(size, 1);
  elements[first_index] = elements[second_index] = -2;
  CHECK(gb::iamax(q, owning_floats(elements)) == first_index);
  CHECK(gb::iamax(q, owning_floats(elements, -1)) == size - 1 - second_index);
  CHECK(gb::asum(q, owning_floats(elements)) == size + 2);
}

TEST_CASE("a long sum of one value accumulates little rounding error") {
  const index_t size = clamp_size_for_oclgrind(1000000, 10000);
  const owning_floats tenths({0.1F}, 0, size);
  CHECK(gb::sum(get_shared_queue(), tenths) / size == doctest::Approx(0.1F).scale(0).epsilon(100 * 0x1p-24));
}

TEST_CASE("signed increments") {
  const owning_floats y({0, 0, 0}), z({1, 2});
  gb::axpy(get_shared_queue(), 1, owning_floats({1, 2, 3}, -1), y);
  gb::axpy(get_shared_queue(), 1, owning_floats({5}, 0, 2), z);
  CHECK(y.read_values() == float_vector{3, 2, 1});
  CHECK(z.read_values() == float_vector{6, 7});
}

TEST_CASE("axpy writes nothing past the end") {
  for (const int n : {4, 8, 64, 96, 100}) {
    const owning_floats y(float_vector(n + 256, 9), 1, n);
    gb::axpy(get_shared_queue(), 1, owning_floats(float_vector(n + 256, 1), 1, n), y);
    float_vector expected(n, 10);
    expected.resize(n + 256, 9);
    CHECK(y.read_values() == expected);
  }
}

TEST_CASE("a double alpha converts for half vectors") {
  const owning_vector<gb::half> y({0});
  gb::axpy(get_shared_queue(), 2.0, owning_vector<gb::half>({1}), y);
  CHECK(y.read_values()[0] == 2);
}

TEST_CASE("a float alpha converts to double") {
  skip_unless_supported(precision::float64);
  const owning_vector<double> z({1});
  gb::axpy(get_shared_queue(), 0.5F, z, z);
  CHECK(z.read_values()[0] == 1.5);
}

TEST_CASE("batched axpy takes an alpha for each entry") {
  const owning_floats x({1, 2}), y({10, 20, 30, 40}, 1, 2);
  gb::axpy(get_shared_queue(), gb::per_entry(float_vector{1, -1}), x,
           gb::batch(gb::vector_view<float>(y), {2, 0}));
  CHECK(y.read_values() == float_vector{9, 18, 31, 42});
}

TEST_CASE("dsdot and sdsdot sum in double") {
  skip_unless_supported(precision::float64);
  const owning_floats x({1e8, 1, -1e8}), y({1, 0.5, 1}), result({0});
  const owning_vector<double> double_result({0});
  gb::dsdot(get_shared_queue(), x, y, double_result.get_scalar(0));
  gb::sdsdot(get_shared_queue(), 2, x, y, result.get_scalar(0));
  CHECK(double_result.read_values()[0] == 0.5);
  CHECK(result.read_values()[0] == 2.5);
  CHECK(gb::dsdot(get_shared_queue(), x, x) == 2e16 + 1);
  CHECK(gb::sdsdot(get_shared_queue(), -1, x, y) == -0.5);
}

TEST_CASE("a reduction's result serves as alpha and beta of GEMM") {
  const owning_floats x({3, 4}), scalars({0, 0}), c({1});
  gb::dot(get_shared_queue(), x, x, scalars.get_scalar(0));
  gb::nrm2(get_shared_queue(), x, scalars.get_scalar(1));
  const auto row = gb::row_major<float>(x.buffer, 1, 2);
  gb::gemm(get_shared_queue(), -scalars.get_scalar(0) / scalars.get_scalar(1), row, gb::transposed(row),
           scalars.get_scalar(1), gb::row_major<float>(c.buffer, 1, 1));
  CHECK(c.read_values()[0] == -5 * 25 + 5);
}

TEST_CASE("rotg") {
  CHECK(are_all_close(run_rotg(3.0F, 4.0F), {5, 1 / 0.6F, 0.6F, 0.8F}));
  CHECK(are_all_close(run_rotg(-4e30F, 3e30F), {-5e30F, -0.6F, 0.8F, -0.6F}));
  CHECK(run_rotg(0.0F, 0.0F) == float_vector{0, 0, 1, 0});
  CHECK(run_rotg(0.0F, -2.0F) == float_vector{-2, 1, 0, 1});
  CHECK(are_all_close(run_rotg(complex_float(0, 3e25F), complex_float(4e25F, 0)),
                      {complex_float(0, 5e25F), complex_float(4e25F, 0), 0.6F, complex_float(0, 0.8F)}));
  CHECK(are_all_close(run_rotg(complex_float(0), complex_float(3, 4)),
                      {5, complex_float(3, 4), 0, complex_float(0.6F, -0.8F)}));
}

TEST_CASE("rotg does not underflow in double") {
  skip_unless_supported(precision::float64);
  CHECK(are_all_close(run_rotg(3e-300, -4e-300), {-5e-300, -1 / 0.6, -0.6, 0.8}));
}

TEST_CASE("rotmg makes a rotation that zeroes y and keeps the weighted norm") {
  skip_unless_supported(precision::float64);
  const std::vector<std::vector<double>> inputs = {{2, 3, 5, 1},       {2, 3, 1, 5},    {1e-12, 2e-20, 3, 1},
                                                   {4e15, 1e20, 1, 2}, {2, -0.1, 3, 1}, {2, 3, 4, 0}};
  std::vector<double> flags;
  for (const std::vector<double>& input : inputs) {
    const owning_vector<double> scalars(input), param({9, 9, 9, 9, 9}), x({input[2]}), y({input[3]});
    gb::rotmg(get_shared_queue(), scalars.get_scalar(0), scalars.get_scalar(1), scalars.get_scalar(2),
              scalars.get_scalar(3), param);
    gb::rotm(get_shared_queue(), x, y, param);
    const std::vector<double> output = scalars.read_values();
    CHECK(x.read_values()[0] / output[2] == doctest::Approx(1).epsilon(1e-14));
    CHECK(std::fabs(y.read_values()[0] * y.read_values()[0] * output[1]) <=
          1e-28 * output[0] * output[2] * output[2]);
    CHECK(output[0] * output[2] * output[2] /
              (input[0] * input[2] * input[2] + input[1] * input[3] * input[3]) ==
          doctest::Approx(1).epsilon(1e-14));
    CHECK((output[0] > 0x1p-24 && output[0] < 0x1p24));
    flags.push_back(param.read_values()[0]);
  }
  CHECK(flags == std::vector<double>{0, 1, -1, -1, 0, -2});
}

TEST_CASE("invalid level 1 calls throw") {
  const gb::queue& q = get_shared_queue();
  const owning_floats x({1, 2, 3, 4}), y({5, 6, 7});
  const auto make_subvector = [&](index_t n, index_t increment, index_t offset) {
    return gb::vector<float>(x.buffer, n, increment, offset);
  };
  check_throws(gb::errc::shape_mismatch, "gpublas::axpy: x has 4 elements and y has 3",
               [&] { gb::axpy(q, 1, x, y); });
  check_throws(gb::errc::out_of_bounds, "needs 5 elements",
               [&] { gb::copy(q, make_subvector(3, -2, 0), y); });
  check_throws(gb::errc::overlap, "overlaps the input x",
               [&] { gb::copy(q, make_subvector(3, 1, 0), make_subvector(3, 1, 1)); });
  check_throws(gb::errc::overlap, "overlaps the input x", [&] { gb::copy(q, make_subvector(4, -1, 0), x); });
  check_throws(gb::errc::overlap, "increment 0", [&] { gb::copy(q, y, make_subvector(3, 0, 0)); });
  check_throws(gb::errc::overlap, "overlaps the input alpha", [&] { gb::scal(q, x.get_scalar(2), x); });
  check_throws(gb::errc::overlap, "result overlaps", [&] { gb::sum(q, x, x.get_scalar(3)); });
  check_throws(gb::errc::overlap, "shared by the entries",
               [&] { gb::swap(q, make_subvector(1, 1, 0), gb::batch(make_subvector(1, 1, 1), 2, 1)); });
  check_throws(gb::errc::out_of_bounds, "alpha", [&] { gb::scal(q, y.get_scalar(3), x); });
  CHECK(x.read_values() == float_vector{1, 2, 3, 4});
  gb::swap(q, make_subvector(2, 2, 0), make_subvector(2, 2, 1));
  CHECK(x.read_values() == float_vector{2, 1, 4, 3});
}

TEST_SUITE_END();
