// GEMM with special values and extreme magnitudes, on every mainloop.
#include <algorithm>
#include <cmath>
#include <limits>

#include "../reference/gemm.hpp"
#include "../support/checks.hpp"

using namespace test;
using optional_value = std::optional<wide_complex>;

namespace {

// Large enough for several tiles and blocks of k, and for the tensor cores.
gemm_case make_default_case(precision type) { return make_gemm_case(type, 136, 72, 200); }

// These wrap an index into the default case, which is smaller on Oclgrind.
index_t wrap_row(index_t i) { return i % make_default_case(precision::float32).m; }
index_t wrap_col(index_t j) { return j % make_default_case(precision::float32).n; }
index_t wrap_k_index(index_t k_index) { return k_index % make_default_case(precision::float32).k; }

// A deterministic value with a full significand, of either sign and near 2^exponent.
wide_complex make_value(int exponent, index_t i, index_t j) {
  const long double x = std::sin(static_cast<long double>(i * 131 + j * 17 + 1));
  return {std::ldexp(x + std::copysign(1.0L, x), exponent), std::ldexp(std::cos(7 * x), exponent)};
}

auto make_generator(int exponent) {
  return [=](index_t i, index_t j) { return optional_value(make_value(exponent, i, j)); };
}

bool has_subnormals(precision type) {
  const cl_device_info query =
      gb::detail::is_double(type) ? CL_DEVICE_DOUBLE_FP_CONFIG : CL_DEVICE_SINGLE_FP_CONFIG;
  return (get_shared_queue().device().get_info<cl_device_fp_config>(query) & CL_FP_DENORM) != 0;
}

}  // namespace

TEST_SUITE_BEGIN("special_values");

TEST_EACH_PRECISION("Inf and NaN propagate only to the results that depend on them",
                    check_non_finite_values) {
  gemm_case spec = make_default_case(type);
  spec.a.generator = [](index_t i, index_t k_index) -> optional_value {
    if (i == 3 && k_index == wrap_k_index(199)) return wide_complex(INFINITY, 1);
    if (i == wrap_row(70) && k_index == wrap_k_index(64)) return wide_complex(NAN, 0);
    if (i == wrap_row(135) && k_index < 2) return wide_complex(k_index == 0 ? INFINITY : -INFINITY, 0.5);
    return {};
  };
  spec.b.generator = [](index_t k_index, index_t j) -> optional_value {
    if (j == 5 && k_index == wrap_k_index(199)) return wide_complex(0, 0);
    return j == wrap_col(71) && k_index == wrap_k_index(100) ? optional_value(wide_complex(-INFINITY, 2))
                                                             : optional_value();
  };
  check_each_plan_kind(spec);

  spec.a.generator = [](index_t i, index_t k_index) {
    return i == wrap_row(70) && k_index == wrap_k_index(64) ? optional_value(wide_complex(NAN, 0))
                                                            : optional_value();
  };
  spec.b.generator = nullptr;
  check_each_plan_kind(spec);
}

TEST_CASE("floats near the ends of the range keep their precision") {
  const std::pair<int, int> exponents[] = {{-120, 100}, {100, -120}, {-63, -63}, {-60, -55},  {-104, 0},
                                           {0, -110},   {126, -20},  {58, 58},   {-140, 120}, {-70, -70}};
  for (const precision type : {precision::float32, precision::complex64})
    for (const auto& exponent_pair : exponents) {
      if (!has_subnormals(type) && std::min({exponent_pair.first, exponent_pair.second,
                                             exponent_pair.first + exponent_pair.second}) < -110)
        continue;
      CAPTURE(exponent_pair.first);
      CAPTURE(exponent_pair.second);
      gemm_case spec = make_default_case(type);
      spec.a.generator = make_generator(exponent_pair.first);
      spec.b.generator = make_generator(exponent_pair.second);
      check_each_plan_kind(spec);
    }
}

