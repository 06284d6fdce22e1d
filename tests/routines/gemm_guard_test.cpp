// The guarded schemes, fp16x3 and int8_crt: accuracy on difficult data, and which scheme computes it.
#include <numbers>
#include <set>

#include "../reference/guarded_plans.hpp"
#include "../support/checks.hpp"
#include "../support/fault_injection.hpp"

using namespace test;
using gb::detail::is_double;

namespace {

constexpr index_t default_m = 200, default_n = 136, default_k = 392;

// Element (row, k_index) of A, or of the transpose of B, as a function of a random `value` whose components
// have magnitudes in [1/2, 1).
using element_function = std::function<wide_complex(wide_complex value, index_t row, index_t k_index)>;

struct data_kind {
  const char* name;
  rejection expected;
  element_function make_a, make_b = make_a;
};

wide_complex scale_by(wide_complex value, index_t exponent) {
  return value * std::ldexp(1.0L, static_cast<int>(exponent));
}

wide_complex keep_value(wide_complex value, index_t, index_t) { return value; }

element_function make_scaling(int exponent) {
  return [=](wide_complex value, index_t, index_t) { return scale_by(value, exponent); };
}

element_function make_single_replacement(long double replacement) {
  return [=](wide_complex value, index_t row, index_t k_index) {
    return row == 131 && k_index == 70 ? replacement : value;
  };
}

// In the first `row_count` rows of A, one tiny value is the only one that meets a nonzero of B. The rows'
// statistics accept this, and only a product can reject it.
data_kind make_isolated_tiny_value(index_t row_count) {
  return {"isolated tiny value", rejection::some,
          [=](wide_complex value, index_t row, index_t k_index) {
            if (row >= row_count || k_index < 100) return value;
            return k_index == 300 ? scale_by(value, -35) : 0;
          },
          [](wide_complex value, index_t, index_t k_index) { return k_index < 100 ? 0 : value; }};
}

// Rows of A and B are parallel or opposite. Their norms cover a binade in small steps, so some sums are as
// near to the range of the moduli as the scaling allows.
data_kind make_parallel_rows() {
  return {"parallel rows", rejection::none, [](wide_complex, index_t row, index_t k_index) {
            const long double sign = (row + k_index / 3) % 2 == 0 ? 1 : -1;
            return std::polar(std::exp2(row / 136.0L), std::numbers::pi_v<long double> / 4) * sign;
          }};
}

wide_complex get_permutation_element(wide_complex, index_t row, index_t k_index) {
  return k_index == row * 5 % default_k ? 1 : 0;
}

std::vector<data_kind> list_data_kinds(precision type) {
  const auto get_k_exponent = [](index_t k_index) { return k_index * 7 % 61 - 30; };
  std::vector<data_kind> kinds = {
      {"ordinary", rejection::none, keep_value},
      {"rectified", rejection::none,
       [](wide_complex value, index_t, index_t) { return value.real() > 0 ? value : 0; }},
      {"graded rows", rejection::none,
       [](wide_complex value, index_t row, index_t) { return scale_by(value, row * 13 % 101 - 50); }},
      {"rows of zeros beside tiny values", rejection::none,
       [](wide_complex value, index_t row, index_t k_index) {
         return row % 3 == 0 ? 0 : scale_by(value, k_index == row ? -30 : 0);
       }},
      {"cancellation between the halves of k", rejection::none,
       [](wide_complex, index_t row, index_t k_index) {
         const index_t position = k_index % (default_k / 2);
         return scale_by(std::polar(1.0L, 1.0L + (row + 7) * position * position), position == 9 ? -30 : 0);
       },
       [](wide_complex, index_t row, index_t k_index) {
         const index_t position = k_index % (default_k / 2);
         return std::polar(1.0L, 0.3L * (row + 1) * position * position) *
                (position == k_index ? 1.0L : -1.0L);
       }},
      {"scaled against each other along k", rejection::all,
       [=](wide_complex value, index_t, index_t k_index) { return scale_by(value, get_k_exponent(k_index)); },
       [=](wide_complex value, index_t, index_t k_index) {
         return scale_by(value, -get_k_exponent(k_index));
       }},
      {"decaying from the diagonal", rejection::all,
       [](wide_complex value, index_t row, index_t k_index) {
         return scale_by(value, -std::abs(row - k_index) / 4);
       }},
      {"decaying to underflow", rejection::all,
       [=](wide_complex value, index_t row, index_t k_index) {
         return scale_by(value, -std::abs(row - k_index) * (is_double(type) ? 16 : 2));
       }},
      {"sparse", rejection::all,
       [](wide_complex value, index_t row, index_t k_index) {
         return (row + k_index) % 61 == 0 ? value : 0;
       }},
      {"permutation", rejection::all, keep_value, get_permutation_element},
      {"one Inf", rejection::some, make_single_replacement(INFINITY), keep_value},
      {"one Inf and a column of zeros", rejection::some, make_single_replacement(INFINITY),
       [](wide_complex value, index_t row, index_t) { return row == 5 ? 0 : value; }},
      {"one NaN", is_double(type) ? rejection::some : rejection::none, make_single_replacement(NAN),
       keep_value},
      make_isolated_tiny_value(1),
  };
  if (is_double(type)) {
    kinds.insert(kinds.end(), {make_parallel_rows(),
                               {"subnormal products", rejection::none, make_scaling(-520)},
                               {"products that underflow to zero", rejection::none, make_scaling(-800)},
                               {"tiny times large", rejection::none, make_scaling(-870), make_scaling(480)},
                               {"subnormals", rejection::all, make_scaling(-1040), make_scaling(400)},
                               {"large products", rejection::none, make_scaling(490)},
                               {"products near overflow", rejection::all, make_scaling(507)}});
  } else {
    kinds.insert(kinds.end(),
                 {{"subnormal products", rejection::none, make_scaling(-68)},
                  {"products that underflow to zero", rejection::none, make_scaling(-120)},
                  {"subnormal times huge", rejection::none, make_scaling(-127), make_scaling(127)},
                  {"small subnormals", rejection::all, make_scaling(-140), make_scaling(100)},
                  {"large products", rejection::none, make_scaling(57)},
                  {"products near overflow", rejection::all, make_scaling(60)}});
  }
  return kinds;
}

// `seed` selects beta. It selects one of eight orientations and alignments too, or one of two on a CPU, which
// compiles each for seconds.
gemm_case make_case(precision type, const data_kind& kind, unsigned seed) {
  const auto make_generator = [&](const element_function& make_element, bool is_b) {
    return [=, random = std::mt19937(2 * seed + is_b)](index_t i, index_t j) mutable {
      const auto draw_component = [&] {
        return std::uniform_real_distribution<long double>(0.5, 0.999)(random) * (random() % 2 == 0 ? 1 : -1);
      };
      const wide_complex value{draw_component(), draw_component()};
      return std::optional(is_b ? make_element(value, j, i) : make_element(value, i, j));
    };
  };
  const unsigned layout = get_properties().is_cpu ? seed % 2 * 7 : seed;
  gemm_case spec = make_gemm_case(type, default_m, default_n, default_k);
  spec.a = {.is_row_major = layout % 2 == 0,
            .is_conjugated = seed % 5 < 2,
            .offset = layout / 4 % 2,
            .generator = make_generator(kind.make_a, false)};
  spec.b = {.is_row_major = layout / 2 % 2 == 0,
            .is_conjugated = seed % 5 < 2,
            .offset = layout / 4 % 2,
            .generator = make_generator(kind.make_b, true)};
  spec.beta = seed % 3 == 0 ? 0.5 : 0;
  return spec;
}

// Checks each guarded plan, and that it repeats its bits. Returns the decisions of the first.
rejection check_guarded_plans(const gb::queue& q, const gemm_case& spec) {
  gemm_fixture fixture(q, spec);
  const gemm_descriptor descriptor = fixture.get_descriptor();
  std::optional<rejection> first_rejection;
  for (const gemm_plan& plan : list_guarded_plans(q, descriptor)) {
    check_plan(fixture, plan);
    if (!first_rejection) first_rejection = read_rejection(q, descriptor, plan);
    const std::vector<char> first_result = fixture.get_result_bytes();
    check_plan(fixture, plan);
    CHECK((fixture.get_result_bytes() == first_result));
  }
  return first_rejection.value_or(rejection::none);
}

void check_data_kinds(precision type, unsigned first_kind) {
  const gb::queue q = get_guarded_queue(type);
  const std::vector<data_kind> kinds = list_data_kinds(type);
  for (unsigned index = first_kind; index < kinds.size(); index += 2) {
    const std::string name = kinds[index].name;
    CAPTURE(name);
    CHECK(check_guarded_plans(q, make_case(type, kinds[index], index)) == kinds[index].expected);
  }
}

void check_even_data_kinds(precision type) { check_data_kinds(type, 0); }
void check_odd_data_kinds(precision type) { check_data_kinds(type, 1); }

// Mixes scaling along k, a spread of magnitudes, sparsity and decay. Their strengths range from none to
// beyond what the guard accepts.
void check_random_difficult_data(precision type) {
  const gb::queue q = get_guarded_queue(type);
  std::set<rejection> rejections;
  for (int seed = 0; seed < scale_call_count(10); ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const auto draw_strength = [&] {
      return pick_random(random, 0.0L, 1.0L) * (seed % 10) * (is_double(type) ? 0.5L : 2.5L);
    };
    const long double k_scaling = draw_strength(), spread = draw_strength(), decay = draw_strength();
    const unsigned nonzero_percentage = pick_random(random, 100, 100, 50, 20);
    const auto make_function = [&](int sign) {
      return [=, values = std::mt19937(random())](wide_complex value, index_t row, index_t k_index) mutable {
        const long double exponent = sign * k_scaling * std::sin(0.7L * k_index) + row % 7 * 5 -
                                     spread * std::uniform_real_distribution<long double>()(values) -
                                     decay * std::abs(row - k_index) / default_k;
        return values() % 100 < nonzero_percentage ? value * std::exp2(exponent) : 0;
      };
    };
    const data_kind kind{"random", rejection::some, make_function(1), make_function(-1)};
    rejections.insert(check_guarded_plans(q, make_case(type, kind, seed)));
  }
  CHECK(rejections.contains(rejection::none));
  CHECK(rejections.contains(rejection::all));
}

// The failure message of the first guarded plan on `spec`, or an empty string.
std::string run_first_plan(const gb::queue& q, const gemm_case& spec) {
  gemm_fixture fixture(q, spec);
  return fixture.run(list_guarded_plans(q, fixture.get_descriptor()).front());
}

// The number of elements of A P that differ from those of A, for a permutation P.
index_t count_inexact_permuted_elements(const gb::queue& q, precision type) {
  gemm_fixture fixture(
      q, make_case(type, {"permutation", rejection::all, keep_value, get_permutation_element}, 7));
  fixture.run(list_guarded_plans(q, fixture.get_descriptor()).front());
  const full_matrix a = fixture.get_a(), result = fixture.get_result();
  index_t inexact_count = 0;
  for (index_t i = 0; i < default_m; ++i)
    for (index_t j = 0; j < default_n; ++j)
      inexact_count += result.at(i, j).value != a.at(i, j * 5 % default_k).value ? 1 : 0;
  return inexact_count;
}

void check_permutation(precision type) {
  CHECK(count_inexact_permuted_elements(get_guarded_queue(type), type) == 0);
}

void check_batches(precision type) {
  for (const batch_layout batching : {batch_layout::broadcast, batch_layout::shuffled_offsets}) {
    gemm_case spec = make_case(type, make_isolated_tiny_value(20), 3);
    spec.batch_count = 3;
    spec.a.batching = batching;
    spec.has_per_entry_coefficients = true;
    spec.bias_increment = 1;
    spec.activation = gb::relu;
    check_guarded_plans(get_guarded_queue(type), spec);
  }
}

// While it exists, new programs have `replacement` in place of `text`.
faulty_sources mutate_sources(const char* text, const char* replacement) {
  return faulty_sources(
      [=](std::string& source) { source = gb::detail::replace_all(source, text, replacement); });
}

}  // namespace

