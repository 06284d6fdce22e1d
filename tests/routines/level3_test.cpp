// Level 3: seeded random calls, every mainloop with each structure, and inputs that break other libraries.
#include "../reference/level3.hpp"

#include "../reference/gemm.hpp"
#include "../support/checks.hpp"

using namespace test;
using gb::errc;
using gb::structure;

namespace {

std::string run_level3(const gb::queue& q, const level3_call& call) { return level3_fixture(q, call).run(); }

void check_every_mainloop(const gb::queue& q, const level3_call& call) {
  level3_fixture fixture(q, call);
  check_forced_plans(q, call.seed, [&] { return fixture.run(); });
}

void check_workspace_limits(level3_routine tested_routine) {
  const bool is_wide = tested_routine == level3_routine::trmm;
  const auto first_seed = static_cast<unsigned>(tested_routine);
  for (const index_t workspace_limit : {0, 300'000, 1'500'000})
    for (unsigned seed = first_seed; seed < (workspace_limit == 0 ? 6 : 12); seed += 6) {
      CAPTURE(workspace_limit);
      CAPTURE(seed);
      check_every_mainloop(get_shared_queue().workspace_limit(workspace_limit),
                           make_level3_call(precision::float32, tested_routine, is_wide ? 300 : 530,
                                            is_wide ? 600 : 70, seed));
    }
}

// The shared queue, and on a CPU also the portable queue.
std::vector<gb::queue> get_queues() {
  return get_properties().is_cpu ? std::vector{get_shared_queue(), get_portable_queue()}
                                 : std::vector{get_shared_queue()};
}

}  // namespace

TEST_SUITE_BEGIN("level3");

TEST_EACH_PRECISION("random level 3 calls", check_random_level3_calls) {
  for (int call = 0; call < scale_call_count(72); ++call) {
    const unsigned seed = 120000 * static_cast<unsigned>(type) + call;
    CAPTURE(seed);
    CHECK(run_level3(get_shared_queue(),
                     make_random_level3_call(type, seed, 32, call % 5 == 0 ? 270 : 100)) == "");
  }
}

// On a CPU each precision runs one routine, because every program takes seconds to compile.
TEST_EACH_PRECISION("structured operands on every mainloop", check_structured_operands) {
  const auto first_iteration = static_cast<unsigned>(type);
  for (unsigned iteration = first_iteration;
       iteration < first_iteration + scale_call_count(get_properties().is_cpu ? 1 : 5); ++iteration) {
    const bool has_odd_sizes = iteration / 2 % 2 == 0;
    CAPTURE(iteration);
    for (const gb::queue& q : get_queues())
      check_every_mainloop(q,
                           make_level3_call(type, level3_routines[iteration % 5], has_odd_sizes ? 261 : 264,
                                            has_odd_sizes ? 203 : 200, 7 * first_iteration + iteration));
  }
}

// With a real alpha and equal conjugations, the two terms are concatenated along k into one GEMM. The
// concatenation index is inside a block of k.
TEST_EACH_PRECISION("rank-2k updates as one GEMM", check_concatenated_updates) {
  const auto first_seed = 2 * static_cast<unsigned>(type);
  for (unsigned seed = first_seed; seed < first_seed + (get_properties().is_cpu ? 1 : 2); ++seed) {
    level3_call call = make_level3_call(type, level3_routine::syr2k, 150, 75, seed, seed % 2 * 2);
    call.alpha = -1.5;
    call.b.is_conjugated = call.a.is_conjugated;
    CAPTURE(seed);
    if (get_properties().is_cpu) CHECK(run_level3(get_portable_queue(), call) == "");
    if (!get_properties().is_cpu) check_every_mainloop(get_shared_queue(), call);
  }
}

TEST_EACH_PRECISION("trmm with a triangle that fits one tile needs no workspace", check_single_tile_trmm) {
  const gb::queue q = get_queues().back().workspace_limit(0);
  const auto first_seed = 2 * static_cast<unsigned>(type);
  for (unsigned seed = first_seed; seed < first_seed + 2; ++seed) {
    level3_call call =
        make_level3_call(type, level3_routine::trmm, seed % 2 == 0 ? 31 : 8, 150, seed, seed % 2 * 5);
    call.c.generator = [](index_t i, index_t j) {
      return i == 5 && j == 3 ? std::optional<wide_complex>(INFINITY) : std::nullopt;
    };
    CAPTURE(seed);
    clear_plan_cache(q);
    CHECK(run_level3(q, call) == "");
    const auto plans = get_cached_plans(q);
    REQUIRE(plans.size() == 1);
    CHECK(plans[0].config.is_in_place);
  }
}

TEST_CASE("the tiles of a large triangle are each visited once") {
  for (unsigned seed = 0; seed < (get_properties().is_cpu ? 2 : 4); ++seed)
    check_every_mainloop(get_queues().back(), make_level3_call(precision::float32, level3_routine::gemmt,
                                                               get_properties().is_cpu ? 1099 : 2243,
                                                               get_properties().is_cpu ? 3 : 33, seed));
}

TEST_CASE("products of a triangle over several blocks of k") {
  for (unsigned seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    CHECK(run_level3(get_shared_queue(), make_level3_call(precision::float32, level3_routine::trmm,
                                                          1100 + seed, 70, seed)) == "");
  }
}

TEST_CASE("a triangle that many tiles read is packed once") {
  int packed_plan_count = 0;
  for (unsigned seed = 0; seed < 8; ++seed) {
    const gb::queue q = get_shared_queue().clone_on_new_command_queue();
    const level3_call call =
        make_level3_call(seed < 6 || !get_properties().has_fp64 ? precision::float32 : precision::complex128,
                         level3_routine::trmm, 45, 9000, seed);
    CAPTURE(seed);
    const special_value_scope special_value_guard(value_class::non_finite);
    CHECK(run_level3(q, call) == "");
    for (const auto& plan : get_cached_plans(q)) packed_plan_count += packs_both_inputs(plan) ? 1 : 0;
  }
  if (get_properties().is_cpu && !is_on_oclgrind()) CHECK(packed_plan_count > 0);
}

TEST_EACH_PRECISION("solves over several blocks", check_blocked_solves) {
  const auto first_seed = 6 * static_cast<unsigned>(type);
  for (unsigned seed = first_seed; seed < first_seed + 4 * get_round_count(); ++seed) {
    CAPTURE(seed);
    const index_t order = std::array{257, 600, 512, 300}[seed % 4],
                  rhs_count = std::array{33, 70, 8, 1}[seed % 4];
    for (const gb::queue& q : get_queues())
      if (seed == first_seed || &q.get_state() == &get_shared_queue().get_state())
        CHECK(run_level3(q, make_level3_call(type, level3_routine::trsm, order, rhs_count, seed,
                                             order == 257 ? 2 : 0)) == "");
  }
}

TEST_CASE("batches of small solves") {
  for (const gb::queue& q : get_queues())
    for (const index_t order : {1, 7, 16, 31, 64}) {
      CAPTURE(order);
      CHECK(run_level3(q, make_level3_call(precision::float32, level3_routine::trsm, order,
                                           41 - order % 2 * 36, order, 50)) == "");
    }
}

TEST_CASE("symm with little or no workspace") { check_workspace_limits(level3_routine::symm); }
TEST_CASE("syrk with little or no workspace") { check_workspace_limits(level3_routine::syrk); }
TEST_CASE("syr2k with little or no workspace") { check_workspace_limits(level3_routine::syr2k); }
TEST_CASE("gemmt with little or no workspace") { check_workspace_limits(level3_routine::gemmt); }
TEST_CASE("trmm with little or no workspace") { check_workspace_limits(level3_routine::trmm); }
TEST_CASE("trsm with little or no workspace") { check_workspace_limits(level3_routine::trsm); }

TEST_CASE("a structural zero is never multiplied by Inf") {
  for (const gb::queue& q : get_queues()) {
    const bc::buffer ones = upload(float_vector(16, 1), q), x = upload<float>({1, 1, 1, INFINITY}, q);
    gb::trmm(q, gb::left, 1, gb::triangular(gb::col_major<float>(ones, 4, 4), gb::lower),
             gb::col_major<float>(x, 4, 1));
    CHECK(download<float>(x, q) == float_vector{1, 2, 3, INFINITY});
  }
  const auto generate_non_finite = [](index_t i, index_t j) -> std::optional<wide_complex> {
    if (i == clamp_size_for_oclgrind(70, 15) && j == 5) return INFINITY;
    if (i == 9 && j == clamp_size_for_oclgrind(100, 15)) return -INFINITY;
    return i == clamp_size_for_oclgrind(130, 15) && j == clamp_size_for_oclgrind(131, 15)
               ? std::optional<wide_complex>(NAN)
               : std::nullopt;
  };
  unsigned seed = 0;
  for (const precision type :
       filter_supported({precision::float32, precision::half, precision::complex64, precision::float64})) {
    level3_call call = make_level3_call(type, level3_routine::trmm, 136, 144, ++seed);
    call.alpha = 1;
    call.c.generator = generate_non_finite;
    CAPTURE(seed);
    check_every_mainloop(seed == 1 ? get_queues().back() : get_shared_queue(), call);
  }
}

TEST_CASE("a solve does not propagate Inf to earlier unknowns") {
  for (const gb::queue& q : get_queues()) {
    const bc::buffer ones = upload(float_vector(16, 1), q),
                     x = upload<float>({1, 2, 3, INFINITY, 1, 3, 6, 10}, q);
    gb::trsm(q, gb::left, 1, gb::triangular(gb::col_major<float>(ones, 4, 4), gb::lower),
             gb::col_major<float>(x, 4, 2));
    CHECK(download<float>(x, q) == float_vector{1, 1, 1, INFINITY, 1, 2, 3, 4});
  }
}

TEST_CASE("a solve divides by diagonals whose inverses are out of range") {
  for (const gb::queue& q : get_queues()) {
    const bc::buffer a = upload<float>({0x1p127F, 0, NAN, 0x1p-125F}, q);
    const bc::buffer x = upload<float>({0x1p126F, 0x3p-125F, 0x1p127F, 0}, q);
    gb::trsm(q, gb::left, 1, gb::triangular(gb::col_major<float>(a, 2, 2), gb::lower),
             gb::col_major<float>(x, 2, 2));
    CHECK(download<float>(x, q) == float_vector{0.5, 3, 1, 0});
  }
}

TEST_CASE("trsm is backward stable where inverting is not") {
  for (const gb::queue& q : get_queues())
    for (const index_t order : {16, 60}) {
      level3_call call{precision::float32, level3_routine::trsm};
      call.a = {order, order, structure::triangular};
      call.a.generator = [](index_t i, index_t j) {
        return wide_complex(i == j ? 1 : -1 + (i * 7 + j * 3) % 11 / 997.0);
      };
      // The right-hand sides of a solution near one, which an explicit inverse computes with heavy
      // cancellation.
      call.c = {order, 40};
      call.c.generator = [&](index_t i, index_t j) {
        wide_complex sum = 0;
        for (index_t k_index = 0; k_index <= i; ++k_index)
          sum += call.a.generator(i, k_index).value_or(0) * wide_complex(1 + (k_index + j) % 7 / 13.0);
        return sum;
      };
      CHECK(run_level3(q, call) == "");
    }
}

TEST_CASE("herk never uses the diagonal's imaginary parts, and clears them") {
  const gb::queue& q = get_shared_queue();
  const bc::buffer a = upload<complex_float>({{1, 2}, {3, -1}}),
                   c = upload<complex_float>({{1, NAN}, {2, 2}, {7, 7}, {4, NAN}});
  gb::herk(q, 1, gb::col_major<complex_float>(a, 2, 1), 1,
           gb::hermitian(gb::col_major<complex_float>(c, 2, 2), gb::lower));
  CHECK(download<complex_float>(c) == std::vector<complex_float>{{6, 0}, {3, -5}, {7, 7}, {14, 0}});
}

TEST_CASE("half syr2k rounds once") {
  const gb::queue& q = get_shared_queue();
  const auto upload_as_half = [](const float_vector& x) {
    return upload(std::vector<gb::half>(x.begin(), x.end()));
  };
  // Either product alone overflows off the diagonal.
  const bc::buffer a = upload_as_half({300, 0, 0, 300}), b = upload_as_half({0, -300, 301, 0}),
                   c = upload_as_half({9, 9, 9, 9});
  const auto make_view = [](const bc::buffer& x) { return gb::col_major<gb::half>(x, 2, 2); };
  gb::syr2k(q, 1, make_view(a), make_view(b), 0, gb::symmetric(make_view(c), gb::lower));
  const std::vector<gb::half> result = download<gb::half>(c);
  CHECK(float_vector(result.begin(), result.end()) == float_vector{0, 300, 9, 0});
}

TEST_CASE("gemm accepts one structured operand") {
  const gb::queue& q = get_shared_queue();
  const bc::buffer a = upload<float>({1, 2, NAN, 3}), b = upload<float>({1, 10}),
                   c = upload<float>({100, 200});
  const auto triangle = gb::triangular(gb::col_major<float>(a, 2, 2), gb::lower);
  gb::gemm(q, 1, triangle, gb::col_major<float>(b, 2, 1), 1, gb::col_major<float>(c, 2, 1));
  CHECK(download<float>(c) == float_vector{101, 232});
}

TEST_CASE("invalid level 3 calls throw, and modify no operand") {
  const gb::queue& q = get_shared_queue();
  const bc::buffer x = upload(float_vector(16, 1)), y = upload(float_vector(16, 2)),
                   z = upload(float_vector(16, 3));
  const auto make_view = [](const bc::buffer& data, index_t rows, index_t cols) {
    return gb::col_major<float>(data, rows, cols);
  };
  const auto a = make_view(x, 4, 4), b = make_view(y, 4, 4), c = make_view(z, 4, 4),
             wide_b = make_view(y, 3, 4);
  const auto triangular_a = gb::triangular(a, gb::lower), symmetric_a = gb::symmetric(a, gb::upper),
             symmetric_c = gb::symmetric(c, gb::lower);
  check_throws(errc::invalid_argument, "symm: A must be a symmetric view",
               [&] { gb::symm(q, gb::left, 1, a, b, 0, c); });
  check_throws(errc::shape_mismatch, "does not fit on its left",
               [&] { gb::symm(q, gb::left, 1, symmetric_a, wide_b, 0, c); });
  check_throws(errc::shape_mismatch, "B is 3 x 4 and C is 4 x 4",
               [&] { gb::symm(q, gb::right, 1, symmetric_a, wide_b, 0, c); });
  check_throws(errc::overlap, "symm: the output C overlaps the input B",
               [&] { gb::symm(q, gb::right, 1, symmetric_a, c, 0, c); });
  check_throws(errc::invalid_argument, "neither banded nor packed",
               [&] { gb::trsm(q, gb::left, 1, gb::packed(triangular_a), c); });
  check_throws(errc::invalid_argument, "syrk: C must be a symmetric view", [&] { gb::syrk(q, 1, a, 0, c); });
  check_throws(errc::shape_mismatch, "syr2k: B is 3 x 4",
               [&] { gb::syr2k(q, 1, a, wide_b, 0, symmetric_c); });
  check_throws(errc::overlap, "overlaps the input B", [&] { gb::syr2k(q, 1, a, c, 0, symmetric_c); });
  check_throws(errc::invalid_argument, "gemmt: C must be", [&] { gb::gemmt(q, 1, a, b, 0, c); });
  check_throws(errc::invalid_argument, "unit diagonal",
               [&] { gb::gemmt(q, 1, a, b, 0, gb::triangular(c, gb::lower, gb::unit)); });
  check_throws(errc::invalid_argument, "gemm: C must be a general view",
               [&] { gb::gemm(q, 1, symmetric_a, b, 0, symmetric_c); });
  check_throws(errc::overlap, "trmm: the output B overlaps the input A",
               [&] { gb::trmm(q, gb::left, 1, triangular_a, a); });
  check_throws(errc::overlap, "trsm: the output B overlaps the input A",
               [&] { gb::trsm(q, gb::right, 1, triangular_a, a); });
  check_throws(errc::out_of_bounds, "trsm: B",
               [&] { gb::trsm(q, gb::left, 1, triangular_a, make_view(z, 4, 5)); });
  check_throws(errc::overlap, "entries of the batch B",
               [&] { gb::trsm(q, gb::left, 1, triangular_a, gb::batch(c, 2, 0)); });
  CHECK(download<float>(x) == float_vector(16, 1));
  CHECK(download<float>(z) == float_vector(16, 3));
}

TEST_SUITE_END();
