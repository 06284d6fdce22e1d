// Level 3 and convolution on the guarded schemes, in one panel and in several. Sums of small integers are
// exact.
#include <gpublas/detail/gemm/driver.hpp>

#include "../reference/guarded_plans.hpp"
#include "../support/checks.hpp"

using namespace test;

namespace {

constexpr index_t order = 648;

// Runs `call` with each guarded plan, and expects the bits of math::plain. `call` receives a queue and three
// square matrices of small integers, and overwrites the last. One row and one column of each is sparse, so
// that both the scheme and its fallback compute a part of the result. The plans run in one panel, and then
// under a workspace limit that divides the product.
template <class T, class Call>
void check_exact_call(Call&& call) {
  constexpr index_t sparse_index = 300;
  const gb::queue guarded_queue = get_guarded_queue(gb::precision_of<T>);
  std::mt19937 random(17);
  const auto draw_matrix = [&] {
    std::vector<T> values(order * order);
    const auto draw_integer = [&] { return static_cast<long double>(random() % 101) - 50; };
    for (index_t i = 0; i < order; ++i)
      for (index_t j = 0; j < order; ++j)
        if (i == j || (i != sparse_index && j != sparse_index))
          values[i * order + j] = round_to<T>({draw_integer(), draw_integer()});
    return values;
  };
  const std::vector<T> a = draw_matrix(), b = draw_matrix(), c = draw_matrix();
  const auto compute_result = [&](const gb::queue& q) {
    const bc::buffer a_buffer = upload(a, q), b_buffer = upload(b, q), c_buffer = upload(c, q);
    call(q, gb::row_major<T>(a_buffer, order, order), gb::col_major<T>(b_buffer, order, order),
         gb::row_major<T>(c_buffer, order, order));
    return download<T>(c_buffer, q);
  };
  const std::vector<T> expected = compute_result(get_shared_queue().math(gb::math::plain));

  index_t workspace_limit = gb::default_workspace_limit;
  for (const bool is_divided : {false, true}) {
    const gb::queue q = guarded_queue.workspace_limit(workspace_limit);
    clear_plan_cache(q);
    CHECK((compute_result(q) == expected));
    const gemm_descriptor descriptor = q.get_state().get_cache<gb::detail::gemm_plan_cache>().begin()->first;
    for (const gemm_plan& plan : list_guarded_plans(q, descriptor)) {
      INFO(describe_plan(descriptor, plan));
      CHECK((plan.panel_m < descriptor.m || plan.panel_n < descriptor.n) == is_divided);
      gb::detail::force_gemm_plan(q.get_state(), descriptor, plan);
      CHECK((compute_result(q) == expected));
      workspace_limit = std::min(workspace_limit, plan.workspace_bytes * 7 / 8);
    }
    clear_plan_cache(q);
  }
}

template <class T>
void check_gemm() {
  check_exact_call<T>(
      [](auto& q, const auto& a, const auto& b, const auto& c) { gb::gemm(q, 2, a, b, -1, c); });
}

// For a real T, these two are symm and syrk.
template <class T>
void check_hemm() {
  check_exact_call<T>([](auto& q, const auto& a, const auto& b, const auto& c) {
    gb::hemm(q, gb::detail::is_complex(gb::precision_of<T>) ? gb::right : gb::left, 2,
             gb::hermitian(a, gb::upper), b, -1, c);
  });
}
template <class T>
void check_herk() {
  check_exact_call<T>([](auto& q, const auto& a, const auto&, const auto& c) {
    gb::herk(q, 2, a, -1, gb::hermitian(c, gb::lower));
  });
}

template <class T>
void check_syr2k() {
  check_exact_call<T>([](auto& q, const auto& a, const auto& b, const auto& c) {
    gb::syr2k(q, 2, a, gb::transposed(b), -1, gb::symmetric(c, gb::upper));
  });
}

template <class T>
void check_left_trmm() {
  check_exact_call<T>([](auto& q, const auto& a, const auto&, const auto& c) {
    gb::trmm(q, gb::left, 2, gb::triangular(a, gb::lower, gb::unit), c);
  });
}

template <class T>
void check_right_trmm() {
  check_exact_call<T>([](auto& q, const auto& a, const auto&, const auto& c) {
    gb::trmm(q, gb::right, 2, gb::triangular(a, gb::lower), c);
  });
}

// 72 channels of 24 x 27 pixels, and 3 x 3 filters.
template <class T>
void check_convgemm() {
  check_exact_call<T>([](auto& q, const auto& a, const auto& b, const auto& c) {
    gb::convgemm(q, {{24, 27}, 3, 1}, 2, a, gb::transposed(b).block(0, 0, order / 9, order), -1, c);
  });
}

// A CPU compiles the programs of each case for many seconds, so it runs one case of each kind of structure.
void skip_on_cpu() { SKIP_UNLESS(!get_properties().is_cpu, "another case covers this structure on a CPU"); }

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments name a template and types
#define TEST_EXACT_CALL(name, function, first_type, second_type) \
  TEST_CASE(name " in " #first_type) { function<first_type>(); } \
  TEST_CASE(name " in " #second_type) {                          \
    skip_on_cpu();                                               \
    function<second_type>();                                     \
  }
// NOLINTEND(bugprone-macro-parentheses)

using complex_double = std::complex<double>;

TEST_SUITE_BEGIN("guarded_level3");

TEST_EXACT_CALL("gemm", check_gemm, double, float)
TEST_EXACT_CALL("symm", check_hemm, float, double)
TEST_EXACT_CALL("hemm", check_hemm, complex_double, complex_float)
TEST_EXACT_CALL("syrk", check_herk, double, float)
TEST_EXACT_CALL("herk", check_herk, complex_float, complex_double)
TEST_EXACT_CALL("syr2k", check_syr2k, double, float)
TEST_EXACT_CALL("trmm from the left", check_left_trmm, double, float)
TEST_EXACT_CALL("trmm from the right", check_right_trmm, float, double)
TEST_EXACT_CALL("convgemm", check_convgemm, double, float)

TEST_SUITE_END();