#define TEST_EACH_GUARDED_PRECISION(name, function)                \
  TEST_IN_PRECISION(name " in float", function, float32)           \
  TEST_IN_PRECISION(name " in complex float", function, complex64) \
  TEST_IN_PRECISION(name " in double", function, float64)          \
  TEST_IN_PRECISION(name " in complex double", function, complex128)

TEST_SUITE_BEGIN("gemm_guard");

TEST_EACH_GUARDED_PRECISION("the first half of the difficult data", check_even_data_kinds)
TEST_EACH_GUARDED_PRECISION("the second half of the difficult data", check_odd_data_kinds)
TEST_EACH_GUARDED_PRECISION("random difficult data", check_random_difficult_data)
TEST_EACH_GUARDED_PRECISION("a guarded product with a permutation is exact", check_permutation)
TEST_IN_PRECISION("a guarded float batch with a fused epilogue rejects a part of each entry", check_batches,
                  float32)
TEST_IN_PRECISION("a guarded double batch with a fused epilogue rejects a part of each entry", check_batches,
                  float64)

TEST_CASE("int8_crt samples a long k, and reduces its sums before they overflow") {
  for (const precision type : {precision::float64, precision::complex128}) {
    gemm_case spec = make_case(type, {"ordinary", rejection::none, keep_value}, 0);
    spec.m = spec.n = 32;
    spec.k = 33'000;
    CHECK(check_guarded_plans(get_guarded_queue(type), spec) == rejection::none);
  }
}

