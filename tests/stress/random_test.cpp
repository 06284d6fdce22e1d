// Seeded random calls of every routine with special values, and mutation tests that such calls detect a
// defect.
#include <future>

#include "../reference/gemm.hpp"
#include "../reference/lapack.hpp"
#include "../reference/level1.hpp"
#include "../reference/level2.hpp"
#include "../reference/level3.hpp"
#include "../reference/transform.hpp"
#include "../support/checks.hpp"
#include "../support/fault_injection.hpp"

using namespace test;

namespace {

enum class routine_group { level1, level2, gemm, level3, copies, convolutions, cholesky };

// `seed` selects the routine and its arguments. Returns a failure message, or an empty string.
std::string run_random_call(const gb::queue& q, routine_group group, precision type, unsigned seed,
                            index_t max_size, value_class values) {
  const level2_call level2 = make_random_level2_call(type, seed, 2 * max_size);
  const bool is_solve = group == routine_group::level2
                            ? level2.operation == level2_operation::solve
                            : group == routine_group::level3 &&
                                  level3_routines[seed % std::size(level3_routines)] == level3_routine::trsm;
  // A residual is meaningless if the solution overflows, or if the matrix is not positive definite.
  const bool needs_ordinary_values =
      (is_solve && values == value_class::huge) || group == routine_group::cholesky;
  const special_value_scope special_value_guard(needs_ordinary_values ? value_class::ordinary : values);
  const precision other_type = gb::detail::is_complex(type) ? precision::complex64 : precision::float32;
  switch (group) {
    case routine_group::level1: return run_random_level1_call(q, type, seed, 20 * max_size);
    case routine_group::level2: return run_level2(q, level2);
    case routine_group::gemm: return gemm_fixture(q, make_random_gemm_case(type, seed, max_size)).run();
    case routine_group::level3:
      return level3_fixture(q, make_random_level3_call(type, seed, 16, max_size)).run();
    case routine_group::copies:
      return run_random_copy(q, type, seed % 4 < 2 ? type : other_type, seed, max_size);
    case routine_group::cholesky: return run_cholesky(q, type, seed / 7 % max_size, seed);
    default: break;
  }
  convolution_spec conv = make_random_convolution(type, seed);
  conv.window.image = {conv.window.image.height % 9 + 1, conv.window.image.width % 9 + 1};
  return seed % 3 == 0   ? run_im2col(q, conv)
         : seed % 3 == 1 ? run_col2im(q, conv)
                         : make_convgemm_runner(q, conv)();
}

// What a seed selects besides the arguments.
struct call_class {
  routine_group group;
  precision type;
  value_class values;
};

call_class classify_seed(unsigned seed) {
  std::mt19937 random(seed);
  return {pick_random(random, routine_group::level1, routine_group::level1, routine_group::level2,
                      routine_group::level2, routine_group::gemm, routine_group::level3,
                      routine_group::level3, routine_group::copies,
                      seed % 4 == 0 ? routine_group::cholesky : routine_group::convolutions),
          floating_point_types[random() % std::size(floating_point_types)],
          static_cast<value_class>(random() % 4)};
}

// The first `seed_count` seeds, from GPUBLAS_TEST_SEED on, that give calls of this group and precision.
std::vector<unsigned> find_seeds(routine_group group, precision type, size_t seed_count) {
  std::vector<unsigned> seeds;
  for (unsigned seed = get_integer_variable("GPUBLAS_TEST_SEED", 0); seeds.size() < seed_count; ++seed)
    if (const call_class call = classify_seed(seed); call.group == group && call.type == type)
      seeds.push_back(seed);
  return seeds;
}

// Returns a line that describes the failure, or an empty string.
std::string run_seed(const gb::queue& q, unsigned seed) {
  const auto [group, type, values] = classify_seed(seed);
  std::string failure;
  try {
    failure = run_random_call(q, group, type, seed, seed % 50 == 0 ? 130 : 36, values);
  } catch (const gb::error& error) {
    failure = error.what();
  }
  return failure.empty()
             ? ""
             : format_text("seed ", seed, ", value class ", static_cast<int>(values), ": ", failure, '\n');
}

// Makes `calls_per_round` calls in each round, on two threads. GPUBLAS_TEST_SECONDS limits the duration.
void check_random_calls(routine_group group, precision type, int calls_per_round) {
  const auto deadline = std::chrono::steady_clock::now() +
                        std::chrono::seconds(get_integer_variable("GPUBLAS_TEST_SECONDS", 1000000));
  const std::vector<unsigned> seeds = find_seeds(group, type, scale_call_count(calls_per_round));
  std::atomic<size_t> next_index = 0, call_count = 0;
  std::array<std::future<std::string>, 2> threads;
  for (auto& thread : threads)
    thread = std::async(get_thread_launch_policy(), [&, q = get_shared_queue().clone_on_new_command_queue()] {
      std::string failures;
      for (size_t i = next_index++; i < seeds.size(); i = next_index++) {
        failures += run_seed(q, seeds[i]);
        ++call_count;
        if (failures.size() > 3000 || std::chrono::steady_clock::now() > deadline) break;
      }
      return failures;
    });
  for (auto& thread : threads) CHECK(thread.get() == "");
  REQUIRE(call_count > 0);
  if (call_count < seeds.size()) MESSAGE("stopped before seed ", seeds[call_count]);
}

}  // namespace

