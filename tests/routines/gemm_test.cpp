// GEMM: coefficients, empty sizes, batches, the fused epilogue, panels, and seeded random calls.
#include "../reference/gemm.hpp"

#include <set>

#include "../support/checks.hpp"

using namespace test;

TEST_SUITE_BEGIN("gemm");

TEST_EACH_PRECISION("random calls", check_random_calls) {
  // A CPU compiles few programs, which leaves time for more calls.
  const int call_count = scale_call_count(get_properties().is_cpu ? 100 : 16);
  for (int call = 0; call < call_count; ++call) {
    const unsigned seed = 100000 * static_cast<unsigned>(type) + call;
    CAPTURE(seed);
    CHECK(gemm_fixture(get_shared_queue(), make_random_gemm_case(type, seed, 300)).run() == "");
  }
}

TEST_EACH_PRECISION("zero scalars and empty sizes", check_trivial_calls) {
  for (const auto& [m, n, k] : {std::array<index_t, 3>{33, 33, 16}, {2, 1, 0}, {0, 4, 4}, {4, 0, 4}})
    for (const int alpha : {0, 1})
      for (const int beta : {0, 1, 2}) {
        gemm_case spec = make_gemm_case(type, m, n, k);
        spec.alpha = k == 0 && alpha == 1 ? INFINITY : alpha;
        spec.beta = beta;
        CHECK(gemm_fixture(get_shared_queue(), spec).run() == "");
      }
}

TEST_EACH_PRECISION("batches", check_batches) {
  gemm_case spec = make_gemm_case(type, 72, 40, 136);
  spec.batch_count = 5;
  spec.beta = {0.5, 1};
  spec.b.batching = batch_layout::broadcast;
  check_each_plan_kind(spec);
  spec.a.batching = spec.b.batching = spec.c.batching = batch_layout::shuffled_offsets;
  spec.has_per_entry_coefficients = true;
  check_each_plan_kind(spec);
}

TEST_CASE("a batch of more than 65,535 tiny matrices") {
  gemm_case spec = make_gemm_case(precision::float32, 3, 2, 4);
  spec.batch_count = clamp_size_for_oclgrind(70001, 80);
  check_each_plan_kind(spec);
}

namespace {
void check_bias_and_activation(precision type) {
  for (const bool is_per_row : {false, true}) {
    gemm_case spec = make_gemm_case(type, 72, 136, 136);
    spec.beta = 0.5;
    spec.is_bias_per_row = is_per_row;
    spec.bias_increment = is_per_row ? -2 : 1;
    spec.activation = is_per_row ? gb::relu : gb::gelu;
    check_each_plan_kind(spec);
  }
}
}  // namespace

TEST_IN_PRECISION("bias and activation in half", check_bias_and_activation, half)
TEST_IN_PRECISION("bias and activation in float", check_bias_and_activation, float32)
TEST_IN_PRECISION("bias and activation in double", check_bias_and_activation, float64)

TEST_CASE("a GEMM that exceeds a small workspace limit runs in panels") {
  for (const precision type : {precision::half, precision::float32})
    for (const index_t count : {0, 5}) {
      const index_t limit = 1024 * (is_on_oclgrind() ? 18 * index_t{gb::detail::get_element_bytes(type)}
                                    : type == precision::half ? 200
                                                              : 600);
      const gb::queue q = gb::queue().workspace_limit(limit);
      gemm_case spec = count == 0 ? make_gemm_case(type, 801, 603, 129) : make_gemm_case(type, 201, 131, 129);
      if (is_on_oclgrind()) spec.m = count == 0 ? 301 : spec.m, spec.n = 8;
      spec.batch_count = count;
      spec.a.batching = batch_layout::shuffled_offsets;
      spec.has_per_entry_coefficients = count > 0;
      spec.beta = 2;
      spec.bias_increment = 1;
      gemm_fixture fixture(q, spec);
      CHECK(fixture.run() == "");
      std::set<std::string_view> paneled_mainloops;
      for (const auto& plan : fixture.list_plans())
        if (fixture.describe_plan(plan).find("panels") != std::string::npos &&
            paneled_mainloops.insert(plan.config.get_name()).second)
          check_plan(fixture, plan);
      CHECK(!paneled_mainloops.empty());
      CHECK(get_workspace_bytes(q) <= limit);
    }
}

TEST_CASE("GEMM runs with a workspace limit of zero") {
  const gb::queue q = gb::queue().workspace_limit(0);
  CHECK(gemm_fixture(q, make_gemm_case(precision::float32, 70, 50, 300)).run() == "");
  CHECK(get_workspace_bytes(q) == 0);
}

TEST_CASE("the tiles beyond the last full wave use split-K") {
  for (const precision type : filter_supported({precision::half, precision::float32, precision::float64})) {
    gemm_case spec = make_gemm_case(type, 64, 64, 264);
    spec.batch_count = 2 * get_properties().compute_units + 3;
    gemm_fixture fixture(get_shared_queue(), spec);
    std::set<std::pair<std::string_view, gb::detail::producer_kind>> kinds;
    for (const auto& plan : fixture.list_plans())
      if (plan.max_split_tile_count > 0 &&
          plan.make_schedule(spec.m, spec.n, spec.batch_count).data_parallel_tile_count > 0 &&
          kinds.emplace(plan.config.get_name(), plan.config.producer).second)
        check_plan(fixture, plan);
    CHECK(!kinds.empty());
  }
}

TEST_CASE("a GEMM with a large k gives the same bits every time") {
  gemm_fixture fixture(get_shared_queue(), make_gemm_case(precision::float32, 40, 24, 20000));
  for (const auto& plan : fixture.list_best_plan_per_kind()) {
    check_plan(fixture, plan);
    const std::vector<char> first_result = fixture.get_result_bytes();
    for (int repeat = 0; repeat < clamp_size_for_oclgrind(10, 8); ++repeat) {
      fixture.run(plan);
      CHECK(fixture.get_result_bytes() == first_result);
    }
  }
}

TEST_SUITE_END();