TEST_CASE("int8_crt rejects complex data whose imaginary parts are tiny") {
  const data_kind kind{"tiny imaginary parts", rejection::all, [](wide_complex value, index_t, index_t) {
                         return wide_complex(value.real(), std::ldexp(value.imag(), -30));
                       }};
  const gb::queue q = get_guarded_queue(precision::complex128);
  CHECK(check_guarded_plans(q, make_case(precision::complex128, kind, 0)) == kind.expected);
}

TEST_CASE("every bf16x6 configuration handles the ends of the range") {
  SKIP_UNLESS(get_properties().cuda_arch >= 80 && get_properties().is_data_center_gpu(),
              "the device has no bf16x6");
  const std::vector<data_kind> kinds = {
      {"subnormal times large", rejection::none, make_scaling(-135), make_scaling(90)},
      {"huge", rejection::none, make_scaling(59)},
      {"one Inf", rejection::none, make_single_replacement(INFINITY), keep_value}};
  for (const precision type : {precision::float32, precision::complex64}) {
    const unsigned seed = type == precision::float32 ? 4 : 1;
    for (const data_kind& kind : kinds) {
      INFO(std::string(kind.name));
      check_each_plan_kind(make_case(type, kind, seed));
    }
  }
}

TEST_CASE("an fp16x3 guard without its checkpoints is detected") {
  const gb::queue q = get_guarded_queue(precision::float32, true);
  const faulty_sources mutation =
      mutate_sources("THRESHOLD_PER_TINY_VALUE 0x1p11f", "THRESHOLD_PER_TINY_VALUE 0");
  CHECK(run_first_plan(q, make_case(precision::float32, make_isolated_tiny_value(1), 1)) != "");
}

TEST_CASE("an int8_crt guard without its thresholds is detected") {
  const gb::queue q = get_guarded_queue(precision::float64, true);
  const faulty_sources mutation = mutate_sources("crt.threshold_factor", "0");
  CHECK(run_first_plan(q, make_case(precision::float64, make_isolated_tiny_value(1), 1)) != "");
}

TEST_CASE("a scale that exceeds the range of the moduli is detected") {
  const gb::queue q = get_guarded_queue(precision::float64, true);
  const faulty_sources mutation = mutate_sources("NORM_MARGIN (1 + 0x1p-6f)", "NORM_MARGIN (1 - 0x1p-5f)");
  CHECK(run_first_plan(q, make_case(precision::float64, make_parallel_rows(), 1)) != "");
}

TEST_CASE("an fp16x3 guard that accepts sparse rows is detected") {
  const gb::queue q = get_guarded_queue(precision::float32, true);
  const faulty_sources mutation = mutate_sources("MIN_NONZERO_COUNT 16", "MIN_NONZERO_COUNT 1");
  CHECK(count_inexact_permuted_elements(q, precision::float32) > 0);
}

TEST_SUITE_END();