TEST_SUITE_BEGIN("stress");

// Calls with Inf, NaN, subnormal and huge values, about 1000 in each round. The cases share few programs.
TEST_EACH_PRECISION("random level 1 calls with special values", check_random_level1) {
  check_random_calls(routine_group::level1, type, 37);
}
TEST_EACH_PRECISION("random level 2 calls with special values", check_random_level2) {
  check_random_calls(routine_group::level2, type, 37);
}
TEST_EACH_PRECISION("random GEMM calls with special values", check_random_gemm) {
  check_random_calls(routine_group::gemm, type, 19);
}
TEST_EACH_PRECISION("random level 3 calls with special values", check_random_level3) {
  check_random_calls(routine_group::level3, type, 37);
}
TEST_EACH_PRECISION("random copies with special values", check_special_copies) {
  check_random_calls(routine_group::copies, type, 19);
}
TEST_EACH_PRECISION("random convolutions with special values", check_special_convolutions) {
  check_random_calls(routine_group::convolutions, type, 14);
}
TEST_EACH_PRECISION("random Cholesky factorizations", check_random_cholesky) {
  check_random_calls(routine_group::cholesky, type, 5);
}

TEST_CASE("a mutation in any kernel family is detected") {
  struct source_mutation {
    routine_group detected_by;
    const char *original, *mutated;
  };
  SKIP_UNLESS(get_properties().is_cpu, "the mutations are in the CPU kernels");
  for (const source_mutation& mutation : std::vector<source_mutation>{
           {routine_group::level1, "end = min(begin + args.chunk_size, args.size);",
            "end = min(begin + args.chunk_size, args.size - 1);"},
           {routine_group::level1, "other.index < result.index", "other.index > result.index"},
           {routine_group::level2, "*dot += sum_lanes(dots);", "*dot = sum_lanes(dots);"},
           {routine_group::level2, "unknowns[l] += sum_lanes(dots[l]);",
            "unknowns[l] -= sum_lanes(dots[l]);"},
           {routine_group::level2, "range - i, 0);", "range - i + (int2)(1, 0), 0);"},
           {routine_group::gemm, "min(row + i, row_count - 1);", "min(row + i, max(row_count - 2, 0));"},
           {routine_group::level3, "term_count > 0;", "term_count > 1;"},
           {routine_group::copies, "is_zero(tile->alpha)) result = 0;",
            "!is_zero(tile->alpha)) result *= 1.00001f;"},
           {routine_group::cholesky, "for (int k_index = 0; k_index < col; ++k_index) {",
            "for (int k_index = 1; k_index < col; ++k_index) {"}}) {
    CAPTURE(std::string(mutation.original));
    const gb::queue q = make_cold_queue();
    const faulty_sources injected_mutation([&](std::string& source) {
      source = gb::detail::replace_all(source, mutation.original, mutation.mutated);
    });
    bool is_detected = false;
    for (unsigned seed = 0; seed < 200 && !is_detected; ++seed)
      is_detected =
          !run_random_call(q, mutation.detected_by, precision::float32, seed, 70, value_class::ordinary)
               .empty();
    CHECK(is_detected);
  }
}

TEST_CASE("a mutation in the pack kernel is detected") {
  const gb::queue q = make_cold_portable_queue();
  const faulty_sources injected_mutation([](std::string& source) {
    source = gb::detail::replace_all(source, "if (inner < inner_size &&", "if (inner < inner_size - 1 &&");
  });
  gemm_fixture fixture(q, make_gemm_case(precision::float32, 131, 133, 135));
  const auto plans = fixture.list_plans();
  const auto packing_plan = std::find_if(plans.begin(), plans.end(), packs_an_input);
  REQUIRE(packing_plan != plans.end());
  CHECK(fixture.run(*packing_plan) != "");
}

namespace {
void check_reproducibility(precision type) {
  const int repeat_count = is_on_oclgrind() ? 2 : 100;
  gemm_fixture fixture(get_shared_queue(), get_properties().is_cpu ? make_gemm_case(type, 24, 16, 1024)
                                                                   : make_gemm_case(type, 136, 72, 1024));
  for (const auto& plan : fixture.list_best_plan_per_kind()) {
    INFO(fixture.describe_plan(plan));
    CHECK(fixture.run(plan) == "");
    const std::vector<char> first_result = fixture.get_result_bytes();
    int identical_count = 0;
    for (int repeat = 0; repeat < repeat_count; ++repeat)
      identical_count += fixture.run(plan).empty() && fixture.get_result_bytes() == first_result ? 1 : 0;
    CHECK(identical_count == repeat_count);
  }
}
}  // namespace

TEST_IN_PRECISION("each kind of plan gives the same bits a hundred times in half", check_reproducibility,
                  half)
TEST_IN_PRECISION("each kind of plan gives the same bits a hundred times in float", check_reproducibility,
                  float32)
TEST_IN_PRECISION("each kind of plan gives the same bits a hundred times in double", check_reproducibility,
                  float64)
TEST_IN_PRECISION("each kind of plan gives the same bits a hundred times in complex float",
                  check_reproducibility, complex64)

TEST_SUITE_END();