TEST_CASE("a tiny row or column among ordinary ones keeps its precision") {
  gemm_case spec = make_default_case(precision::float32);
  spec.a.generator = [](index_t i, index_t k_index) {
    return i == wrap_row(77) || (i + k_index) % 41 == 0 ? optional_value(make_value(-118, i, k_index))
                                                        : optional_value();
  };
  spec.b.generator = [](index_t k_index, index_t j) {
    return j == wrap_col(40) ? optional_value(make_value(90, k_index, j)) : optional_value();
  };
  check_each_plan_kind(spec);
  std::swap(spec.a.generator, spec.b.generator);
  check_each_plan_kind(spec);
}

TEST_CASE("the largest float stays finite, and a sum beyond it is Inf") {
  gemm_case spec = make_default_case(precision::float32);
  spec.a.generator = [](index_t i, index_t k_index) {
    return i == 9 && k_index < 2 ? optional_value(std::numeric_limits<float>::max()) : optional_value();
  };
  spec.b.generator = [](index_t k_index, index_t j) {
    return k_index >= 2 ? optional_value() : optional_value(j % 2 == 0 ? 0.25L : j % 4 == 1 ? 0.75L : -0.75L);
  };
  check_each_plan_kind(spec);
}

TEST_CASE("magnitudes spread over 80 binades") {
  gemm_case spec = make_default_case(precision::float32);
  spec.a.generator = [](index_t i, index_t k_index) {
    return optional_value(make_value(static_cast<int>((i * 7 + k_index * 13) % 81) - 40, i, k_index));
  };
  spec.b.generator = [](index_t k_index, index_t j) {
    return optional_value(make_value(static_cast<int>((j * 5 + k_index * k_index) % 81) - 40, k_index, j));
  };
  check_each_plan_kind(spec);
}

TEST_EACH_PRECISION("A times the identity is A, bit for bit", check_identity) {
  gemm_case spec = make_gemm_case(type, 136, 200, 200);
  spec.k = spec.n;
  spec.b.generator = [](index_t k_index, index_t j) { return optional_value(k_index == j ? 1 : 0); };
  gemm_fixture fixture(get_shared_queue(), spec);
  for (const auto& plan : fixture.list_best_plan_per_kind()) {
    check_plan(fixture, plan);
    const full_matrix a = fixture.get_a(), c = fixture.get_result();
    CHECK(std::ranges::equal(a.elements, c.elements, {}, &full_matrix::element::value,
                             &full_matrix::element::value));
  }
}

TEST_CASE("16-bit inputs are summed in float") {
  for (const precision type : {precision::half, precision::bfloat16}) {
    gemm_case spec{type, type, 1, 1, 4096};
    spec.a.generator = spec.b.generator = [](index_t, index_t) { return optional_value(1); };
    gemm_fixture fixture(get_shared_queue(), spec);
    CHECK(fixture.run() == "");
    CHECK(fixture.get_result().get_term(0, 0).value == wide_complex(4096));
  }
}

TEST_CASE("16-bit subnormals and overflow") {
  gemm_case spec = make_default_case(precision::half);
  spec.a.generator = make_generator(-20);
  spec.b.generator = make_generator(10);
  check_each_plan_kind(spec);
  spec.a.generator = make_generator(8);
  spec.b.generator = [](index_t k_index, index_t) { return optional_value(k_index == 0 ? 512 : 0); };
  check_each_plan_kind(spec);
}

TEST_CASE("activations propagate NaN and Inf") {
  for (const gb::activation activation : {gb::relu, gb::gelu}) {
    gemm_case spec = make_default_case(precision::float32);
    spec.activation = activation;
    spec.a.generator = [](index_t i, index_t k_index) {
      return k_index == 0 && i < 2 ? optional_value(i == 0 ? NAN : INFINITY) : optional_value();
    };
    check_each_plan_kind(spec);
  }
}

TEST_SUITE_END();
